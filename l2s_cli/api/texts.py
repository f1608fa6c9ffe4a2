"""Whole texts as a Python caller gives them: strings with their spans beside them, or objects as JSON has them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from l2s_cli.errors import DataError

_TEXT_KEYS = {"text", "data", "tokens"}
_LABEL_KEYS = {"label", "labels", "entities", "annotations", "spans", "ner_tags", "tags"}


def _is_span(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return len(value) == 3 and isinstance(value[0], int | np.integer) and isinstance(value[2], str)
    return hasattr(value, "confidence") or (isinstance(value, Mapping) and bool({"start", "start_offset"} & {*value}))


def are_spans(y: Any) -> bool:
    """Whether labels come as a list of spans for each example."""
    listed = y if isinstance(y, list | tuple) or getattr(y, "dtype", None) == np.dtype(object) else ()
    spans = next((one for one in listed if one is not None and not (isinstance(one, list | tuple) and not one)), None)
    return isinstance(spans, list | tuple) and _is_span(spans[0])


def _unpaired(example: Any) -> Any:
    """A pair of a text and its spans, or its annotations as spaCy has them, becomes one dictionary."""
    match example:
        case (str() as text, Mapping() as annotations):
            return {"text": text, **annotations}
        case (str() as text, list() as spans) if all(map(_is_span, spans)):
            return {"text": text, "spans": spans}
    return example


def is_labelled_record(example: Any) -> bool:
    """Whether it is a dictionary with a text and its labels, as a line of JSON would give, or a pair of them."""
    example = _unpaired(example)
    has_text = isinstance(example, Mapping) and bool(example.keys() & _TEXT_KEYS)
    return has_text and any(isinstance(example.get(key), list) for key in _LABEL_KEYS)


def _plain(value: Any) -> Any:
    """What JSON takes in place of a value of another type."""
    if hasattr(value, "confidence"):  # A span that `annotate` gave.
        return [value.start, value.end, value.label]
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _record(text: Any, spans: Any) -> Any:
    if isinstance(text, list | tuple):
        return {"tokens": text} if spans is None else {"tokens": text, "tags": spans}
    if not isinstance(text, str | Mapping):
        raise DataError(f"a text is a string, a list of words or a dictionary, not {text!r}")
    record = {"text": text} if isinstance(text, str) else text
    return record if spans is None else {**record, "spans": spans}


def as_json_lines(texts: Iterable[Any], y: Iterable[Any] | None) -> list[str]:
    import json

    texts = list(map(_unpaired, texts))
    spans = [None] * len(texts) if y is None else list(y)
    if len(spans) != len(texts):
        raise DataError(f"y has {len(spans)} entries for {len(texts)} examples")
    return list(map(json.JSONEncoder(default=_plain).encode, map(_record, texts, spans)))
