"""`--save_per_pass`: a model after each pass."""

from typing import TYPE_CHECKING

from l2s_cli.cli.files import check_outputs
from l2s_cli.errors import OptionError
from l2s_cli.options import Need, Option, Section
from l2s_cli.runtime import model_file

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


class Options(Section):
    title = "Passes"
    save_per_pass = Option(
        False, "Also save the model after each pass, adding .1, .2, … to the name in -f.", needs=Need.TRAINING
    )


def attach(job: "Job") -> None:
    if not job.training or not Options(job.model.settings).save_per_pass:
        return
    if not job.files.final_regressor:
        raise OptionError("--save_per_pass needs a name for the models; give one with -f")

    def save() -> None:
        path = f"{job.files.final_regressor}.{job.passes.done}"
        check_outputs(job.reads, job.writes | {"--save_per_pass": path})
        model_file.write(path, job.model.contents(job.passes.resumable))

    job.passes.after_pass.append(save)
