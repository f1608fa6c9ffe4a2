"""The structured bandit, with the caller supplying the loss."""

from typing import Any

from l2s_cli.api.inputs import Example
from l2s_cli.api.session import Session
from l2s_cli.errors import OptionError


class Trial:
    """A structure that was chosen for an example, waiting for its loss. `answer` is as `predict` would give it."""

    def __init__(self, session: Session, example: Example) -> None:
        self.session, self._learner, self._ended = session, session.search("explore"), False
        with session.lock:
            self._batch = session.batch_of(session.writer.example(example), learns=True)
            self._draws = self._learner.explore(self._batch)
            self.answer: Any = session.answers.of(self._batch, self._batch.visits[0])

    def end(self, loss: float) -> None:
        with self.session.lock:
            if self._ended:
                raise OptionError("this trial has had its loss already")
            self._learner.reinforce(self._batch, self._draws, [loss])
            self._ended = True
