"""The options of the chain models."""

from l2s_cli.options import Need, Option, Saved, Section


class ChainOptions(Section):
    title = "Chain models"
    structured = Option[str | None](
        None,
        "Train a global model in place of search, for the task sequence or sequencespan.",
        choices=("perceptron", "crf", "svm"),
        saved=Saved.FIXED,
    )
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
