"""The options of the chain models."""

from l2s_cli.options import Need, Option, Saved, Section


def _of_crf(help: str, high: float) -> Option[float]:
    """On columns, `runtime/defaults.py` chooses its value."""
    return Option(0.0, help, low=0, high=high, saved=Saved.DEFAULT, needs=Need.TRAINING)


class ChainOptions(Section):
    title = "Chain models"
    structured = Option[str | None](
        None,
        "Train a global model in place of search, for the task sequence or sequencespan.",
        choices=("perceptron", "crf", "svm"),
        saved=Saved.FIXED,
    )
    crf_margin = _of_crf("Train the CRF to prefer each right label by this much.", high=50)
    crf_miss_cost = _of_crf("A further margin against leaving a token out of its span, which raises recall.", high=50)
    crf_dropout = _of_crf("Hide this share of the features from each step of the CRF's training.", high=0.9)
    svm_c = Option(
        0.03,
        "The weight of the SVM's loss against its regularisation.",
        low=1e-9,
        high=1e9,
        saved=Saved.DEFAULT,
        needs=Need.TRAINING,
    )
    svm_kbest = Option(
        20,
        "Under --search_span_loss f1, seek the SVM's rival among this many paths.",
        low=2,
        high=10_000,
        needs=Need.TRAINING,
    )
    svm_threads = Option(
        0,
        "Run the SVM's inference on this many other threads (DEMI-DCD). Runs then differ.",
        low=0,
        high=1024,
        needs=Need.TRAINING,
    )
