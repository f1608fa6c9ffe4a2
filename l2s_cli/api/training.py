"""One run of training, wired as the command's job wires it."""

from l2s_cli.api.inputs import Input
from l2s_cli.api.interruptible import run_interruptibly
from l2s_cli.api.session import Session
from l2s_cli.errors import OptionError
from l2s_cli.formats.format import stop_at
from l2s_cli.runtime.distributed import DistributedOptions
from l2s_cli.runtime.distributed.driver import Driver
from l2s_cli.runtime.passes import PassOptions


class Training:
    """Making it starts the session's model, and refuses any option that has no effect on it."""

    def __init__(self, session: Session, given: Input) -> None:
        model, self.passes = session.model, session.passes(training=True)
        self.data = session.dataset(given, rereads=self.passes.count > 1 or model.wants_survey)
        if model.wants_survey and any(source.size() is None for source in self.data.sources):
            raise OptionError("training from a pipe needs the number of classes, or their names in named_labels")
        self._skips = session.on_error is not stop_at
        self._driver = Driver(self.passes, self.data.sources) if DistributedOptions(model.settings).wanted else None
        self.data.on_error = self.passes.on_error
        model.start(True, self.data)
        model.check_options(True, [PassOptions, DistributedOptions])

    def run(self) -> None:
        if self._driver is None:
            run_interruptibly(self.passes, self.data)
            return
        with self._driver.leading(self._skips):
            self.passes.run(self.data)
