"""Batches with answers of the test's choosing, so that scorers are checked without any learning."""

from l2s_cli.features.batch import Batch
from l2s_cli.formats import vw_labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Settings
from tests.support import source


def answered(labels, gold, predicted, kind=vw_labels.CLASS):
    """`gold` has the label area of each line of each example, and `predicted` each example's outputs."""
    labels.set(collecting=False, lenient=True)
    text = "".join("".join(f"{label} | w{at}\n" for at, label in enumerate(example)) + "\n" for example in gold)
    (block,) = VwText(Settings({}), kind, labels, multiline=True).read(source(text))
    batch = Batch.of(block)
    for visit, outputs in zip(batch.visits, predicted, strict=True):
        visit.set(labelled=True, first_output=len(batch.outputs), stop_output=len(batch.outputs) + len(outputs))
        for output in outputs:
            batch.outputs.push(output)
    return batch
