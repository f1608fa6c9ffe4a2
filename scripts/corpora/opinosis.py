"""Opinosis as CoNLL-U that is yet to be tagged and parsed: a document for each topic, with its name as the query.

`python -m scripts.corpora.opinosis train` prints two topics in three, and `test` the third.
"""

import re
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

import click

from scripts.files import corpora_folder

_CLITIC = re.compile(r"(?<=\w)(n't|'s|'re|'ve|'ll|'d|'m|,)(?!\w)")  # Treebanks make these words of their own.


def _texts(corpora: Path) -> dict[str, str]:
    with tarfile.open(corpora / "opinosis" / "opinosis.tar.gz") as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return dict(sorted((name, file.read().decode("cp1252", "replace")) for name, file in files if file))


def opinosis(corpora: Path, split: str) -> Iterator[str]:
    texts = _texts(corpora)
    for number, path in enumerate(name for name in texts if name.startswith("topics/")):
        if (number % 3 == 2) != (split == "test"):
            continue
        topic = path.removeprefix("topics/").removesuffix(".txt.data")
        yield f"# newdoc id = {topic}\n# meta::query = {re.sub('[_-]', ' ', topic)}\n"
        summaries = (text for name, text in texts.items() if name.startswith(f"summaries-gold/{topic}/"))
        for place, summary in enumerate(summaries, 1):
            yield f"# meta::summary{place} = (human{place}) {' '.join(summary.split())}\n"
        for line in texts[path].splitlines():
            if words := _CLITIC.sub(r" \1", line).split():
                yield from (f"{place}\t{word}" + "\t_" * 8 + "\n" for place, word in enumerate(words, 1))
                yield "\n"


@click.command(help=__doc__)
@click.argument("split", type=click.Choice(["train", "test"]))
def main(split: str) -> None:
    sys.stdout.buffer.writelines(text.encode() for text in opinosis(corpora_folder(), split))


if __name__ == "__main__":
    main()
