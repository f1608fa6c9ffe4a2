"""Feature templates, written as text and evaluated from a table.

A template joins up to four values, as in `s0.form b0.left.rel distance(s0,b0)`. A path starts at one of the
`ANCHORS`, goes from word to word by columns of the state and then by columns of the words, and ends at any
column. A path that several templates share is followed once.
"""

from l2s_cli.features.hashing import key
from l2s_cli.native import Struct, UInt32, Vector, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.tasks.dep_parser import state as parse
from l2s_cli.tasks.dep_parser import words as word
from l2s_cli.tasks.dep_parser.morphology import agreement
from l2s_cli.tasks.dep_parser.state import Table

ANCHORS = ("s0", "b0", "head", "word", "other")
_ALIASES = {"s1": "s0.below", "s2": "s1.below", "b1": "b0.next", "b2": "b1.next"}
_OF_STATE = {
    "below": parse.BELOW,
    "head": parse.HEAD,
    "left": parse.LEFTMOST,
    "right": parse.RIGHTMOST,
    "inner": parse.INNER,
    "reach": parse.REACH,
    "rel": parse.RELATION,
    "left_rels": parse.LEFT_RELATIONS,
    "right_rels": parse.RIGHT_RELATIONS,
}
_OF_WORDS = {
    "next": word.NEXT,
    "previous": word.PREVIOUS,
    "phrase": word.PHRASE,
    "clause": word.CLAUSE,
    "form": word.FORM,
    "lemma": word.LEMMA,
    "upos": word.UPOS,
    "tag": word.TAG,
    "morph": word.MORPH,
    "suffix": word.SUFFIX,
    "shape": word.SHAPE,
    "kind": word.KIND,
}
_DISTANCE = word.COLUMNS
_OF_PAIRS = {"distance": _DISTANCE, "agreement": word.INFLECTION, "marks": word.MARKS, "verbs": word.VERBS}
_ODD = tuple(key(place) | 1 for place in range(4))  # A weighted sum joins values faster than hashing each in turn.
_NOTHING = len(ANCHORS)  # The place of a value that stays 0, to fill out short templates.


class Lookup(Struct):
    """How to find a value from one or two earlier ones, which are words. All but `column` are places of values."""

    result: UInt32
    column: UInt32
    first: UInt32
    second: UInt32


class Template(Struct):
    name: int
    first: UInt32
    second: UInt32
    third: UInt32
    fourth: UInt32


class Templates(Struct):
    values: Vector[int]  # The anchors, a 0, and the results of the lookups.
    of_state: Vector[Lookup]
    of_words: Vector[Lookup]
    of_pairs: Vector[Lookup]
    templates: Vector[Template]

    def __init__(self, text: str) -> None:
        """Templates are separated by semicolons and line ends."""
        super().__init__()
        self._places = {name: place for place, name in enumerate((*ANCHORS, ""))}
        self._lookups: dict[str, list[tuple[int, ...]]] = {"of_state": [], "of_words": [], "of_pairs": []}
        listed = [one.split() for one in text.replace(";", "\n").splitlines() if one.strip()]
        rows = [(key(*paths), *map(self._find, paths), *[_NOTHING] * (4 - len(paths))) for paths in listed]
        self.set(templates=rows, values=[0] * len(self._places), **self._lookups)

    def _find(self, path: str) -> int:
        """The place of a path's value, after adding the lookups that it needs."""
        path = _ALIASES.get(path, path)
        if path not in self._places:
            if path.endswith(")"):
                name, _, pair = path[:-1].partition("(")
                kind, lookup = "of_pairs", (_OF_PAIRS[name], *map(self._find, pair.split(",")))
            else:
                origin, name = path.rsplit(".", 1)
                kind, columns = ("of_state", _OF_STATE) if name in _OF_STATE else ("of_words", _OF_WORDS)
                lookup = (columns[name], self._find(origin), _NOTHING)
            self._places[path] = len(self._places)
            self._lookups[kind].append((self._places[path], *lookup))
        return self._places[path]


@inline
def _bucket(distance: int) -> int:
    size = abs(distance)
    size = min(size, 6) + (size >= 8) + (size >= 12) + (size >= 20)
    return size if distance > 0 else -size


@inline
def _compare(words: Table, column: int, first: int, second: int) -> int:
    """The distance between two words, their agreement, or how many marks or verbs lie between them."""
    if column == _DISTANCE:
        return _bucket(second - first) if first else 0
    if column == word.INFLECTION:
        return agreement(words[first, column], words[second, column])
    return min(int(words[max(first, second, 1) - 1, column] - words[min(first, second), column]), 3)


@kernel
def describe(search: Search, templates: Templates, state: Table, words: Table, focus: tuple[int, int, int]) -> None:
    """Give the next decision its features. `focus` holds the anchors head, word and other."""
    if not search.needs_features:
        return
    values = templates.values
    values[0], values[1] = state[parse.TOP], state[parse.FRONT]
    values[2], values[3], values[4] = focus
    for lookup in templates.of_state:
        values[lookup.result] = state[values[lookup.first], lookup.column]
    for lookup in templates.of_words:
        values[lookup.result] = words[values[lookup.first], lookup.column]
    for lookup in templates.of_pairs:
        values[lookup.result] = _compare(words, lookup.column, values[lookup.first], values[lookup.second])
    for one in templates.templates:
        joined = values[one.first] * _ODD[0] + values[one.second] * _ODD[1] + values[one.third] * _ODD[2]
        search.feature(one.name + joined + values[one.fourth] * _ODD[3])
