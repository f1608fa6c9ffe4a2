"""A check of a task's oracle against brute force. It needs no learning, so it suits a task's own tests."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from l2s_cli.errors import TaskError
from l2s_cli.features.block import MISSING
from l2s_cli.features.hashing import key, uniform
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source
from l2s_cli.native import Struct
from l2s_cli.native.primitives import holding, members, size_of
from l2s_cli.options import Settings
from l2s_cli.search.arguments import parameters_of, values_of
from l2s_cli.search.plain_answers import sentences
from l2s_cli.search.sentence import Sentence
from l2s_cli.search.state import Memory
from l2s_cli.search.task import Actions, Task


class _Decision(Exception):
    """Ends a run at the first decision that its path does not answer."""

    def __init__(self, actions: list[int], references: list[int], costs: list[float]) -> None:
        self.actions, self.references, self.costs = actions, references, costs


class _Replay:
    """Stands in for `search` during one run of a decoder, and answers it with the actions of a path."""

    needs_features = needs_reference = learning = scored = first_run = True

    def __init__(self, path: tuple[int, ...], counts: Actions, memory: Memory) -> None:
        self.memory = memory.set(used=0)
        self.path, self.time, self.total_loss = path, 0, 0.0
        self.outputs: list[int] = []
        self.candidates: list[int] = []
        self.counts: dict[Any, int] = dict(enumerate(counts.values() if isinstance(counts, Mapping) else counts))
        if isinstance(counts, Mapping):
            self.counts.update(counts)

    def predict(
        self,
        token: Any = None,
        reference: Any = None,
        allowed: Any = None,
        costs: Any = None,
        condition: Any = None,
        offsets: Any = None,
        learner: Any = 0,
        groups: Any = None,
    ) -> int:
        actions = self.candidates or list(map(int, members(allowed))) or list(range(1, self.actions(learner) + 1))
        if self.time == len(self.path):
            references = [int(action) for action in members(reference) if action != MISSING]
            raise _Decision(actions, references, list(map(float, members(costs))))
        self.time, self.candidates = self.time + 1, []
        return self.path[self.time - 1]

    def candidate(self, action: int, token: Any = None) -> None:
        self.candidates.append(int(action))

    def loss(self, amount: float) -> None:
        self.total_loss += amount

    def output(self, value: int) -> None:
        self.outputs.append(int(value))

    def feature(self, *_: Any, **__: Any) -> None:
        pass

    def score(self, action: int) -> float:
        return 0.0

    def actions(self, learner: Any = 0) -> int:
        return self.counts[learner]

    def action_at(self, time: int) -> int:
        return self.path[time] if time >= 0 else 0

    def random(self, *name: object) -> float:
        return uniform(key(name))

    def steps(self, limit: int = 1 << 62) -> range:
        return range(limit)

    def array(self, size: int, fill: Any = 0) -> Any:
        return np.full(size, fill)

    def table(self, rows: int, columns: int, fill: Any = 0) -> Any:
        return np.full((rows, columns), fill)

    def state(self, kind: type[Struct]) -> Any:
        return self.records(kind, 1)[0]

    def records(self, kind: type[Struct], size: int) -> Any:
        return holding(self.memory.records(size, size_of(kind), False), kind)

    real_feature = token_features = namespace = feature
    scratch, scratch_table, scratch_records = array, table, records


class _BruteForce(NamedTuple):
    task: Task
    arguments: list[Any]  # The decoder's, after `search`.
    memory: Memory
    sentence: Sentence
    runs: Iterator[int]  # As many as are still allowed.
    checked: list[tuple[int, ...]]

    def least_loss(self, path: tuple[int, ...]) -> float:
        """The least loss of any structure that begins with a path. It checks each decision on the way."""
        if next(self.runs, None) is None:
            raise TaskError(f"{self._place()}: the example has too many structures to try them all; give a shorter one")
        search = _Replay(path, self.task.actions(), self.memory)
        try:
            type(self.task).decoder(search, *self.arguments)
        except _Decision as reached:
            decision = reached
        else:
            final_loss = self.task.final_loss
            return search.total_loss + (float(final_loss(self.sentence, search.outputs)) if final_loss else 0.0)
        losses = [self.least_loss((*path, action)) for action in decision.actions]
        self._check(path, decision, [loss - min(losses) for loss in losses])
        return min(losses)

    def _check(self, path: tuple[int, ...], decision: _Decision, regrets: list[float]) -> None:
        if decision.costs:
            stated = [cost - min(decision.costs) for cost in decision.costs]
            is_right = len(stated) == len(regrets) and np.allclose(stated, regrets, atol=1e-6)
            claim = f"the stated costs are {decision.costs}"
        elif decision.references:
            by_action = dict(zip(decision.actions, regrets))
            is_right = all(by_action.get(action, math.inf) < 1e-6 for action in decision.references)
            claim = f"the references are {decision.references}"
        else:
            return
        if not is_right:
            truth = f"the actions {decision.actions} really cost {[round(regret, 6) for regret in regrets]}"
            raise TaskError(f"{self._place()}: after the actions {list(path)}, {claim}, but {truth}")
        self.checked.append(path)

    def _place(self) -> str:
        return f"line {self.sentence[0].line().number}"


def check_oracle(task: type[Task], text: str, most_runs: int = 100_000, **options: Any) -> int:
    """Try every sequence of actions on each example of a short text, and return how many decisions were checked.

    An action's true cost is the least loss that can be reached after it, less the best action's. In every state,
    stated `costs` must equal those up to a constant, and otherwise each `reference` must cost nothing. `TaskError`
    names a state in which they do not. `most_runs` bounds the runs of the decoder on one example.
    """
    settings = Settings(options).with_defaults(task.defaults)
    settings = settings.with_defaults(task.defaults_for(settings))
    made = task(settings, Labels.from_options(settings, {**settings.defaults, **options}.get("search", 0)))
    if made.wants_survey:
        made.survey(made.format.read(Source("text", content=text.encode())))
    made.labels.collecting = False
    made.start(training=True)
    data, checked = made.make_data(), list[tuple[int, ...]]()
    for sentence in sentences(made.format.read(Source("text", content=text.encode())), made.labels):
        runs = iter(range(most_runs))
        arguments = [] if made.format.holds_objects else [sentence]
        if made.format.holds_objects or made.prepare:
            arguments += values_of(made, sentence, parameters_of(made, data is not None))
        _BruteForce(
            made, arguments if data is None else [*arguments, data], Memory(), sentence, runs, checked
        ).least_loss(())
    return len(checked)
