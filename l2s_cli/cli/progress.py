"""VW's progress table and summary, on stderr."""

import copy
import math

from l2s_cli.cli.options import ReportOptions
from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.printing import printable
from l2s_cli.reductions.answers import Kind
from l2s_cli.runtime.callbacks import Callback, Job, Say
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.tally import Tally, count

_FLAT_HEADER = """\
average  since         example        example        current        current  current
loss     last          counter         weight          label        predict features"""
_SEARCH_HEADER = """\
average    since      instance            current true      current predicted   cur   cur   predic    cache  examples
loss       last        counter           output prefix          output prefix  pass   pol     made     hits    gener  beta"""  # noqa: E501


def _loss(value: float | None) -> str:
    return "n.a." if value is None else f"{value:.6f}"


def _abbreviated(number: int) -> str:
    return str(number) if number < 10**5 else f"{number // 10**3}k" if number < 10**8 else f"{number // 10**6}m"


def _prefix(text: str) -> str:
    return f"[{text if len(text) <= 20 else text[:18] + '..':<20}]"


class Progress(Callback):
    """From the second pass on, with a holdout, the losses shown are the holdout's and rows end in `h`."""

    def __init__(self, model: Model, say: Say) -> None:
        self.say = say
        step = ReportOptions(model.settings).progress
        self.adds = step.isdecimal()
        try:
            self.step = max(float(step), 1) if self.adds else float(step) + (float(step) <= 1)
        except ValueError:
            self.step = math.nan
        if not (self.adds or 1 < self.step < math.inf):
            raise OptionError(f"-P takes a positive number, not '{step}'")

    def start(self, job: Job) -> None:
        self.passes, self.training = job.passes, job.training
        self.learner, self.answers = job.stage.learner, job.stage.answers
        self.due = self.step if self.adds else 1.0
        self.seen, self.held_out = Tally(), Tally()
        self._shown = (Tally(), Tally())
        self._started = False

    def restart(self, job: Job) -> None:
        self.start(job)

    def after_batch(self, batch: Batch) -> None:
        position, others = -1, self.held_out if self.training else self.seen
        while (position := count(batch, position + 1, self.seen, others, self.due)) >= 0:
            self._row(batch, position)
            self.due = self.seen.weight + self.step if self.adds else self.due * self.step

    def _row(self, batch: Batch, position: int) -> None:
        learner, seen, visit = self.learner, self.seen, batch[position]
        if not self._started:
            self.say(_SEARCH_HEADER if learner.mixing() else _FLAT_HEADER)
            self._started = True
        by_holdout = self.passes.done > 0 and self.held_out.labelled_weight > 0
        tally = self.held_out if by_holdout else seen
        average, recent = _loss(tally.average_since()), _loss(tally.average_since(self._shown[by_holdout]))
        label, prediction = map(printable, self.answers.describe(batch, visit))
        if mixing := learner.mixing():
            policy, beta = mixing
            work = " ".join(f"{_abbreviated(number):>8}" for number in (seen.decisions, seen.memo_hits, seen.problems))
            row = f"{average:<10} {recent:<10} {seen.examples:>8}  {_prefix(label)} {_prefix(prediction)}"
            row += f" {self.passes.done:>5} {policy:>5} {work}  {beta:.6f}"
        else:
            row = f"{average:<8} {recent:<8} {seen.examples:>12} {seen.weight:>14.1f}"
            row += f" {label:>14} {prediction:>14} {visit.features:>8}"
        self.say(f"{row} h" if by_holdout else row)
        self._shown = (copy.copy(seen), copy.copy(self.held_out))

    def finish(self, job: Job) -> None:
        seen, passes = job.passes.trained if job.is_distributed else self.seen, job.passes
        lines = ["", "finished run"]
        if passes.done > 1:
            lines += [
                f"number of examples per pass = {seen.examples // passes.done}",
                f"passes used = {passes.done}",
            ]
        else:
            lines.append(f"number of examples = {seen.examples}")
        lines.append(f"weighted example sum = {seen.weight:.6f}")
        lines.append(f"weighted label sum = {seen.label_sum if self.answers.kind is Kind.VALUE else 0:.6f}")
        by_holdout = passes.best_loss < math.inf and not passes.has_dev
        average = f"{_loss(passes.best_loss)} h" if by_holdout else _loss(seen.average_since())
        lines.append(f"average loss = {average}")
        lines += [f"{name} = {value}" for name, value in self.learner.summary().items()]
        if seen.unlabelled_lines:
            lines.append(f"tokens without a label = {seen.unlabelled_lines // max(passes.done, 1)}")
        self.say("\n".join([*lines, f"total feature number = {seen.features}"]))
