"""The tokenizer's input, from raw text or a treebank. An example is a passage: a paragraph, or a part of a long one.

A passage has a margin of its neighbours' text on either side, so that a cut between two passages decides nothing.
Its one token is its text. From a treebank it also has gold columns: a digit for each character, and then the words of
each multiword token, with tabs between them.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from l2s_cli.sdk import Block, DataError, Labels, inline
from l2s_cli.sdk.formats import FORM, Source
from l2s_cli.sdk.records import Record, RecordFormat, Tokens
from l2s_cli.sdk.utf8 import Line
from l2s_cli.tasks.tokenizer.alphabet import END_SENTENCE, END_TOKEN, JOIN

if TYPE_CHECKING:
    from l2s_cli.sdk.treebanks import TreebankSentence

# A gold digit is the action after its character, plus MULTIWORD where a token of several words ends.
MULTIWORD = 4
# A passage's annotations: the bytes between its margins; whether it opens a file; whether it closes a paragraph.
FIRST, STOP, OPENS, CLOSES = range(4)
_ANNOTATIONS = ("first", "stop", "opens", "closes")

_SIZE, _MARGIN = 2000, 60  # In characters.
_CHARACTERS_A_BLOCK = 50_000
_BREAK = re.compile(r"\n[^\S\n]*+\n\s*+")
_CONLLU = re.compile(r"\s*+(?:#.*\n\s*+)*+1(?:-\d+)?(?:\t[^\t\n]+){9}\n")
_MULTIWORD_END = re.compile(f"[{MULTIWORD}-9]")

Found = Iterator[Record | DataError | None]


@inline
def annotation(block: Block, line: Line, which: int) -> int:
    return block.annotations[line.first_annotation + which].value


class _Cut(NamedTuple):
    """A passage's place in its paragraph: its own text runs from `first` to `stop`, and the margins lie around."""

    start: int
    first: int
    stop: int
    end: int


def _cuts(text: str, first: int, is_whole: bool) -> Iterator[_Cut]:
    """The passages of a paragraph from a place on. Unless it is whole, only those that more text cannot change."""
    if len(text) > _SIZE:
        for stop in range(first + _SIZE, len(text.rstrip()) - _MARGIN, _SIZE):
            yield _Cut(max(first - _MARGIN, 0), first, stop, stop + _MARGIN)
            first = stop
    if is_whole:
        yield _Cut(max(first - _MARGIN, 0), first, len(text), len(text))


def _passage(text: str, cut: _Cut, opens: bool, gold: Sequence[str] = ()) -> Tokens:
    first, stop = len(text[cut.start : cut.first].encode()), len(text[cut.start : cut.stop].encode())
    notes = dict(zip(_ANNOTATIONS, ([first], [stop], [int(opens)], [int(cut.stop == len(text))])))
    return Tokens([text[cut.start : cut.end]], (), [gold], notes, labelled=bool(gold))


class _Passages(RecordFormat):
    composes = False  # `records` has done so, before counting any characters.

    def tokens(self, record: Record) -> Tokens:
        return record.value  # type: ignore[no-any-return]


class TextPassages(_Passages):
    """Raw text, in which an empty line ends a paragraph."""

    name = "text"
    unlabelled_hint = "raw text has no words and sentences marked; give CoNLL-U"

    def records(self, pieces: Iterator[str], name: str) -> Found:
        text, first, size, opens = "", 0, 0, True  # `text` is the paragraph under way, done up to `first`.
        for piece in itertools.chain(pieces, [None]):
            text = unicodedata.normalize("NFC", text + (piece or ""))
            if opens and _CONLLU.match(text):
                raise DataError.at(name, 1, "this is CoNLL-U, and not raw text; give --format conllu")
            *whole, text = self._paragraphs(text, first, is_last=piece is None)
            for paragraph, is_whole in [*zip(whole, itertools.repeat(True)), (text, False)]:
                for cut in _cuts(paragraph, first, is_whole):
                    yield Record(1, "", _passage(paragraph, cut, opens))
                    first, size, opens = 0 if is_whole else cut.stop, size + cut.stop - cut.first, False
                    if size > _CHARACTERS_A_BLOCK:
                        size = 0
                        yield None
            text, first = text[max(first - _MARGIN, 0) :], min(first, _MARGIN)
            yield None

    def _paragraphs(self, text: str, first: int, is_last: bool) -> Iterator[str]:
        """The whole ones, each with the empty lines after it, and then the rest of the text."""
        start, may_go_on = 0, not (is_last or self._is_pipe)  # A pipe's writer may be waiting for the answer.
        for found in _BREAK.finditer(text, first):
            has_words = (first and not start) or text[start : found.start()].strip()
            if has_words and not (may_go_on and found.end() == len(text)):
                yield text[start : found.end()]
                start = found.end()
        if is_last and text[start:].strip():
            yield text[start:]
            start = len(text)
        yield text[start:]

    def read(self, source: Source, *arguments: Any) -> Iterator[Block]:
        self._is_pipe = source.size() is None
        return super().read(source, *arguments)


def _gaps(sentence: "TreebankSentence") -> list[str]:
    """What follows each token: as `# text` has it, if that fits the tokens, and otherwise as SpaceAfter says."""
    stated = ["" if "SpaceAfter=No" in token.misc else " " for token in sentence.tokens]
    text, at, written = " ".join(sentence.comments.get("text", "").split()), 0, []
    for token in sentence.tokens:
        if not text.startswith(token.form, at):
            return stated
        written.append(" " if text.startswith(" ", at + len(token.form)) else "")
        at += len(token.form) + len(written[-1])
    return [*written[:-1], stated[-1]]


def _paragraphs(sentences: Iterator["TreebankSentence"], run_on: bool) -> Iterator[list["TreebankSentence"]]:
    """If they `run_on`, one that ends in punctuation is joined to the next."""
    paragraph: list[TreebankSentence] = []
    for sentence in sentences:
        is_marked = paragraph and sentence.comments.keys() & {"newpar", "newdoc"}
        if is_marked and (not run_on or paragraph[-1].tokens[-1].form[-1].isalnum()):
            yield paragraph
            paragraph = []
        paragraph.append(sentence)
    if paragraph:
        yield paragraph


def _is_unspaced(gaps: list[str]) -> bool:
    """Whether a sentence is plainly in a script that has no spaces."""
    return len(gaps) >= 10 and gaps.count("") > 0.9 * len(gaps)


def _restored(paragraph: list["TreebankSentence"], for_training: bool) -> tuple[str, str, dict[int, str]]:
    """A paragraph's text, its gold digits, and the words of each multiword token by the place of its last character."""
    texts, digits, multiwords, size = [], [], {}, 0
    for number, sentence in enumerate(paragraph):
        gaps = _gaps(sentence)
        if for_training and number % 2 and _is_unspaced(gaps):
            gaps[-1] = " "  # Users' text often has a sentence a line, which such a treebank never shows.
        for token, gap in zip(sentence.tokens, gaps):
            form, digit = token.form.rstrip() or "_", END_SENTENCE if token is sentence.tokens[-1] else END_TOKEN
            if len(token.words) > 1:
                multiwords[size + len(form) - 1] = "\t".join(word[FORM] for word in token.words)
                digit += MULTIWORD
            texts.append(form + gap)
            digits.append(str(JOIN) * (len(form) - 1) + str(digit) + str(JOIN) * len(gap))
            size += len(texts[-1])
    return "".join(texts), "".join(digits), multiwords


class TreebankPassages(_Passages):
    """The text of a treebank. A paragraph's first record holds the CoNLL-U of all its sentences."""

    name = "conllu"

    def __init__(self, labels: Labels, for_training: bool) -> None:
        """Training also learns from the sentence ends that close paragraphs, which may be all that a treebank has."""
        super().__init__(labels)
        self.for_training = for_training

    def records(self, pieces: Iterator[str], name: str) -> Found:
        from l2s_cli.sdk.treebanks import treebank_sentences

        errors: list[DataError] = []
        sentences = treebank_sentences(Source(name, content="".join(pieces).encode()), errors.append)
        for number, paragraph in enumerate(_paragraphs(sentences, self.for_training)):
            yield from errors
            errors.clear()
            text, digits, multiwords = _restored(paragraph, self.for_training)
            for cut in _cuts(text, 0, is_whole=True):
                ends = _MULTIWORD_END.finditer(digits, cut.start, cut.end)
                gold = [digits[cut.start : cut.end], *(multiwords[end.start()] for end in ends)]
                source = "" if cut.first else "".join(f"{sentence.source}\n" for sentence in paragraph)
                yield Record(paragraph[0].line, source, _passage(text, cut, not (number or cut.first), gold))
        yield from errors
