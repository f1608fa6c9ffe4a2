"""The options that all update rules share, and what a learner tells a scorer about its loss."""

from typing import NamedTuple

from l2s_cli.options import Option, Saved, Section


class ScorerOptions(Section):
    title = "Learning"
    bit_precision = Option[int | None](
        None,
        "Share 2^BITS weights among the features. 18 by default; under search, as many as the job needs.",
        kind=int,
        short="-b",
        metavar="BITS",
        low=1,
        high=32,
        saved=Saved.FIXED,
    )
    learning_rate = Option[float | None](
        None, "The step size. 0.5 for VW's default update.", kind=float, short="-l", low=0, saved=Saved.DEFAULT
    )
    l1 = Option(0.0, "L1 regularisation, which sets weak weights to zero.", low=0, saved=Saved.DEFAULT)
    l2 = Option(0.0, "L2 regularisation, which makes all weights smaller.", low=0, saved=Saved.DEFAULT)


class Use(NamedTuple):
    """How a learner will train its scorer."""

    # The step size that suits a loss whose slopes the learner accumulates. None if it fits `Targets` instead.
    rate: float | None = None
    flat: bool = False  # Whether it is one of VW's flat learners, with VW's 18 bits and VW's kind of penalty.
    combines: bool = False  # Whether it fits combinations of several classes' scores.
    selective: bool = False  # Whether it takes some steps without admitting new features.
    inclusion: float = 1.0  # The probability that admitting a new feature gives it weights.
    rounds: bool = False  # Whether a model for prediction may keep its weights in half precision.
    # Set by a dual method, which moves the weights itself and so has no update rule: its objective's C.
    dual_c: float | None = None
