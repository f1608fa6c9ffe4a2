"""Feature templates whose places are paths through a task's records, as in `form@s0+rel@b0.left+distance(s0,b0)`.

`features/template_language.py` has the notation. An anchor is an index that the decoder gives. Each link, and the
attribute, is a field of the record at the index so far: first fields of the state's records, and then of the words'.
An offset follows the fields `next` or `previous`. A path that several templates share is followed once.
"""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any

from l2s_cli.errors import TaskError
from l2s_cli.features.hashing import MASK, key, mix, uniform
from l2s_cli.features.template_language import Part, Place, parse_template
from l2s_cli.native import Struct, UInt32, Vector, inline
from l2s_cli.native.primitives import word_at
from l2s_cli.search.interface import Search
from l2s_cli.search.state import Records

_MULTIPLIERS = tuple(key(place) | 1 for place in range(4))  # A weighted sum joins parts faster than hashing each.
_MASKS = {ctypes.c_int64: -1, ctypes.c_int32: 0xFFFFFFFF, ctypes.c_uint32: 0xFFFFFFFF, ctypes.c_bool: 1}


class _Step(Struct):
    """Reads one field of a record. `result` and `record` are places in `values`."""

    result: UInt32
    record: UInt32
    offset: int  # In bytes.
    mask: int


class _Call(Struct):
    """A function of two paths, which the decoder computes. All but `function` are places in `values`."""

    function: UInt32
    result: UInt32
    first: UInt32
    second: UInt32


class _Template(Struct):
    name: int
    first: UInt32
    second: UInt32
    third: UInt32
    fourth: UInt32


@inline
def _read_fields(steps: Vector[_Step], records: Records[Any], values: Vector[int]) -> None:
    memory, size = records.buffer.memory, records.record_bytes
    for step in steps:
        values[step.result] = word_at(memory, records.place(values[step.record]) * size + step.offset) & step.mask


def _links(place: Place) -> str:
    if place.lowest < place.highest or not place.path:
        raise TaskError("in a task's templates, each part reads one place that starts at an anchor, as in form@s0")
    return ".".join([*place.path, *["next" if place.lowest > 0 else "previous"] * abs(place.lowest)])


def _dotted(part: Part) -> str:
    """A part as its anchor and all the fields to read in turn, or as a call. Its feature's name is hashed from this."""
    paths = list(map(_links, part.places))
    return f"{paths[0]}.{part.name}" if len(paths) == 1 else f"{part.name}({','.join(paths)})"


class PathTemplates(Struct):
    """It holds scratch space, so each thread needs its own."""

    values: Vector[int]  # The anchors, a 0 that fills out short templates, and then the value of each path.
    state_steps: Vector[_Step]
    word_steps: Vector[_Step]
    calls: Vector[_Call]
    templates: Vector[_Template]
    dropout: float

    def __init__(
        self,
        text: str,
        state: type[Struct],
        words: type[Struct],
        anchors: Sequence[str],
        aliases: Mapping[str, str] | None = None,
        functions: Sequence[str] = (),
        dropout: float = 0.0,
    ) -> None:
        """`state` and `words` are the classes of the records. `aliases` are short names for places."""
        super().__init__(dropout=dropout)
        self._records, self._aliases, self._functions = {"state": state, "word": words}, aliases or {}, functions
        self._places = {name: place for place, name in enumerate((*anchors, ""))}
        self._listed: dict[str, list[tuple[int, ...]]] = {"state_steps": [], "word_steps": [], "calls": []}
        rows = []
        for template in text.split():
            parts = list(map(_dotted, parse_template(template)))
            if len(parts) > len(_MULTIPLIERS):
                raise TaskError(f"the template {template} has more than {len(_MULTIPLIERS)} parts")
            rows.append((key(*parts), *map(self._find, parts + [""] * (len(_MULTIPLIERS) - len(parts)))))
        self.set(templates=rows, values=[0] * len(self._places), **self._listed)

    def _find(self, path: str) -> int:
        """The place of a path's value, after adding the steps that lead to it."""
        path = self._aliases.get(path, path)
        if path not in self._places:
            function, _, arguments = path.removesuffix(")").partition("(")
            if function in self._functions and arguments.count(",") == 1:
                pair = list(map(self._find, arguments.split(",")))
                self._listed["calls"].append((self._functions.index(function), len(self._places), *pair))
            else:
                self._add_step(path)
            self._places[path] = len(self._places)
        return self._places[path]

    def _add_step(self, path: str) -> None:
        origin, _, name = path.rpartition(".")
        table = next((table for table, kind in self._records.items() if kind._kinds.get(name) in _MASKS), None)
        if not origin or table is None:
            raise TaskError(f"the path {path} must be an anchor, and then fields that hold whole numbers")
        record, kind = self._find(origin), self._records[table]
        if table == "state" and any(step[0] == record for step in self._listed["word_steps"]):
            raise TaskError(f"in the path {path}, the state's fields must come before the words'")
        field = (getattr(kind._layout, name).offset, _MASKS[kind._kinds[name]])
        self._listed[f"{table}_steps"].append((len(self._places), record, *field))

    @inline
    def follow(self, anchors: tuple[int, ...], state: Records[Any], words: Records[Any]) -> None:
        """Find the value of each path. The decoder then sets `values[call.result]` for each of `calls`."""
        for place in range(len(anchors)):
            self.values[place] = anchors[place]
        _read_fields(self.state_steps, state, self.values)
        _read_fields(self.word_steps, words, self.values)

    @inline
    def _feature(self, one: _Template) -> int:
        values, (a, b, c, d) = self.values, _MULTIPLIERS
        return (
            one.name + values[one.first] * a + values[one.second] * b + values[one.third] * c + values[one.fourth] * d
        )

    @inline
    def add_features(self, search: Search) -> None:
        """Give the next decision a feature for each template. Training leaves each out with the chance `dropout`."""
        if search.learning and self.dropout:
            seed = int(search.random("dropout") * MASK)
            for one in self.templates:
                feature = self._feature(one)
                if uniform(mix(seed, feature)) >= self.dropout:
                    search.feature(feature)
        else:
            for one in self.templates:
                search.feature(self._feature(one))
