import sys
from collections.abc import Callable, Iterable

import numpy as np

from l2s_cli.cli.arguments import Given, OptionCommand
from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.debiasing import debiased, direction, unit
from l2s_cli.formats.source import Source
from l2s_cli.formats.vector_file import read_vectors
from l2s_cli.formats.word_sets import read_words
from l2s_cli.options import Option, Section, Settings
from l2s_cli.runtime.results import aligned

HELP = """Remove a direction, such as gender, from word vectors, and write them to standard output.

The vectors are word2vec or GloVe text. A list has a word or a pair on each line, or is a JSON array.

\b
  l2s debias glove.txt --define pairs.txt --keep gendered.txt --equalize more-pairs.txt > fair.txt
"""


class DebiasOptions(Section):
    title = "Word lists"
    define = Option[str | None](None, "Pairs, such as `she he`, that give the direction. Required.", metavar="FILE")
    keep = Option[str | None](None, "Words, such as `aunt`, that are not to be neutralised.", metavar="FILE")
    equalize = Option[str | None](None, "Pairs to set equally far from every neutral word.", metavar="FILE")
    measure = Option[str | None](None, "Report on these words, not on all the neutralised ones.", metavar="FILE")
    quiet = Option(False, "Print no report.")


class _Vocabulary:
    """Finds the rows of listed words, and notes how much of each list it has."""

    def __init__(self, words: list[str]) -> None:
        self.rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self.coverage: list[list[str]] = []

    def find(self, option: str, entries: list[list[str]], other_cases: bool) -> list[tuple[int, ...]]:
        """Each entry as it is written or else in lower case; with `other_cases`, in every usual case."""
        cases: list[Callable[[str], str]] = [str, str.lower, *([str.title, str.upper] if other_cases else [])]
        found, known = [], 0
        for entry in entries:
            spellings = ([case(word) for word in entry] for case in cases)
            rows = [
                tuple(self.rows[word] for word in one) for one in spellings if all(map(self.rows.__contains__, one))
            ]
            found += rows if other_cases else rows[:1]
            known += bool(rows)
        if not known:
            raise DataError(f"--{option}: the vectors have none of its entries; check the list")
        self.coverage.append([f"--{option} entries found", f"{known} of {len(entries)}"])
        return list(dict.fromkeys(found))


def _pairs(found: Iterable[tuple[int, ...]]) -> list[tuple[int, int]]:
    return [(first, second) for first, second in found if first != second]


def debias(given: Given) -> None:
    options, (path, *others) = DebiasOptions(Settings(given)), given.get("data", ["-"])
    if others or options.define is None:
        raise OptionError("debias takes one file of vectors, and the pairs that give the direction in --define")
    widths = {"define": 2, "equalize": 2, "keep": 1, "measure": 1}
    lists = {name: read_words(given[name], width) for name, width in widths.items() if name in given}
    vectors = read_vectors(Source(path))
    vocabulary, before = _Vocabulary(vectors.words), unit(vectors.values)
    found = {name: vocabulary.find(name, entries, name in ("equalize", "keep")) for name, entries in lists.items()}
    defining, equalised = _pairs(found["define"]), _pairs(found.get("equalize", ()))
    if not defining or not (along := direction(before, defining)).any():
        raise DataError("--define: the two words of every pair have the same vector, so there is no direction")
    specific = np.zeros(len(before), np.bool_)
    specific[[row for rows in (*defining, *equalised, *found.get("keep", ())) for row in rows]] = True
    after = debiased(before, along, specific, equalised)
    sys.stdout.buffer.writelines(map(str.encode, vectors._replace(values=after).lines()))
    if not options.quiet:
        measured = [row for (row,) in found["measure"]] if "measure" in found else np.flatnonzero(~specific)
        report = [*vocabulary.coverage, ["words neutralised", f"{(~specific).sum()} of {len(before)}"]]
        for when, rows in (("before", before), ("after", after)) if len(measured) else ():
            report.append([f"mean |projection| {when}", f"{np.abs(rows @ along)[measured].mean():.4f}"])
        print(aligned(report), file=sys.stderr)


command = OptionCommand("debias", [DebiasOptions], debias, HELP)
