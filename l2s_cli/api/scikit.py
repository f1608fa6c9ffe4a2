"""What needs scikit-learn's own classes. Only a program that has imported scikit-learn imports this."""

from sklearn import exceptions
from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

from l2s_cli.api import errors


class NotFittedError(errors.NotFittedError, exceptions.NotFittedError):  # type: ignore[misc]
    """The estimator has no model yet."""


def tags(learner: str) -> Tags:
    """Splitters stratify a classifier's labels, which sequences and costs cannot be, so only `oaa` is one."""
    kind = {"oaa": "classifier", "regression": "regressor"}.get(learner)
    return Tags(
        estimator_type=kind,
        target_tags=TargetTags(required=False),  # Lines and files hold their own labels.
        classifier_tags=ClassifierTags() if kind == "classifier" else None,
        regressor_tags=RegressorTags() if kind == "regressor" else None,
        input_tags=InputTags(dict=True, string=True, sparse=True),
    )
