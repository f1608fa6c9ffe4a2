"""The sentences of CoNLL-U as Python values, with their multiword tokens and comments."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from l2s_cli.features.block import Block
from l2s_cli.formats.conllu import FORM, MISC, NAMES, Conllu
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source

_RANGE = re.compile(r"^(\d{1,9})-(\d{1,9})[ \t]+(.+)", re.MULTILINE)
_COMMENT = re.compile(r"^# *([^\s=]*)[^=\n]*=?(.*)", re.MULTILINE)


class SurfaceToken(NamedTuple):
    """A stretch of the text, which is one word or stands for several."""

    form: str
    misc: str
    words: list[list[str]]  # The ten columns of each.


class TreebankSentence(NamedTuple):
    line: int  # That of its first word.
    source: str  # As it was read.
    comments: dict[str, str]  # By the first word of each, what follows its equals sign.
    tokens: list[SurfaceToken]


def _tokens(source: str, words: list[list[str]]) -> Iterator[SurfaceToken]:
    ranges = {int(first): (int(last), rest) for first, last, rest in _RANGE.findall(source)}
    at = 0
    while at < len(words):
        last, rest = ranges.get(at + 1, (0, ""))
        cells = rest.strip().split("\t" if "\t" in rest else None)
        if last > at + 1 and cells:
            token = SurfaceToken(cells[0], cells[-1], words[at:last])
        else:
            token = SurfaceToken(words[at][FORM], words[at][MISC], [words[at]])
        yield token
        at += len(token.words)


def _sentences(block: Block) -> Iterator[TreebankSentence]:
    text, lines = block.text.tobytes(), block.lines.array()
    cells = [text[start:stop].decode() or "_" for start, stop in block.fields.array().tolist()]
    words = [cells[first : first + len(NAMES)] for first in lines["first_field"].tolist()]
    for first, stop, text_start, text_stop in block.examples.array().tolist():
        source = text[text_start:text_stop].decode(errors="replace")
        comments = {name: value.strip() for name, value in _COMMENT.findall(source)}
        yield TreebankSentence(int(lines["number"][first]), source, comments, list(_tokens(source, words[first:stop])))


def treebank_sentences(source: Source, on_error: OnError = stop_at) -> Iterator[TreebankSentence]:
    return itertools.chain.from_iterable(map(_sentences, Conllu(Labels()).read(source, on_error)))


def conllu_of_words(words: Sequence[str], miscs: Sequence[str] = ()) -> str:
    """A sentence with nothing but its words, and any MISC."""
    rows = enumerate(itertools.zip_longest(words, miscs, fillvalue="_"), 1)
    return "".join(f"{number}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for number, (word, misc) in rows) + "\n"
