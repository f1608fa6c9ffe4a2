"""A seeded shuffle."""

from l2s_cli.features.hashing import mix
from l2s_cli.native import Int32, Vector, entry


@entry
def shuffle(order: Vector[Int32], size: int, seed: int) -> None:
    """Make `order` a random permutation of 0 … size − 1 (Fisher and Yates)."""
    order.resize(size)
    for place in range(size):
        other = mix(mix(seed, place), 0) % (place + 1)
        order[place] = order[other]
        order[other] = place
