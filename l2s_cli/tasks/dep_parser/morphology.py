"""The FEATS column of CoNLL-U, as in `Case=Acc|Number=Plur`. Each distinct value is taken apart once."""

from l2s_cli.sdk import HashMap, Struct, Token, Vector, code_point, inline, kernel, mix
from l2s_cli.sdk.formats import FEATS

_EQUALS, _BAR = b"=|"
_MOST_KEPT = 1 << 16
_BITS = 15  # Of an inflection, for each agreeing feature: a hash of its value, or 0.
_VALUE = (1 << _BITS) - 1


def _hash(name: str) -> int:
    state = 0
    for letter in name:
        state = mix(state, ord(letter))
    return state


_SYNTACTIC = tuple(map(_hash, ("Case", "PronType", "Poss", "VerbForm", "Voice")))
_AGREEING = tuple(map(_hash, ("Case", "Gender", "Number", "Person")))


@kernel
def _take_apart(text: str) -> tuple[int, int]:
    syntactic, inflection, name, part = 0, 0, 0, 0
    for at in range(len(text) + 1):
        letter = code_point(text, at) if at < len(text) else _BAR
        if letter == _EQUALS:
            name, part = part, 0
        elif letter != _BAR:
            part = mix(part, letter)
        else:
            if name in _SYNTACTIC:
                syntactic ^= mix(name, part)
            for place in range(len(_AGREEING)):
                if name == _AGREEING[place]:
                    inflection |= (part % _VALUE + 1) << _BITS * place
            name, part = 0, 0
    return syntactic, inflection


class Morphology(Struct):
    seen: HashMap
    syntactic: Vector[int]
    inflections: Vector[int]

    def __init__(self) -> None:
        super().__init__(seen=HashMap())

    @kernel
    def read(self, token: Token, column_key: int) -> tuple[int, int]:
        """A hash of the features that bear most on syntax, and the inflection. Zeros if the key is 0."""
        if not column_key:
            return 0, 0
        number = self.seen.find(column_key)
        if not number:
            if len(self.seen) == _MOST_KEPT:
                self.seen.clear()
                self.syntactic.size = self.inflections.size = 0
            number = self.seen.add(column_key)
            syntactic, inflection = _take_apart(token.column(FEATS))
            self.syntactic.push(syntactic)
            self.inflections.push(inflection)
        return self.syntactic[number - 1], self.inflections[number - 1]


@inline
def agreement(first: int, second: int) -> int:
    """For each agreeing feature of two inflections, a digit: one of them lacks it, they differ, or they agree."""
    pattern = 0
    for place in range(len(_AGREEING)):
        one, other = first >> _BITS * place & _VALUE, second >> _BITS * place & _VALUE
        pattern = 3 * pattern + (1 + (one == other) if one and other else 0)
    return pattern
