"""A user's own features, which stand beside those that the templates give each word."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from l2s_cli.features.block import Block
from l2s_cli.features.builder import Builder, decoded

NAMESPACE = ord("u")
Named = list[tuple[bytes, float]]


def has_own_features(token: Any) -> bool:
    """Whether a token is a word, and perhaps its columns, with a dictionary at the end."""
    return isinstance(token, tuple | list) and len(token) > 1 and isinstance(token[-1], Mapping)


def listed(features: Mapping[Any, Any]) -> Named:
    """A dictionary's features, each with its name and value."""
    builder = Builder()
    builder.add_dictionary(features, False)
    values = iter(builder.values)
    return [(name[:-1], next(values)) if name.endswith(b":") else (name, 1.0) for name in builder.names]


def add_own_features(block: Block, features: Sequence[Named], names: dict[int, str] | None) -> None:
    """Give each of the block's last lines one more namespace. If there are `names`, note the features' there."""
    flat = [feature for of_line in features for feature in of_line]
    hashes, first = [zlib.crc32(name) for name, _ in flat], len(block.index)
    if names is not None:
        names.update(zip(hashes, (decoded(name) for name, _ in flat)))
    for vector, numbers in ((block.index, hashes), (block.value, [value for _, value in flat])):
        vector.resize(first + len(flat))
        vector.array()[first:] = numbers
    lines = block.lines.array()[block.ended_lines() - len(features) : block.ended_lines()]
    added, bounds = np.zeros(len(lines), block.spans.array().dtype), np.cumsum([first, *map(len, features)])
    added["namespace"], added["first"], added["stop"] = NAMESPACE, bounds[:-1], bounds[1:]
    block.spans.assign(np.insert(block.spans.array(), lines["stop_span"], added))
    lines["first_span"] += np.arange(len(lines), dtype=np.int32)
    lines["stop_span"] += np.arange(1, len(lines) + 1, dtype=np.int32)
