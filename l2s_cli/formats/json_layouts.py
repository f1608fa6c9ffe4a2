"""A text and its spans, from a JSON object as doccano, Prodigy, Label Studio or Hugging Face's datasets write one."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from l2s_cli.formats.accents import composed_with_places
from l2s_cli.formats.cutting import DIGIT, MARK, SPACE, kind_of
from l2s_cli.formats.records import BadRecord

_TEXT_KEYS = ("text", "data", "content")
_SPAN_KEYS = ("label", "labels", "entities", "annotations", "spans")
_TOKEN_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "tags", "labels", "label", "ner")
_IGNORED_TAG = -100  # Hugging Face's number for a token with no label.
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_UNCOMPARED = re.compile(r"\s|\\[nr]")  # Label Studio writes a line break in a span's text as two characters.
_SHOWN = 40


class GoldSpan(NamedTuple):
    start: int
    end: int
    label: str


class LabelledText(NamedTuple):
    text: str
    spans: Sequence[GoldSpan] | None = None  # None if nobody has labelled it.
    is_partial: bool = False  # Nothing is known of the words outside the spans.
    words: Sequence[tuple[int, int]] | None = None  # Where each starts and ends, if it came as a list of them.
    tags: Sequence[str | int | None] = ()  # Then the label of each, or nothing.


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"


def _first(item: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((item[key] for key in keys if item.get(key) is not None), None)


def _whole(offset: Any) -> int | None:
    """An offset, which a table on its way to JSON may have made 3.0 or "3"."""
    if type(offset) is int:
        return offset
    found = re.fullmatch(r"(\d{1,15})(?:\.0)?", str(offset))
    return int(found[1]) if found else None


def _plain(text: str) -> str:
    """Some text, less all that a tool may have changed in its copy of it."""
    return _UNCOMPARED.sub("", unicodedata.normalize("NFC", text)).casefold()


def _read_span(item: Any) -> Iterator[tuple[GoldSpan, str | None]]:
    """A span for each of an item's labels, with the text that the item says it has."""
    start = end = labels = quoted = None
    if isinstance(item, dict):
        start, end = _first(item, ("start", "start_offset")), _first(item, ("end", "end_offset"))
        labels, quoted = _first(item, ("label", "labels", "type", "entity", "tag")), item.get("text")
    elif isinstance(item, list) and len(item) == 3:
        start, end, labels = item
    start, end = _whole(start), _whole(end)
    labels = labels if isinstance(labels, list) and labels else [labels]
    if start is None or end is None or not all(type(label) in (str, int) for label in labels):
        raise BadRecord(f"the span {_shown(item)} needs a start and an end, which are whole numbers, and a label")
    for label in labels:
        if not (name := " ".join(unicodedata.normalize("NFC", str(label)).split())):
            raise BadRecord(f"the span {_shown(item)} has an empty label")
        yield GoldSpan(start, end, name), quoted if isinstance(quoted, str) else None


def _countings(text: str) -> list[Callable[[int], int]]:
    """Each way that a tool may have counted this text, as a function from its offsets to Python's.

    JavaScript counts an emoji as two, and a browser may count CR LF as one. Accents may have been composed.
    """
    doubled = [] if text.isascii() else [found.start() + n for n, found in enumerate(_ASTRAL.finditer(text))]
    merged = [found.start() - n for n, found in enumerate(re.finditer("\r\n", text))]

    def from_utf16(offset: int) -> int:
        return offset - bisect.bisect_left(doubled, offset)

    def from_one_line_end(offset: int) -> int:
        return offset + bisect.bisect_left(merged, offset)

    countings: list[Callable[[int], int]] = [
        int,
        *([from_utf16] if doubled else []),
        *([from_one_line_end] if merged else []),
    ]
    if (places := composed_with_places(text)[1]) is not None:
        countings.append(lambda offset: int(places[offset]) if 0 <= offset < len(places) else -1)
    return countings


def _fault(text: str, span: GoldSpan, quoted: str | None) -> str | None:
    if not 0 <= span.start <= span.end <= len(text):
        return f"lies outside its text, which has {len(text)} characters" if span.start < span.end else "is backwards"
    found = text[span.start : span.end]
    if quoted not in (None, found) and _plain(quoted) != _plain(found):
        return f"should be {_shown(quoted)}, but the text there is {_shown(found)}"
    return None if any(kind_of(character) < SPACE for character in found) else "holds no text"


def _rough_edges(text: str, span: GoldSpan) -> int:
    """How many of a span's two edges are blank or inside a word."""
    edges = ((text[span.start], text[span.start - 1 : span.start]), (text[span.end - 1], text[span.end : span.end + 1]))
    return sum(
        kind_of(inner) >= SPACE or kind_of(outer or " ") == MARK or max(kind_of(inner), kind_of(outer or " ")) <= DIGIT
        for inner, outer in edges
    )


def _trimmed(text: str, span: GoldSpan) -> GoldSpan:
    start, end, label = span
    while kind_of(text[start]) >= SPACE:
        start += 1
    while kind_of(text[end - 1]) >= SPACE:
        end -= 1
    return GoldSpan(start, end, label)


def _spans(text: str, items: list[Any], is_doccano: bool) -> list[GoldSpan]:
    """The spans by the way of counting that fits them best. In a tie that is Python's, but doccano's is UTF-16."""
    given = list(itertools.chain.from_iterable(map(_read_span, items)))
    countings, readings = _countings(text), []
    if is_doccano and not text.isascii() and _ASTRAL.search(text):
        countings[:2] = countings[1::-1]
    for counting in countings:
        spans = [GoldSpan(counting(start), counting(end), label) for (start, end, label), _ in given]
        if not any(_fault(text, span, quoted) for span, (_, quoted) in zip(spans, given)):
            readings.append(spans)
    if not readings:
        span, fault = next((span, fault) for span, quoted in given if (fault := _fault(text, span, quoted)))
        raise BadRecord(f"the span {_shown(span.label)} from {span.start} to {span.end} {fault}; mend its offsets")
    if len(readings) > 1:
        readings.sort(key=lambda spans: sum(_rough_edges(text, span) for span in spans))
    return sorted({_trimmed(text, span) for span in readings[0]})


def _label_studio(record: dict[str, Any]) -> LabelledText:
    """Of several annotations it takes the ground truth, or else the last that was not cancelled."""
    data, annotations = record["data"], _first(record, ("annotations", "completions")) or []
    texts = [data["text"]] if "text" in data else [value for value in data.values() if isinstance(value, str)]
    try:
        kept = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
        results = max(reversed(kept), key=lambda one: bool(one.get("ground_truth")))["result"] if kept else []
        results = [one for one in results if "start" in one.get("value", ()) and one.get("type", "labels") == "labels"]
        texts = [data[one["to_name"]] for one in results[:1] if one.get("to_name") in data] or texts
    except (AttributeError, KeyError, TypeError):
        raise BadRecord('its "annotations" are not as Label Studio exports them, each with a "result"') from None
    if len(texts) != 1 or not isinstance(texts[0], str):
        raise BadRecord('its "data" must hold one text, or call it "text"')
    return LabelledText(texts[0], _spans(texts[0], [one["value"] for one in results], False) if kept else None)


def _places(text: str, words: Sequence[str]) -> list[tuple[int, int]] | None:
    """Where each word stands in a text, or None if they are not all there in order."""
    places, at = [], 0
    for word in words:
        if (start := text.find(word, at)) < 0:
            return None
        places.append((start, at := start + len(word)))
    return places


def _token_list(record: dict[str, Any], words: list[str], tags: Any) -> LabelledText:
    text = record.get("text")
    if not isinstance(text, str) or _places(text, words) is None:
        text = " ".join(words)
    if tags is not None and len(tags) != len(words):
        raise BadRecord(f"there are {len(tags)} tags for {len(words)} tokens")
    known = [None if tag in (_IGNORED_TAG, "_", "") else tag for tag in tags or ()]
    return LabelledText(text, words=_places(text, words), tags=known)


def _is_list_of(value: Any, *kinds: type) -> bool:
    return isinstance(value, list) and all(type(item) in kinds for item in value)


def _span_items(record: dict[str, Any], label_key: str | None) -> list[Any] | None:
    """What a record lists as its spans: under one of the usual keys, or under any if they have Label Studio's form."""
    lists = [record[key] for key in ([label_key] if label_key else _SPAN_KEYS) if isinstance(record.get(key), list)]
    lists = [items for items in lists if not (items and _is_list_of(items, str))]  # Those are the whole text's classes.
    if "annotation_id" in record and not label_key:  # Label Studio's JSON-MIN, which leaves out an empty list.
        own = (items for items in record.values() if _is_list_of(items, dict))
        lists += [[item for items in own for item in items if "start" in item and "labels" in item]]
    if record.get("answer") == "accept":
        lists.append([])
    return next(filter(None, lists), []) if lists else None


def read_record(record: Any, label_key: str | None = None) -> LabelledText:
    """`label_key` names the key of the spans or the tags, in place of the usual ones. Raises `BadRecord`."""
    if not isinstance(record, dict):
        raise BadRecord('a JSON object with a "text" belongs here; for raw text, give --format text')
    if isinstance(record.get("data"), dict) and ("text" not in record or "annotations" in record):
        return _label_studio(record)
    text, words = _first(record, _TEXT_KEYS), _first(record, _TOKEN_KEYS)
    if _is_list_of(words, str):
        lists = (record.get(key) for key in ([label_key] if label_key else _TAG_KEYS))
        tags = next((one for one in lists if one and _is_list_of(one, str, int, type(None))), None)
        if text is None and _span_items(record, label_key) and not tags:
            raise BadRecord('its spans need a "text", whose characters they count')
        if tags or not (isinstance(text, str) and _span_items(record, label_key) is not None):
            return _token_list(record, words, tags)
    if not isinstance(text, str):
        raise BadRecord(
            f'the object needs a string in "text", or a list of them in "tokens"; it has {_shown([*record])}'
        )
    items = _span_items(record, label_key)
    if items is None or record.get("answer") in ("reject", "ignore"):
        return LabelledText(text)
    is_doccano = "Comments" in record or ("entities" in record and "relations" in record)
    # Prodigy's interface "ner" asks only whether the span that it shows is right.
    return LabelledText(text, _spans(text, items, is_doccano), is_partial=record.get("_view_id") == "ner")


def has_gold_labels(record: dict[str, Any]) -> bool:
    """Whether it has spans or tags that no model can have written. A model gives each of its spans a confidence."""
    if _is_list_of(record.get("spans"), dict) and all("confidence" in span for span in record["spans"]):
        return False
    if "tokens" in record and "relations" in record:  # The answers of entity_relation look like its data.
        return False
    try:
        given = read_record(record)
    except BadRecord:
        return False
    return bool(given.spans or given.tags)
