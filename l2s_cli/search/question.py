"""One call of `predict`, with all that the task has said about it."""

from l2s_cli.features.block import Block
from l2s_cli.features.hashing import mix
from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Struct, Vector, inline
from l2s_cli.native.primitives import float_bits

NO_TOKEN = -1


class Candidate(Struct):
    action: int
    token: int
    first: int  # Its features run from here to the next candidate's.


class OwnNamespace(Struct):
    letter: int
    key: int  # Of its whole name.
    first: int  # Its features run from here to the next namespace's.


@inline
def _mix_actions(state: int, actions: Vector[int]) -> int:
    for action in actions:
        state = mix(state, action)
    return mix(state, len(actions))


@inline
def _mix_values(state: int, values: Vector[Float32]) -> int:
    for value in values:
        state = mix(state, float_bits(value))
    return mix(state, len(values))


class Question(Struct):
    token: int
    learner: int
    features: Features  # Those that the task gave. The ones before the first candidate are common to all.
    namespaces: Vector[OwnNamespace]  # Of those features, if the task has named any.
    laid_out: Block  # Then, room to put them on lines with the tokens' features.
    candidates: Vector[Candidate]
    allowed: Vector[int]  # Empty for all of the learner's actions.
    references: Vector[int]
    costs: Vector[Float32]
    offsets: Vector[Float32]
    groups: Vector[int]
    history: Vector[int]  # The earlier actions that it is conditioned on; 0 stands for "before the first".
    unlabelled: bool  # The task has a reference for such decisions, but the label is missing here.

    def __init__(self) -> None:
        super().__init__(features=Features(), laid_out=Block())

    @inline
    def clear(self) -> None:
        self.features.index.size = self.candidates.size = self.history.size = self.groups.size = 0
        self.allowed.size = self.references.size = self.costs.size = self.offsets.size = self.namespaces.size = 0
        self.unlabelled = False

    @inline
    def knows_best(self) -> bool:
        return len(self.references) > 0 or len(self.costs) > 0

    @inline
    def lacks_reference(self) -> bool:
        return not (self.knows_best() or self.unlabelled)

    @inline
    def offers(self, action: int, actions: int) -> bool:
        """Whether an action can be taken, of a learner that has so many."""
        offers_all = not len(self.candidates) and not len(self.allowed)
        found = offers_all and 1 <= action <= actions
        for candidate in self.candidates:
            found |= candidate.action == action
        for allowed in self.allowed:
            found |= allowed == action
        return found

    @inline
    def signature(self, slot: int, by_reference: bool) -> int:
        """A hash of everything that the answer depends on, so that equal questions can share one."""
        state = mix(slot << 32, self.token + 1)
        for action in self.history:
            state = mix(state, action)
        extras = len(self.features) + len(self.candidates) + len(self.allowed) + len(self.offsets) + len(self.groups)
        if extras > 0 or by_reference or len(self.namespaces) > 0:
            state = mix(mix(state, len(self.history)), len(self.features))
            for i in range(len(self.features)):
                state = mix(mix(state, self.features.index[i]), float_bits(self.features.value[i]))
            for namespace in self.namespaces:
                state = mix(mix(state, namespace.key), namespace.first)
            for candidate in self.candidates:
                state = mix(mix(mix(state, candidate.action), candidate.token), candidate.first)
            state = _mix_values(_mix_actions(_mix_actions(state, self.allowed), self.groups), self.offsets)
            if by_reference:
                state = _mix_values(_mix_actions(state, self.references), self.costs)
        return state
