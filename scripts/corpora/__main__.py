"""The command behind `make corpora`."""

from pathlib import Path

import click

from scripts.corpora.download import download
from scripts.corpora.sources import CORPORA
from scripts.files import DOWNLOADS


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([corpus.name for corpus in CORPORA]))
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), default=DOWNLOADS, help="[default: corpora/]")
def main(names: tuple[str, ...], into: Path) -> None:
    """Download the named public corpora, or all of them, and print their credits and licences."""
    download([corpus for corpus in CORPORA if not names or corpus.name in names], into)


if __name__ == "__main__":
    main()
