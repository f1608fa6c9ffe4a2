"""The benchmarks' input files, each made from the corpora when it is first needed.

`python -m scripts.bench.inputs FOLDER [NAME ...]` makes them without running a benchmark.
"""

import gzip
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from scripts.bench import synthetic
from scripts.corpora.vw_text import handwriting, newsgroups, tagging
from scripts.files import corpora_folder, written_atomically


@dataclass(frozen=True)
class Inputs:
    corpora: Path
    work: Path

    def path(self, name: str) -> Path:
        """The input of that name. A file already in the work folder is kept: delete it to remake it."""
        path = self.work / name
        if not path.exists():
            try:
                with written_atomically(path) as file:
                    chunks = (text.encode() for text in recipes()[name](self))
                    file.writelines([gzip.compress(b"".join(chunks), 6, mtime=0)] if name.endswith(".gz") else chunks)
            except FileNotFoundError as error:
                raise click.ClickException(f"{name} needs {error.filename}: run `make corpora`") from error
        return path

    def repeated(self, name: str, times: int) -> Iterator[str]:
        for _ in range(times):
            with self.path(name).open(encoding="utf-8", newline="") as file:
                yield from file


LARGE: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "news.binary.x10.vw": lambda inputs: inputs.repeated("news.binary.vw", 10),
    "news.oaa.x10.vw": lambda inputs: inputs.repeated("news.oaa.vw", 10),
    **synthetic.LARGE,
}

RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "two-lines.vw": lambda _: ["1 | a b\n", "-1 | b c\n"],
    "pos.train.vw": lambda inputs: tagging(inputs.corpora, "train"),
    "pos.dev.vw": lambda inputs: tagging(inputs.corpora, "dev"),
    "pos.test.vw": lambda inputs: tagging(inputs.corpora, "test"),
    "pos.train.x10.vw": lambda inputs: inputs.repeated("pos.train.vw", 10),
    "news.binary.vw": lambda inputs: newsgroups(inputs.corpora, binary=True),
    "news.oaa.vw": lambda inputs: newsgroups(inputs.corpora, binary=False),
    "ocr.train.vw": lambda inputs: handwriting(inputs.corpora, folds=range(1, 10)),
    "ocr.test.vw": lambda inputs: handwriting(inputs.corpora, folds=[0]),
    "ocr.dev-train.vw": lambda inputs: handwriting(inputs.corpora, folds=range(2, 10)),
    "ocr.dev.vw": lambda inputs: handwriting(inputs.corpora, folds=[1]),
    "news.binary.vw.gz": lambda inputs: inputs.repeated("news.binary.vw", 1),
    **synthetic.RECIPES,
    **LARGE,
}


def recipes() -> dict[str, Callable[[Inputs], Iterable[str]]]:
    """Those above, and those in the `RECIPES` of any module of jobs."""
    from scripts.bench.jobs import areas

    return RECIPES | {name: make for area in areas() for name, make in getattr(area, "RECIPES", {}).items()}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(folder: Path, names: tuple[str, ...]) -> None:
    """Write the named inputs into FOLDER; by default, all but the largest."""
    inputs = Inputs(corpora_folder(), folder)
    for name in names or [name for name in recipes() if name not in LARGE]:
        click.echo(inputs.path(name))


if __name__ == "__main__":
    main()
