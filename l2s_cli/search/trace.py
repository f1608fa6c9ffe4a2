"""One example, decision by decision: what the task said, what the policy made of it, and what each action cost."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from l2s_cli.features.batch import Visit
from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.features.hashing import MASK
from l2s_cli.formats.template_names import features_of_lines
from l2s_cli.search.interface import Search
from l2s_cli.search.question import NO_TOKEN
from l2s_cli.search.run import DECODE, ROLL_IN, Run
from l2s_cli.search.sentence import Token
from l2s_cli.search.task import Task

_MOST_ACTIONS = 8  # Shown for one decision.


@dataclass
class _Decision:
    features: list[str] = field(default_factory=list)
    token: int = NO_TOKEN
    learner: int = 0
    choices: Any = None  # A copy of its problem's, with the task's own costs and the policy's estimates.
    action: int = 0


def _spelled(part: Any) -> str:
    """A feature's name, or a part of one. A hash is shown by its last digits."""
    if isinstance(part, tuple):
        return f"({', '.join(map(_spelled, part))})"
    if isinstance(part, str):
        return repr(part)
    return str(part) if abs(part) <= MASK else f"#{part & 0xFFFF:04x}"


class _Recorder:
    """Stands in for `search` in one run of an interpreted decoder, and notes what the decoder tells it."""

    def __init__(self, search: Search, decisions: list[_Decision]) -> None:
        self._search, self._decisions, self._next = search, decisions, _Decision()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._search, name)

    def feature(self, *name: object) -> None:
        self._next.features.append(_spelled(name))
        self._search.feature(*name)

    def real_feature(self, value: float, *name: object) -> None:
        self._next.features.append(f"{_spelled(name)}:{value:g}")
        self._search.real_feature(value, *name)

    def namespace(self, name: str) -> None:
        self._next.features.append(f"|{name}")
        self._search.namespace(name)

    def token_features(self, token: Token, role: Any, namespace: str = "") -> None:
        self._next.features.append(f"(those of token {token.index}, as {role!r})")
        self._search.token_features(token, role, namespace)

    def candidate(self, action: int, token: Token | None = None) -> None:
        self._next.features.append(f"\n    candidate {action}{'' if token is None else f', token {token.index}'}:")
        self._search.candidate(action, token)

    def predict(self, *arguments: Any, **keywords: Any) -> int:
        decision, run = self._next, self._search.run
        if isinstance(row := arguments[0] if arguments else keywords.get("token"), np.ndarray):
            decision.features += [f"('column', {column}):{row[column]:g}" for column in np.flatnonzero(row)]
        decision.action = self._search.predict(*arguments, **keywords)
        step, problem = run.trajectory.path[run.time - 1], run.trajectory.problems[len(run.trajectory.problems) - 1]
        decision.token, decision.learner = step.token, step.learner
        decision.choices = run.policy.problems.choices.array()[problem.first_choice : problem.stop_choice].copy()
        self._decisions.append(decision)
        self._next = _Decision()
        return decision.action


class Trace:
    """Follows the roll-in of an example, or its prediction if it has no labels."""

    def __init__(self, task: Task, run: Run, visit: Visit) -> None:
        self.task, self.run, self.visit = task, run, visit
        self.decisions: list[_Decision] = []

    def watching(self, decoder: Callable[..., Any]) -> Callable[..., Any]:
        def watched(search: Search, *arguments: Any) -> None:
            if self.run.plan.mode in (ROLL_IN, DECODE):
                self.decisions.clear()
                decoder(_Recorder(search, self.decisions), *arguments)
            else:
                decoder(search, *arguments)

        return watched

    def _action_name(self, action: int) -> str:
        labels = self.task.action_names or (self.task.labels if self.task.acts_by_labels else None)
        names = labels.names() if labels else []
        return names[action - 1] if 1 <= action <= len(names) else str(action)

    def _rollout_costs(self, time: int) -> list[float] | None:
        trajectory = self.run.trajectory
        if not (self.visit.labelled and trajectory.decisions[time].rolls_out):
            return None
        first, stop = trajectory.problems[time].first_choice, trajectory.problems[time].stop_choice
        return list(self.run.policy.problems.choices.array()["cost"][first:stop].tolist())

    def _table(self, decision: _Decision, rollout_costs: list[float] | None) -> Iterator[str]:
        """The chosen action, the references, the cheapest, and as many of the best-scoring as there is room for."""
        actions, stated, estimates = (decision.choices[name].tolist() for name in ("action", "cost", "estimate"))
        costs = rollout_costs or stated
        has_reference, has_costs = min(stated) < UNKNOWN_COST / 2, min(costs) < UNKNOWN_COST / 2
        least_stated, least = min(stated), min(costs)

        def interest(at: int) -> tuple[bool, bool, bool, float]:
            return actions[at] != decision.action, stated[at] > least_stated, costs[at] > least, estimates[at]

        shown = sorted(sorted(range(len(actions)), key=interest)[:_MOST_ACTIONS], key=estimates.__getitem__)
        names = {at: self._action_name(actions[at]) for at in shown}
        width = max(map(len, ["action", *names.values()]))
        heading = "roll-out cost" if rollout_costs else "cost" if has_costs else ""
        yield f"  {'action':{width}} {'score':>9} {heading:>13}"
        for at in shown:
            notes = {
                "chosen": actions[at] == decision.action,
                "reference": has_reference and stated[at] == least_stated,
            }
            cost = f"{costs[at]:.4g}" if has_costs else ""
            noted = ", ".join(note for note, holds in notes.items() if holds)
            yield f"  {names[at]:{width}} {0.0 - estimates[at]:9.3f} {cost:>13}  {noted}"
        if len(actions) > len(shown):
            yield f"  and {len(actions) - len(shown)} more actions"

    def lines(self) -> Iterator[str]:
        visit, learners = self.visit, self.task.actions()
        names = list(learners) if isinstance(learners, Mapping) else range(len(learners))
        yield f"{visit.block.source}:{visit.first_line().number}"
        templates = features_of_lines(self.task.format, visit.block)
        for time, decision in enumerate(self.decisions):
            yield ""
            yield f"decision {time}, by learner {names[decision.learner]}" if len(names) > 1 else f"decision {time}"
            if decision.token != NO_TOKEN:
                token = self.run.policy.sentence[decision.token]
                line = token.line()
                yield f"  token {decision.token}: {visit.block.text_of(line.start, line.stop).strip() or token.text}"
                yield from templates(visit.example().first + decision.token)
            if decision.features:
                yield from " ".join(["  features:", *decision.features]).split("\n")
            yield from self._table(decision, self._rollout_costs(time))
        if visit.labelled:
            yield ""
            yield f"loss of the prediction = {visit.loss:g}"
