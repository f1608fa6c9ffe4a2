"""Python's texts and lists of words on their way into a treebank's model, and its CoNLL-U as typed values."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from l2s_cli.api.data import NAME, Input, Values
from l2s_cli.api.running import EachBatch, RunningModel
from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.annotated import AnnotatedSentence, AnnotatedText, Span, Word
from l2s_cli.formats.conllu import FORM, LEMMA, MISC
from l2s_cli.formats.conllu_tokens import TreebankSentence, conllu_of_words, treebank_sentences
from l2s_cli.formats.source import Source
from l2s_cli.inference.calibration import Calibration
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.options import FileOptions
from l2s_cli.search.answers import Structures

_BYTE_ORDER_MARK = "\ufeff"  # It is no part of any word.
_VISIBLE = re.compile(rf"[^\s{_BYTE_ORDER_MARK}]")
_ROW = re.compile(r"^\d+(?:\t[^\t\n]+){9}$", re.MULTILINE)
_FIRST_LINES = 100
_WordSpan = tuple[int, int, str, float]  # Its first and last words among all, its label, its confidence.


def _sentence_of(place: int, words: Iterable[Any]) -> str:
    if not all(isinstance(word, str) and word.strip() for word in words):
        raise DataError(f"X[{place}]: a sentence is a list of words, each of which is a string that is not blank")
    return conllu_of_words([" ".join(word.split()) for word in words])


def choose_reading(given: Input) -> None:
    """Strings are raw texts, unless they are the lines of CoNLL-U. A list of strings is a sentence's words."""
    if given.values.labels is not None or given.values.weights is not None:
        raise DataError("a treebank holds its own labels; give it as CoNLL-U, and leave out y and sample_weight")
    items: list[Any] = list(given.values.items)
    if all(isinstance(item, str) for item in items):
        is_conllu = any(map(_ROW.search, items[:_FIRST_LINES]))
        given.texts, format = (None, "conllu") if is_conllu else (items, "text")
        given.values = Values(items if is_conllu else ["\n\n".join(items).replace(_BYTE_ORDER_MARK, " ")])
    elif any(isinstance(item, str) or not isinstance(item, Iterable) for item in items):
        raise DataError("give texts as strings, or sentences as lists of words, but not both at once")
    else:
        sentences, format = list(map(list, items)), "conllu"
        given.values = Values(list(itertools.starmap(_sentence_of, enumerate(sentences))))
        given.texts = list(map(" ".join, sentences))
    given.read_as(format)


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(_VISIBLE.findall(text)))


def _locate(form: str, text: str, at: int) -> tuple[int, int]:
    """Where the next token is. The text may differ from its form in spaces, and in whether accents are composed."""
    start = found.start() if (found := _VISIBLE.search(text, at)) else at
    if text.startswith(form, start):
        return start, start + len(form)
    wanted = _visible(form)
    stop = start + len(wanted)
    while stop < len(text) and _visible(text[start:stop]) != wanted:
        stop += 1
    return start, stop


def _word(start: int, end: int, columns: list[str]) -> Word:
    lemma, upos, xpos, feats, head, deprel = (None if value == "_" else value for value in columns[LEMMA : MISC - 1])
    features = dict(feature.partition("=")[::2] for feature in feats.split("|")) if feats else {}
    return Word(start, end, columns[FORM], lemma, upos, xpos, features, None if head is None else int(head), deprel)


def _placed(text: str, sentences: Iterator[TreebankSentence]) -> AnnotatedText:
    """A text with as many of the sentences as it holds."""
    placed, at = [], 0
    while _VISIBLE.search(text, at):
        words = []
        for token in next(sentences).tokens:
            start, at = _locate(token.form, text, at)
            words += [_word(start, at, columns) for columns in token.words]
        placed.append(AnnotatedSentence(words))
    return AnnotatedText(text, placed)


def _text_of(sentence: TreebankSentence) -> str:
    return "".join(
        token.form if "SpaceAfter=No" in token.misc else f"{token.form} " for token in sentence.tokens
    ).strip()


def _spans(answers: Structures, batch: Batch, words_before: int) -> Iterator[_WordSpan]:
    found, names = answers.extraction.segments(batch), answers.extraction.table.type_names
    firsts, lasts = (found.first + words_before).tolist(), (found.last + words_before).tolist()
    confidences = Calibration(*answers.calibration).apply(found.probabilities)
    return zip(firsts, lasts, names[found.kinds].tolist(), confidences.tolist())


def _add_spans(texts: Sequence[AnnotatedText], spans: Iterable[_WordSpan]) -> None:
    words = [(text, word) for text in texts for word in text.words]
    for first, last, label, confidence in spans:
        text, start, end = words[first][0], words[first][1].start, words[last][1].end
        text.spans.append(Span(start, end, label, text.text[start:end], confidence))


def annotate(running: RunningModel, given: Input) -> list[AnnotatedText]:
    """A file of raw text is one text. In any other file, each sentence is."""
    model, out, spans, words = running.model, Vector[int](Byte), list[_WordSpan](), 0

    def collect(batch: Batch) -> None:
        nonlocal words
        model.answers.write(batch, out)
        if model.has_further_stage and len(batch.outputs) and isinstance(model.answers, Structures):
            spans.extend(_spans(model.answers, batch, words))
            words += len(batch.outputs)

    if model.has_further_stage and isinstance(model.answers, Structures):
        model.answers.wants_chances = True
    running.predict(given, EachBatch(collect))
    sentences, texts = list(treebank_sentences(Source(NAME, content=out.tobytes()))), given.texts
    if given.files and model.stages[0].format.name == "text":
        encoding = FileOptions(model.settings).encoding
        texts = [b"".join(Source(path, encoding).pieces()).decode() for path in given.files]
    rest = iter(sentences)
    annotated = [_placed(text, rest) for text in (map(_text_of, sentences) if texts is None else texts)]
    _add_spans(annotated, spans)
    return annotated
