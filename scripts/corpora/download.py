"""Fetch corpora into a folder, every file gzipped and either whole or absent."""

import gzip
import hashlib
import io
import re
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import click

from scripts.corpora.sources import Corpus, Documents, File
from scripts.files import written_atomically

GZIP_MAGIC = b"\x1f\x8b"


def read(url: str) -> bytes:
    with urlopen(url, timeout=60) as response:
        return bytes(response.read())


def joined(documents: Documents, page: str) -> bytes:
    if documents.heading:
        page = page.partition(f"{documents.heading}\n")[2].partition("\n#")[0]
    names = re.findall(documents.pattern, page)
    if not names:
        raise ValueError("it lists no documents")
    return b"".join(read(documents.url.format(name)) for name in names)


def fetch(file: File, path: Path) -> None:
    content = read(file.url)
    if file.sha256 and hashlib.sha256(content).hexdigest() != file.sha256:
        raise ValueError("its SHA-256 is not the pinned one")
    if file.member:
        content = ZipFile(io.BytesIO(content)).read(file.member)
    if file.documents:
        content = joined(file.documents, content.decode())
    if file.encoding:
        content = content.decode(file.encoding).encode()
    with written_atomically(path) as stored:
        stored.write(content if content.startswith(GZIP_MAGIC) else gzip.compress(content, mtime=0))


def download(corpora: Iterable[Corpus], folder: Path) -> None:
    """Fetch the files that the folder lacks. One that fails does not stop the others."""
    failures = 0
    for corpus in corpora:
        click.echo(f"{corpus.name}\n  {corpus.credit}\n  Licence: {corpus.licence}")
        for file in corpus.files:
            path = folder / corpus.name / f"{file.name}.gz"
            try:
                if not path.exists():
                    fetch(file, path)
                click.echo(f"  {path}")
            except (OSError, HTTPException, KeyError, ValueError) as error:
                click.echo(f"  could not fetch {file.name} from {file.url}: {error}", err=True)
                failures += 1
    if failures:
        raise click.ClickException(f"{failures} of the files failed; run again to retry only those")
