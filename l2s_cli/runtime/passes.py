"""The record of training's passes: the learning curve, early stopping, and the best model so far."""

import math

from l2s_cli.runtime.options import FileOptions, PassOptions
from l2s_cli.runtime.stage import Contents, Stage
from l2s_cli.runtime.tally import Tally


class Passes:
    """Each pass is judged by the dev data if there is any, and otherwise by the holdout if there is one."""

    def __init__(self, stage: Stage, count: int, validates: bool, has_dev: bool) -> None:
        """Unless it `validates`, nothing is held out and all `count` passes are made."""
        self.stage, self.count, self.has_dev = stage, count, has_dev
        self.holds_out = validates and not has_dev
        self.patience = PassOptions(stage.settings).early_terminate if validates else math.inf
        self.resumable = not FileOptions(stage.settings).predict_only_model
        self.done = 0
        self.trained = Tally()  # Of the examples that were trained on, in all passes.
        self.best_loss = math.inf
        self.best: Contents | None = None  # The stage after its best pass, unless that is the last.
        self._since_best = 0

    @property
    def finished(self) -> bool:
        return self.done >= self.count or self._since_best >= self.patience

    def end(self, trained: Tally) -> None:
        """End a pass that trained on these examples."""
        if not trained.labelled_weight:
            raise self.stage.nothing_to_learn(trained.examples > 0)
        self.stage.learner.end_pass()
        self.stage.passes += 1
        self.done += 1
        self.trained.merge(trained)

    def record(self, measures: dict[str, float | None], loss: float | None) -> None:
        """Add what was measured after a pass to the curve, and keep the model if `loss` is the lowest yet."""
        self.stage.curve.append({name: value for name, value in measures.items() if value is not None})
        if loss is not None and loss < self.best_loss:
            self.best_loss, self._since_best = loss, 0
            self.best = self.stage.contents(self.resumable) if self.done < self.count else None
        elif loss is not None:
            self._since_best += 1

    def result(self) -> Contents:
        """The stage after its best pass, or after the last where nothing judged them."""
        if self.best is None:
            return self.stage.contents(self.resumable)
        return self.best | {"curve": list(self.stage.curve), "notes": dict(self.stage.notes)}
