"""VW's progress table and summary, on stderr."""

import copy
import math
import sys
from collections.abc import Callable

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.options import Option, Section
from l2s_cli.reductions.regression import Regression
from l2s_cli.runtime.passes import Passes
from l2s_cli.runtime.tally import Tally, count

_FLAT_HEADER = """\
average  since         example        example        current        current  current
loss     last          counter         weight          label        predict features"""
_SEARCH_HEADER = """\
average    since      instance            current true      current predicted   cur   cur   predic    cache  examples
loss       last        counter           output prefix          output prefix  pass   pol     made     hits    gener  beta"""  # noqa: E501


class ReportOptions(Section):
    title = "Output"
    quiet = Option(False, "Print nothing on stderr but errors.")
    progress = Option(
        "2.0",
        "A row each time the examples grow by this: a whole number adds, a decimal multiplies.",
        short="-P",
        metavar="STEP",
    )


def _loss(value: float | None) -> str:
    return "n.a." if value is None else f"{value:.6f}"


def _abbreviated(number: int) -> str:
    return str(number) if number < 10**5 else f"{number // 10**3}k" if number < 10**8 else f"{number // 10**6}m"


def _prefix(text: str) -> str:
    return f"[{text if len(text) <= 20 else text[:18] + '..':<20}]"


class Progress:
    """From the second pass on, with a holdout, the losses shown are the holdout's and rows end in `h`."""

    def __init__(self, passes: Passes) -> None:
        self.passes, self.learner = passes, passes.model.learner
        step = ReportOptions(passes.model.settings).progress
        self.adds = step.isdecimal()
        try:
            self.step = max(float(step), 1) if self.adds else float(step) + (float(step) <= 1)
        except ValueError:
            self.step = math.nan
        if not (self.adds or 1 < self.step < math.inf):
            raise OptionError(f"-P takes a positive number, not '{step}'")
        self.due = self.step if self.adds else 1.0
        self.seen, self.held_out = Tally(), Tally()
        self._shown = (Tally(), Tally())
        self._started = False
        self.print: Callable[[str], None] = lambda line: print(line, file=sys.stderr)

    def __call__(self, batch: Batch) -> None:
        position, others = -1, self.held_out if self.passes.training else self.seen
        while (position := count(batch, position + 1, self.seen, others, self.due)) >= 0:
            self._row(batch, position)
            self.due = self.seen.weight + self.step if self.adds else self.due * self.step

    def _row(self, batch: Batch, position: int) -> None:
        learner, seen, visit = self.learner, self.seen, batch[position]
        if not self._started:
            self.print(_SEARCH_HEADER if learner.mixing() else _FLAT_HEADER)
            self._started = True
        by_holdout = self.passes.done > 0 and self.held_out.labelled_weight > 0
        tally = self.held_out if by_holdout else seen
        average, recent = _loss(tally.average_since()), _loss(tally.average_since(self._shown[by_holdout]))
        label, prediction = learner.describe(batch, visit)
        if mixing := learner.mixing():
            policy, beta = mixing
            work = " ".join(f"{_abbreviated(number):>8}" for number in (seen.decisions, seen.memo_hits, seen.problems))
            row = f"{average:<10} {recent:<10} {seen.examples:>8}  {_prefix(label)} {_prefix(prediction)}"
            row += f" {self.passes.done:>5} {policy:>5} {work}  {beta:.6f}"
        else:
            row = f"{average:<8} {recent:<8} {seen.examples:>12} {seen.weight:>14.1f}"
            row += f" {label:>14} {prediction:>14} {visit.features:>8}"
        self.print(row + " h" * by_holdout)
        self._shown = (copy.copy(seen), copy.copy(self.held_out))

    def summarise(self) -> None:
        seen, passes = self.seen, self.passes
        lines = ["", "finished run"]
        if passes.done > 1:
            lines += [
                f"number of examples per pass = {seen.examples // passes.done}",
                f"passes used = {passes.done}",
            ]
        else:
            lines.append(f"number of examples = {seen.examples}")
        lines.append(f"weighted example sum = {seen.weight:.6f}")
        lines.append(f"weighted label sum = {seen.label_sum * isinstance(self.learner, Regression):.6f}")
        by_holdout = passes.best_loss < math.inf and not passes.judge
        lines.append(
            f"average loss = {_loss(passes.best_loss if by_holdout else seen.average_since())}{' h' * by_holdout}"
        )
        lines += [f"{name} = {value}" for name, value in self.learner.summary().items()]
        if seen.unlabelled_lines:
            lines.append(f"tokens without a label = {seen.unlabelled_lines // passes.done}")
        self.print("\n".join([*lines, f"total feature number = {seen.features}"]))
