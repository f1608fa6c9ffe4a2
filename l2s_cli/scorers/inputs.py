"""What a scorer is given to score."""

from l2s_cli.features.vectors import Features
from l2s_cli.native import Struct, Vector

# The features that make up one feature vector, as (first, stop) ranges of some `Inputs`.
Ranges = tuple[tuple[int, int], ...]


class Inputs(Struct):
    """Feature vectors laid end to end. Each thread has its own, so that all can share one scorer."""

    features: Features
    learning: bool  # Whether the scores will be learned from. If not, a rule that averages gives its mean weights.
    rows: Vector[int]  # Private to the scorer: where it found each feature's weights.

    def __init__(self, features: Features | None = None) -> None:
        super().__init__(features=Features() if features is None else features)
