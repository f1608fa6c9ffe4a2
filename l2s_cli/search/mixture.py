"""Who makes a run's decisions: the reference, the policy being learned, or the earlier policies that SEARN keeps."""

from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.search.policy import CURRENT


class Mixture(Struct):
    """The reference decides with some probability, and otherwise a member of the policy, drawn by its share."""

    reference: float  # That probability.
    first_reference: float  # What it was before any training.
    decay: float  # α: each decision learned from multiplies it by 1 − α.
    per_state: bool  # Draw between the reference and the policy at each decision, not once a run.
    perturbation: float  # The chance that the reference acts at random.
    shares: Vector[float]  # Cumulative, for members 1, 2…. Empty when the policy has no member but the current one.

    @inline
    def set_age(self, decisions_learned: int) -> None:
        if self.decay:
            self.reference = self.first_reference * (1 - self.decay) ** float(decisions_learned)

    @inline
    def picks_reference(self, seed: int, time: int) -> bool:
        if self.reference <= 0 or self.reference >= 1:
            return self.reference >= 1
        return uniform(mix(seed, time if self.per_state else -1)) < self.reference

    @inline
    def is_reference(self, seed: int) -> bool:
        """Whether the reference makes every decision of the run that has this seed."""
        return self.reference >= 1 or (not self.per_state and self.picks_reference(seed, 0))

    @kernel
    def member(self, seed: int, time: int) -> int:
        draw = uniform(mix(~seed, time))
        for place in range(len(self.shares)):
            if draw < self.shares[place]:
                return place + 1
        return CURRENT
