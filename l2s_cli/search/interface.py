"""`search`, the first argument of a decoder: all that a task can ask of the engine.

These methods compile into the task, or run in the interpreter with it. See docs/task-interface.md.
"""

import math
from typing import Any

from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from l2s_cli.features.block import MISSING
from l2s_cli.features.hashing import MASK, key, key_of_parts, mix, uniform
from l2s_cli.formats.numbers import LARGEST
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.native.packing import array_or_struct
from l2s_cli.native.primitives import code_point, fold, holding, members, size_of
from l2s_cli.search.checkpoints import NO_CHECKPOINT, restore_state, save_state
from l2s_cli.search.decide import NO_ACTION, decide
from l2s_cli.search.question import NO_TOKEN
from l2s_cli.search.run import NEVER, Restart, Run
from l2s_cli.search.sentence import Token
from l2s_cli.search.state import Records, T

_ALL = -1
_LAST_ASCII = 127


@inline
def _index(token: Token | None) -> int:
    return NO_TOKEN if token is None else token.index


@inline
def _number_itself(_: int, number: int) -> int:
    return number


@inline
def _inverted_key(_: int, name: str) -> int:
    """A negative number that stands for a name."""
    return ~key(name)


@inline
def whole(value: Any) -> int:
    if int(value) != value:
        raise ValueError("an output must be a whole number")
    return int(value)


@inline
def _as_table(flat: NDArray[Any], rows: int, columns: int) -> NDArray[Any]:
    if rows < 0 or columns < 0:
        raise ValueError("an array's size cannot be negative")
    return as_strided(flat, (rows, columns), (columns * flat.itemsize, flat.itemsize))


class Steps(Struct):
    """The task's main loop. At the top of each turn the engine may save the run, or put a saved one back."""

    run: Run
    limit: int

    @inline
    def __getitem__(self, step: int) -> int:
        return step

    @inline
    def following(self, position: int) -> int:
        run = self.run
        run.step = position + 1
        if position < 0 and run.plan.resume != NO_CHECKPOINT:
            _resume(run)
        elif run.plan.saves_checkpoints and run.step < self.limit:
            _save(run)
        return run.step if run.step < self.limit else -1


@kernel
def _resume(run: Run) -> None:
    restore_state(run.checkpoints, run.plan.resume)
    saved, run.checkpoint = run.checkpoints.saved[run.plan.resume], run.plan.resume
    run.step, run.time, run.loss, run.losses = saved.step, saved.time, saved.loss, saved.losses


@kernel
def _save(run: Run) -> None:
    if run.checkpoints.has_room():
        run.checkpoint = save_state(run.checkpoints)
        saved = run.checkpoints.saved[run.checkpoint]
        saved.step, saved.time, saved.loss, saved.losses = run.step, run.time, run.loss, run.losses


class Search(Struct):
    run: Run
    loop: Steps
    learner_names: Vector[int]  # Their keys, if the task names its learners.

    def __init__(self, run: Run) -> None:
        super().__init__(run=run, loop=Steps(run=run))

    @inline
    def _learner_number(self, learner: int | str) -> int:
        number = fold((learner,), 0, _number_itself, _inverted_key)
        return number if number >= 0 else self._named_learner(~number)

    @kernel
    def _named_learner(self, name: int) -> int:
        for number in range(len(self.learner_names)):
            if self.learner_names[number] == name:
                return number
        raise ValueError("the task has no such learner; declare it with `actions`")

    @inline
    def predict(
        self,
        token: Token | NDArray[Any] | None = None,
        reference: Any = None,
        allowed: Any = None,
        costs: Any = None,
        condition: Any = None,
        offsets: Any = None,
        learner: int | str | None = None,
        groups: Any = None,
    ) -> int:
        """Choose an action, from the features of a token or a row of numbers, and those given since the last decision.

        `reference` is the best action, or several; `allowed` limits the actions, which are otherwise 1 to K;
        `costs`, `offsets` and `groups` have a number for each allowed action or candidate; `condition` lists the
        earlier decisions, by their `time`, whose actions become features. Choices of one group are ways to one
        outcome: the best of them scores log Σ exp of all their scores.
        """
        row, given = array_or_struct(token)
        run, index = self.run, _index(given)
        number = 0 if learner is None else self._learner_number(learner)
        if run.time < run.plan.replayed:
            return run.replay(index, number)
        self._add_row(row)
        if allowed is not None:
            self._list(run.question.allowed, allowed)
            if not len(run.question.allowed):
                raise ValueError("no action is allowed")
        if offsets is not None:
            self._list(run.question.offsets, offsets)
        if groups is not None:
            self._list(run.question.groups, groups)
        if costs is not None and run.plan.wants_references:
            self._list(run.question.costs, costs)
        if condition is not None:
            for time in members(condition):
                run.question.history.push(self.action_at(time))
        last = NO_ACTION
        for action in members(reference):
            if last != NO_ACTION and last != MISSING and run.plan.wants_references:
                run.question.references.push(last)
            last = action
        return decide(run, index, number, last, run.setup.history_length if condition is None else 0)

    @inline
    def _list(self, vector: Vector[Any], given: Any) -> None:
        """Fill an empty vector."""
        for member in members(given):
            vector.push(member)

    @inline
    def _add_row(self, row: NDArray[Any] | None) -> None:
        if row is not None:
            if len(self.run.question.candidates):
                raise ValueError("a row cannot describe a decision that has candidates; use search.real_feature")
            for column in range(len(row)):
                if row[column] != 0:
                    self.real_feature(1.0 * row[column], "column", column)

    @inline
    def loss(self, amount: float) -> None:
        """Add to the loss of the structure: step by step, or all at the end."""
        run = self.run
        run.loss += amount
        run.losses += 1
        if run.losses >= run.plan.horizon:
            run.halt()

    @inline
    def output(self, value: int) -> None:
        """Append a whole number to the answer."""
        run = self.run
        if run.plan.keeps_outputs:
            run.episode.batch.outputs.push(whole(value))

    @inline
    def feature(self, *name: object) -> None:
        """Give the next decision, or its latest candidate, a feature named by strings and whole numbers."""
        if self.needs_features:
            self.run.question.features.add(key_of_parts(name) & MASK, 1.0)

    @inline
    def real_feature(self, value: float, *name: object) -> None:
        """A feature with a value. One of 0 is no feature."""
        if self.needs_features and value != 0:
            if not abs(value) <= LARGEST:
                raise ValueError("a feature's value is not a finite number up to 1e18")
            self.run.question.features.add(key_of_parts(name) & MASK, value)

    @kernel
    def namespace(self, name: str) -> None:
        """Put the features that follow, up to the next decision, in a namespace. -q knows it by its first letter."""
        if not len(name) or code_point(name, 0) > _LAST_ASCII:
            raise ValueError("a namespace's name must start with an ASCII character")
        if self.needs_features:
            added = self.run.question.namespaces.add()
            added.letter, added.key, added.first = code_point(name, 0), key(name), len(self.run.question.features)

    @kernel
    def token_features(self, token: Token, role: Any, namespace: str = "") -> None:
        """Give the next decision another token's features, told apart by a role; or one namespace of them."""
        if self.needs_features:
            block, salt, letter = token.strings.block, key(role), code_point(namespace, 0) if len(namespace) else _ALL
            for at in range(token.line().first_span, token.line().stop_span):
                if letter == _ALL or block.spans[at].namespace == letter:
                    for i in range(block.spans[at].first, block.spans[at].stop):
                        self.run.question.features.add(mix(salt, block.index[i]) & MASK, block.value[i])

    @inline
    def candidate(self, action: int, token: Token | None = None) -> None:
        """Offer an action that is scored by features of its own: the token's, and those given next."""
        if self.needs_features:
            question = self.run.question
            candidate = question.candidates.add()
            candidate.action, candidate.token, candidate.first = action, _index(token), len(question.features)

    @kernel
    def score(self, action: int) -> float:
        """The score that an action had in the last decision, higher for better; −inf if it was not on offer."""
        run = self.run
        if not run.setup.reads_scores:  # Few tasks ask, so scores are kept only from the first time that one does.
            run.setup.reads_scores = True
            raise Restart
        if run.time == 0:
            raise IndexError("there is no score before the first decision")
        step = run.trajectory.path[run.time - 1]
        for at in range(step.first_score, step.stop_score):
            if run.trajectory.scores[at].action == action:
                return float(run.trajectory.scores[at].score)
        return -math.inf

    @inline
    def action_at(self, time: int) -> int:
        """The action of an earlier decision; 0 before the first."""
        if time >= self.run.time:
            raise IndexError("that decision has not been made yet")
        return self.run.earlier_action(time) if time >= 0 else 0

    @property
    @inline
    def time(self) -> int:
        """How many decisions have been made: the number that the next one will have."""
        return self.run.time

    @property
    @inline
    def needs_features(self) -> bool:
        """False while the next decision is only replayed, so that its features, candidates and limits go unused."""
        return self.run.time >= self.run.plan.replayed

    @property
    @inline
    def needs_reference(self) -> bool:
        """Whether the next decision's reference or costs will be used."""
        return self.run.plan.wants_references and self.needs_features

    @property
    @inline
    def learning(self) -> bool:
        """Whether the example is being trained on: the same in every run on it."""
        return self.run.episode.learning

    @property
    @inline
    def scored(self) -> bool:
        """Whether the answer will be judged, in training or evaluation, rather than only written."""
        return self.run.episode.scored

    @property
    @inline
    def first_run(self) -> bool:
        """Whether this is the decoder's first run on the example: the time to fill `scratch` arrays."""
        return self.run.episode.runs == 0

    @kernel
    def actions(self, learner: int | str = 0) -> int:
        """K, the number of a learner's actions."""
        return self.run.policy.actions(self._learner_number(learner))

    @kernel
    def array(self, size: int, fill: Any = 0) -> NDArray[Any]:
        """An array of state, of the type of `fill`, which the engine copies at the top of `steps`."""
        if self.run.looping:
            raise RuntimeError("search.array must come before search.steps")
        return self.run.checkpoints.state.array(size, fill, False)

    @kernel
    def scratch(self, size: int, fill: Any = 0) -> NDArray[Any]:
        """An array that is never copied, and keeps its contents from one run on the example to the next."""
        return self.run.episode.scratch.array(size, fill, not self.first_run)

    @inline
    def table(self, rows: int, columns: int, fill: Any = 0) -> NDArray[Any]:
        """An `array` of two dimensions."""
        return _as_table(self.array(rows * columns, fill), rows, columns)

    @inline
    def scratch_table(self, rows: int, columns: int, fill: Any = 0) -> NDArray[Any]:
        return _as_table(self.scratch(rows * columns, fill), rows, columns)

    @inline
    def state(self, kind: type[T]) -> T:
        """One record of state: a `Struct` of numbers, all zero at first. The engine saves it at the top of `steps`."""
        return self.records(kind, 1)[0]

    @inline
    def records(self, kind: type[T], size: int) -> Records[T]:
        """A table of such records. Saving a large one costs in proportion to the records that a turn has reached."""
        if self.run.looping:
            raise RuntimeError("search.state and search.records must come before search.steps")
        return holding(self.run.checkpoints.state.records(size, size_of(kind), False), kind)  # type: ignore[no-any-return]

    @inline
    def scratch_records(self, kind: type[T], size: int) -> Records[T]:
        """A table of records that is never saved, and keeps its contents from one run on the example to the next."""
        table = self.run.episode.scratch.records(size, size_of(kind), not self.first_run)
        return holding(table, kind)  # type: ignore[no-any-return]

    @inline
    def steps(self, limit: int = NEVER) -> Steps:
        """Count from 0 as the task's main loop. All that one turn leaves for the next must be in the engine's state."""
        if self.run.looping:
            raise RuntimeError("a task has one search.steps loop")
        self.run.looping, self.loop.limit = True, limit
        self.run.checkpoints.state.pager.pin()
        return self.loop

    @inline
    def random(self, *name: object) -> float:
        """A number in [0, 1) that depends on the seed, the example, the pass and the name: the same on replay."""
        return uniform(mix(self.run.episode.key, key_of_parts(name)))
