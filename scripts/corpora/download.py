"""Fetch corpora into a folder, every file gzipped and either whole or absent."""

import gzip
import hashlib
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import click

from scripts.corpora.sources import Corpus, File
from scripts.files import written_atomically

GZIP_MAGIC = b"\x1f\x8b"


def fetch(file: File, path: Path) -> None:
    with urlopen(file.url, timeout=60) as response:
        content = response.read()
    if file.sha256 and hashlib.sha256(content).hexdigest() != file.sha256:
        raise ValueError("its SHA-256 is not the pinned one")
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
            except (OSError, HTTPException, ValueError) as error:
                click.echo(f"  could not fetch {file.url}: {error}", err=True)
                failures += 1
    if failures:
        raise click.ClickException(f"{failures} of the files failed; run again to retry only those")
