"""--search_confidence: how sure each decision was."""

from typing import TYPE_CHECKING

from l2s_cli.cli.output import Output
from l2s_cli.errors import OptionError
from l2s_cli.options import Option, Section

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


class Options(Section):
    title = "Search"
    search_confidence = Option[str | None](
        None, "Write a line for each example here, with each decision's confidence from 0 to 1.", metavar="FILE"
    )


def attach(job: "Job") -> None:
    if (path := Options(job.model.settings).search_confidence) is None:
        return
    from l2s_cli.search.learner import SearchLearner

    if not isinstance(job.model.learner, SearchLearner):
        raise OptionError("--search_confidence needs a search task, without --structured")
    output = Output(path, job.model.learner.write_confidences)
    job.writes["--search_confidence"], job.passes.keeps_scores = path, True
    job.outputs.append(output)
    job.passes.observers.append(output)
