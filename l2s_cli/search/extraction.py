"""A tagger's answers for whole texts: spans in the characters of each text, with their confidences."""

import bisect
import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING
from l2s_cli.formats import overlaps
from l2s_cli.formats.annotated import AnnotatedSentence, AnnotatedText, Span, Word
from l2s_cli.formats.json_layouts import GoldSpan, LabelledText
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.rows import has_answers
from l2s_cli.formats.span_tags import Notation, Tag, are_span_tags
from l2s_cli.formats.texts import Texts
from l2s_cli.inference.calibration import Calibration, CalibrationError
from l2s_cli.metrics.confusion import f1_by_name
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.percentages import f1_scores
from l2s_cli.metrics.sketch import Mark, Sketch, Structure, words_of
from l2s_cli.metrics.span_errors import SpanErrors
from l2s_cli.metrics.spans import TagTable
from l2s_cli.native import Byte, Int32, Struct, Vector, entry
from l2s_cli.search.task import Task

_DIGITS = 4
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class _Row(Struct):
    """A word of a batch."""

    visit: Int32
    output: Int32
    start: Int32  # In its text's characters, if it has a text.
    end: Int32
    gold: Int32  # 0 for none.
    predicted: Int32  # 0 if there is no word after all.
    opens_sentence: bool
    opens_text: bool


@entry
def _list_words(batch: Batch, rows: Vector[_Row]) -> None:
    last_start = last_number = -1
    for place in range(len(batch.visits)):
        visit = batch.visits[place]
        block, example = visit.block, visit.example()
        if not has_answers(visit, 1):
            continue
        for at in range(example.stop - example.first):
            line, row = block.lines[example.first + at], rows.add()
            row.visit, row.output, row.opens_sentence = place, visit.first_output + at, at == 0
            row.opens_text = at == 0 and (example.text_start != last_start or line.number != last_number)
            row.gold = 0 if line.action == MISSING else line.action
            row.predicted = batch.outputs[row.output] if line.word_stop > line.word_start else 0
            if line.stop_annotation > line.first_annotation:
                row.start = block.annotations[line.first_annotation].value
                row.end = block.annotations[line.first_annotation + 1].value
        last_start, last_number = example.text_start, visit.first_line().number


def _example_texts(batch: Batch, places: NDArray[Any]) -> Iterator[str]:
    """Those of some visits. They are read from arrays, since a struct for each would take much longer."""
    visits = batch.visits.array()[places]
    for run in np.split(np.arange(len(places)), np.flatnonzero(np.diff(visits["block"])) + 1):
        block = batch.visits[int(places[run[0]])].block
        text, examples = block.text.array().data, block.examples.array()[visits["example_index"][run]]
        yield from (str(text[start:stop], "utf-8") for start, stop in examples[["text_start", "text_stop"]].tolist())


def tag_table(labels: Labels) -> TagTable:
    """Where labels are no span tags, each word is a span."""
    notation, are_spans = Notation(labels), are_span_tags(labels) or labels.names() == ["O"]
    return TagTable(
        [(notation.read(name) or Tag("O", "")) if are_spans else Tag("U", name) for name in labels.all_names()]
    )


class Segments:
    """The words of a batch that has run, and the runs of them that their predicted tags make."""

    def __init__(self, batch: Batch, table: TagTable, chances: NDArray[Any] | None) -> None:
        listed = Vector[_Row](_Row)
        _list_words(batch, listed)
        self.rows = rows = listed.array()
        self.first, self.last, self.kinds = table.spans(rows["predicted"], rows["opens_sentence"])
        # The probability of each word's label, and of each segment. They are NaN if the learner has not said.
        self.of_words, self.probabilities = np.full(len(rows), np.nan), np.full(len(self.first), np.nan)
        if chances is not None:
            chances = chances[rows["output"]]
            onwards = np.cumsum(np.log(chances["given_last"].clip(1e-30), dtype=float))
            inner = np.exp(onwards[self.last] - onwards[self.first])
            self.of_words = chances["alone"]
            self.probabilities = self.of_words[self.first] * inner * chances["ending"][self.last]


class Answered(NamedTuple):
    """A text, or those of its sentences that one batch holds."""

    record: dict[str, Any]
    given: LabelledText
    spans: list[tuple[int, int, str, float]]  # In characters.
    rows: NDArray[Any]
    certainty: float

    def as_json(self, **more: Any) -> bytes:
        text = self.given.text
        spans = [
            {"start": start, "end": end, "label": label, "text": text[start:end], "confidence": confidence}
            for start, end, label, confidence in self.spans
        ]
        if math.isnan(self.certainty):
            spans = [span | {"confidence": None} for span in spans]
        own_text = {"text": text} if self.given.words is not None or "text" not in self.record else {}
        # Half of a surrogate pair cannot be UTF-8, and so is written as JSON's escape.
        return _to_json({**self.record, **own_text, "spans": spans, **more}).encode(errors="backslashreplace") + b"\n"

    def annotated(self) -> AnnotatedText:
        text, sentences = self.given.text, list[AnnotatedSentence]()
        for start, end, opens in self.rows[["start", "end", "opens_sentence"]].tolist():
            if opens and end:
                sentences.append(AnnotatedSentence([]))
            if end > start:
                sentences[-1].words.append(Word(start, end, text[start:end]))
        spans = [Span(start, end, label, text[start:end], confidence) for start, end, label, confidence in self.spans]
        return AnnotatedText(text, sentences, spans, self.certainty)


class _Answers(Protocol):
    """What is needed of `Structures`."""

    task: Task
    labels: Labels
    calibration: tuple[float, ...]

    def chances(self, batch: Batch) -> NDArray[Any] | None: ...


class Extraction:
    """Reads the spans of the batches that a tagger has answered."""

    def __init__(self, answers: _Answers) -> None:
        self.answers, self.labels = answers, answers.labels
        self._tables: dict[int, TagTable] = {}

    @property
    def table(self) -> TagTable:
        """It is made anew when the data has shown more labels."""
        count = self.labels.count + len(self.labels.unseen)
        if count not in self._tables:
            self._tables = {count: tag_table(self.labels)}
        return self._tables[count]

    def segments(self, batch: Batch) -> Segments:
        return Segments(batch, self.table, self.answers.chances(batch))

    def _spans(self, rows: NDArray[Any], segments: Any, confidences: list[float]) -> list[overlaps.Found]:
        """The spans in words that some segments make."""
        first, last, kinds = segments
        names = self.table.type_names.tolist()
        found = list(zip(first.tolist(), (last + 1).tolist(), map(names.__getitem__, kinds.tolist()), confidences))
        is_flat = not any(overlaps.JOINER in name or name.startswith(overlaps.CONTINUED) for name in names)
        return found if is_flat else overlaps.spans_of(found, rows["opens_sentence"].tolist())

    def texts(self, batch: Batch) -> Iterator[Answered]:
        format = self.answers.task.format
        assert isinstance(format, Texts)
        if not len(batch.outputs):
            return
        found, calibration = self.segments(batch), Calibration(*self.answers.calibration)
        rows, confidences = found.rows, calibration.apply(found.probabilities).round(_DIGITS).tolist()
        spans = self._spans(rows, (found.first, found.last, found.kinds), confidences)
        firsts, stops = [span[0] for span in spans], [span[1] for span in spans]
        starts, ends = rows["start"][firsts].tolist(), rows["end"][np.array(stops, int) - 1].tolist()
        placed = [(start, end, span[2], span[3]) for start, end, span in zip(starts, ends, spans)]
        openings = np.flatnonzero(rows["opens_text"])
        certainties = calibration.apply(np.minimum.reduceat(found.of_words, openings)).round(_DIGITS).tolist()
        bounds, held = [*openings.tolist(), len(rows)], _example_texts(batch, rows["visit"][openings])
        for first, stop, text, certainty in zip(bounds, bounds[1:], held, certainties):
            own = placed[bisect.bisect_left(firsts, first) : bisect.bisect_left(firsts, stop)]
            yield Answered(*format.text_of(text), own, rows[first:stop], certainty)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        start, lines = len(out), b"".join([text.as_json() for text in self.texts(batch)])
        out.resize(start + len(lines))
        out.array()[start:] = np.frombuffer(lines, np.uint8)

    def metric(self) -> Metric:
        return Offsets(self)

    def tagged(self, rows: NDArray[Any], side: str) -> list[overlaps.Found]:
        """The spans in words that the gold tags of some rows make, or their predicted ones."""
        segments = self.table.spans(rows[side], rows["opens_sentence"])
        return self._spans(rows, segments, [1.0] * len(segments[0]))


class Offsets(Metric):
    """Precision, recall and F1 of spans, each of which must have the very characters and the label of a gold one."""

    headline = "f1"

    def __init__(self, extraction: Extraction) -> None:
        self.extraction, self.error, self.errors = extraction, CalibrationError(), SpanErrors()
        self.correct, self.predicted, self.gold = Counter[str](), Counter[str](), Counter[str]()

    def _gold(self, text: Answered) -> set[GoldSpan]:
        """Those that start in the sentences at hand, which are all of the text's unless it is split among folds."""
        starts, ends = text.rows["start"].tolist(), text.rows["end"].tolist()
        if text.given.spans is None:
            tagged = self.extraction.tagged(text.rows, "gold")
            return {GoldSpan(starts[first], ends[stop - 1], label) for first, stop, label, _ in tagged}
        words = ((span, bisect.bisect_right(starts, span.start) - 1) for span in text.given.spans)
        return {span for span, word in words if word >= 0 and span.start < ends[word]}

    def add(self, batch: Batch) -> None:
        for text in self.extraction.texts(batch):
            if not text.rows["gold"].any():
                continue
            gold = self._gold(text)
            unknown = set(text.rows["start"][text.rows["gold"] == 0].tolist())
            self.gold.update(span.label for span in gold)
            self.errors.add(set(gold), {span[:3] for span in text.spans if span[0] not in unknown})
            for start, end, label, confidence in text.spans:
                if start not in unknown:
                    self.predicted[label] += 1
                    self.correct[label] += (start, end, label) in gold
                    self.error.add(confidence, (start, end, label) in gold)

    def results(self) -> dict[str, Any]:
        return f1_scores(self.correct.total(), self.predicted.total(), self.gold.total()) | {
            "calibration error": 100 * self.error.value(),
            "spans": self.gold.total(),
            "types": f1_by_name(self.correct, self.predicted, self.gold),
            **self.errors.results(),
        }

    def sketch(self, batch: Batch, visit: Visit) -> Sketch:
        alone, listed = Batch([(visit.block, visit.example_index, visit.example_index + 1)]), Vector[_Row](_Row)
        alone.set(outputs=batch.outputs.array()[visit.first_output : visit.stop_output])
        alone.visits[0].stop_output = len(alone.outputs)
        _list_words(alone, listed)
        sides = (self.extraction.tagged(listed.array(), side) for side in ("gold", "predicted"))
        marks = ([Mark(first, stop - 1, label) for first, stop, label, _ in spans] for spans in sides)
        return Sketch(words_of(visit), *map(Structure, marks))
