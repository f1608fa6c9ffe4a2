"""Whole texts as a Python caller gives them: strings with their spans beside them, or objects as JSON has them."""

import dataclasses
import json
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


def are_labelled_texts(first: Any, y: Any) -> bool:
    """Whether data whose first example is this can only be meant for an extractor of spans."""
    if y is None:
        has_text = isinstance(first, Mapping) and bool(first.keys() & _TEXT_KEYS)
        return has_text and any(isinstance(first.get(key), list) for key in _LABEL_KEYS)
    if not isinstance(first, str) or isinstance(y, np.ndarray) and y.dtype != object:
        return False
    spans = next((one for one in y if one is not None and not (isinstance(one, list | tuple) and not one)), None)
    return isinstance(spans, list | tuple) and _is_span(spans[0])


def _plain(value: Any) -> Any:
    """What JSON takes in place of a value of another type."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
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
    texts = list(texts)
    spans = [None] * len(texts) if y is None else list(y)
    if len(spans) != len(texts):
        raise DataError(f"y has {len(spans)} entries for {len(texts)} examples")
    return list(map(json.JSONEncoder(default=_plain).encode, map(_record, texts, spans)))
