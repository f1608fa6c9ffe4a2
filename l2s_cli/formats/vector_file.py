"""Word vectors as text: a word and its numbers on each line, under a line of two counts (word2vec) or not (GloVe)."""

import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError
from l2s_cli.formats.numbers import LARGEST
from l2s_cli.formats.source import Source

MOST_DIMENSIONS = 16_384
_LONGEST_LINE = 64 * MOST_DIMENSIONS
_HEADER = re.compile(rb"([0-9]{1,18})\s+([0-9]{1,18})")
_ENDS_IN_NUMBER = re.compile(r"[ \t][-+]?\.?[0-9][-+0-9.eE]*$")
_SAMPLE = 100  # With no header, so many lines show how many numbers a word has.
_BAD_SHARE = 0.01  # Published files have a few bad entries. More than this share means that the file is damaged.


class WordVectors(NamedTuple):
    words: list[str]
    values: NDArray[np.float32]  # A row for each word.
    has_header: bool = False

    def lines(self) -> Iterator[str]:
        if self.has_header:
            yield f"{len(self.words)} {self.values.shape[1]}\n"
        numbers = " %.6g" * self.values.shape[1] + "\n"
        for word, row in zip(self.words, self.values):
            yield word + numbers % tuple(row.tolist())


def _lines(source: Source) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, each after its number."""
    pending, done = b"", 0
    for piece in source.pieces():
        *whole, pending = (pending + piece).split(b"\n")
        yield from ((number, line.strip()) for number, line in enumerate(whole, done + 1) if line.strip())
        done += len(whole)
        if len(pending) > _LONGEST_LINE:
            raise DataError.at(source.name, done + 1, "the line is longer than 1 MB, which is the limit")
    if pending.strip():
        yield done + 1, pending.strip()


def _entry(line: bytes, dimensions: int) -> tuple[str, NDArray[np.float32]]:
    """A line's word, which may hold spaces, and its vector. The ValueError is worded for the user."""
    try:
        line.decode()
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; convert it, or save binary vectors as text") from None
    if not 1 <= dimensions <= MOST_DIMENSIONS:
        raise ValueError(f"a word needs from 1 to {MOST_DIMENSIONS:,} numbers after it, with spaces between")
    word, *fields = line.rsplit(None, dimensions)
    if len(fields) < dimensions:
        raise ValueError(f"the word has {len(line.split()) - 1} numbers, not {dimensions}; mend or remove the line")
    try:
        numbers = np.array(fields, np.float64)
    except ValueError as error:
        found = str(error).partition(": b")[2][:40]
        raise ValueError(f"{found} is not a number; mend or remove the line") from None
    if not np.abs(numbers).max() <= LARGEST:
        raise ValueError("a value is not a finite number up to 1e18; mend or remove the line")
    return word.decode(), numbers.astype(np.float32)


def read_vectors(source: Source) -> WordVectors:
    """The file's vectors. A rare entry that cannot be read is left out, with a warning."""
    lines = _lines(source)
    opening = list(itertools.islice(lines, _SAMPLE))
    if header := opening and _HEADER.fullmatch(opening[0][1]):
        promised, dimensions = map(int, header.groups())
        del opening[0]
    if not opening:
        raise DataError(f"{source.name}: the file holds no word vectors")
    if not header:
        ((dimensions, _),) = Counter(len(line.split()) - 1 for _, line in opening).most_common(1)
    words: list[str] = []
    values, errors = bytearray(), list[DataError]()
    for number, line in itertools.chain(opening, lines):
        try:
            word, numbers = _entry(line, dimensions)
            words.append(word)
            values += numbers.data
        except ValueError as error:
            errors.append(DataError.at(source.name, number, str(error)))
        if len(errors) > _SAMPLE + len(words):
            break
    if errors and (len(errors) > max(1, _BAD_SHARE * len(words)) or len(words) <= len(errors)):
        raise errors[0]
    if header and promised != (found := len(words) + len(errors)):
        cause = f"the header counts {promised} words, but {found} follow; get the whole file, or remove the header"
        raise DataError.at(source.name, 1, cause)
    if 2 * sum(_ENDS_IN_NUMBER.search(word) is not None for word in words) > len(words):
        raise DataError.at(source.name, 1, f"most words have more than {dimensions} numbers; mend the first line")
    if errors:
        print(f"l2s: warning: word vectors left out = {len(errors)}; the first is {errors[0]}", file=sys.stderr)
    return WordVectors(words, np.frombuffer(values, np.float32).reshape(len(words), -1), bool(header))
