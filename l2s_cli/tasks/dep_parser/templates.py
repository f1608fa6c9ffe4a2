"""Feature templates, written as text and evaluated from a table.

A template joins up to four values, as in `s0.form b0.left.rel distance(s0,b0)`. A path starts at one of the
`ANCHORS`, follows links from word to word, and ends at a column of the state or of the words. A path that several
templates share is followed once.
"""

from l2s_cli.features.hashing import key
from l2s_cli.native import Int32, Struct, Vector, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.tasks.dep_parser import state as parse
from l2s_cli.tasks.dep_parser import words as word
from l2s_cli.tasks.dep_parser.morphology import agreement
from l2s_cli.tasks.dep_parser.state import Table

ANCHORS = ("s0", "b0", "head", "word", "other")
_ALIASES = {"s1": "s0.below", "s2": "s1.below", "b1": "b0.next", "b2": "b1.next"}
_STATE, _WORDS, _DISTANCE, _BETWEEN, _AGREEMENT = range(5)
_COLUMNS = {
    "below": (_STATE, parse.BELOW),
    "head": (_STATE, parse.HEAD),
    "left": (_STATE, parse.LEFTMOST),
    "right": (_STATE, parse.RIGHTMOST),
    "inner": (_STATE, parse.INNER),
    "reach": (_STATE, parse.REACH),
    "rel": (_STATE, parse.RELATION),
    "left_rels": (_STATE, parse.LEFT_RELATIONS),
    "right_rels": (_STATE, parse.RIGHT_RELATIONS),
    "next": (_WORDS, word.NEXT),
    "previous": (_WORDS, word.PREVIOUS),
    "phrase": (_WORDS, word.PHRASE),
    "clause": (_WORDS, word.CLAUSE),
    "form": (_WORDS, word.FORM),
    "lemma": (_WORDS, word.LEMMA),
    "upos": (_WORDS, word.UPOS),
    "tag": (_WORDS, word.TAG),
    "morph": (_WORDS, word.MORPH),
    "suffix": (_WORDS, word.SUFFIX),
    "shape": (_WORDS, word.SHAPE),
    "kind": (_WORDS, word.KIND),
}
_PAIRS = {
    "distance": (_DISTANCE, 0),
    "marks": (_BETWEEN, word.MARKS),
    "verbs": (_BETWEEN, word.VERBS),
    "agreement": (_AGREEMENT, 0),
}
_NOTHING = len(ANCHORS)  # The place of a value that stays 0, to fill out short templates.


class Lookup(Struct):
    """How to find a value from one or two earlier ones, which are words."""

    source: Int32
    column: Int32
    first: Int32
    second: Int32


class Template(Struct):
    name: int
    first: Int32
    second: Int32
    third: Int32
    fourth: Int32


class Templates(Struct):
    values: Vector[int]  # The anchors, a 0, and the result of each lookup.
    lookups: Vector[Lookup]
    templates: Vector[Template]

    def __init__(self, text: str) -> None:
        """Templates are separated by semicolons and line ends."""
        super().__init__()
        self._places = {name: place for place, name in enumerate((*ANCHORS, ""))}
        self._lookups: list[tuple[int, int, int, int]] = []
        listed = [one.split() for one in text.replace(";", "\n").splitlines() if one.strip()]
        rows = [(key(*paths), *map(self._find, paths), *[_NOTHING] * (4 - len(paths))) for paths in listed]
        self.set(templates=rows, lookups=self._lookups, values=[0] * (_NOTHING + 1 + len(self._lookups)))

    def _find(self, path: str) -> int:
        """The place of a path's value, after adding the lookups that it needs."""
        path = _ALIASES.get(path, path)
        if path not in self._places:
            if path.endswith(")"):
                name, _, pair = path[:-1].partition("(")
                first, second = map(self._find, pair.split(","))
                self._lookups.append((*_PAIRS[name], first, second))
            else:
                origin, name = path.rsplit(".", 1)
                self._lookups.append((*_COLUMNS[name], self._find(origin), _NOTHING))
            self._places[path] = _NOTHING + len(self._lookups)
        return self._places[path]


@inline
def _bucket(distance: int) -> int:
    size = abs(distance)
    size = size if size < 6 else 6 if size < 8 else 7 if size < 12 else 8 if size < 20 else 9
    return size if distance > 0 else -size


@inline
def _look_up(lookup: Lookup, state: Table, words: Table, first: int, second: int) -> int:
    if lookup.source == _STATE:
        return int(state[first, lookup.column])
    if lookup.source == _WORDS:
        return int(words[first, lookup.column])
    if lookup.source == _DISTANCE:
        return _bucket(second - first) if first else 0
    if lookup.source == _BETWEEN:
        before_last = max(first, second, 1) - 1
        return min(int(words[before_last, lookup.column] - words[min(first, second), lookup.column]), 3)
    return agreement(words[first, word.INFLECTION], words[second, word.INFLECTION])


@kernel
def describe(search: Search, templates: Templates, state: Table, words: Table, focus: tuple[int, int, int]) -> None:
    """Give the next decision its features. `focus` holds the anchors head, word and other."""
    values = templates.values
    values[0], values[1] = state[parse.TOP], state[parse.FRONT]
    values[2], values[3], values[4] = focus
    for place in range(len(templates.lookups)):
        lookup = templates.lookups[place]
        values[_NOTHING + 1 + place] = _look_up(lookup, state, words, values[lookup.first], values[lookup.second])
    for one in templates.templates:
        search.feature(one.name, values[one.first], values[one.second], values[one.third], values[one.fourth])
