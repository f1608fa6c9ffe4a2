"""Hard debiasing of word vectors (Bolukbasi et al., 2016).

Vectors have length 1, and g is the first principal component of the defining pairs, each centred on its mean.

    neutralise  v ← v − (v·g)g, scaled to length 1
    equalise    with μ a pair's mean and ν = μ − (μ·g)g, the two become ν ± √(1 − ‖ν‖²)·g, in their order along g
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Pairs = Sequence[tuple[int, int]]
_NO_LENGTH = 1e-6  # Rounding alone leaves this much of a unit vector.


def unit(rows: Rows, least: float = 0.0) -> Rows:
    """Rows no longer than `least` have no direction, and become 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))[:, None]
    return np.asarray(rows / np.where(lengths > least, lengths, np.inf).astype(np.float32))


def direction(rows: Rows, pairs: Pairs) -> Rows:
    """It points to the pairs' first words, and is 0 if no pair's words differ."""
    differences = np.array([rows[first] - rows[second] for first, second in pairs])
    _, strengths, components = np.linalg.svd(differences, full_matrices=False)
    sign = (1 if differences.sum(axis=0) @ components[0] >= 0 else -1) * int(strengths[0] > _NO_LENGTH)
    return np.asarray(sign * components[0])


def debiased(rows: Rows, along: Rows, specific: NDArray[np.bool_], pairs: Pairs) -> Rows:
    """Neutralise the rows that are neither `specific` nor paired, and equalise the pairs, in turn."""
    kept = specific.copy()
    kept[[row for pair in pairs for row in pair]] = True
    result = unit(rows - np.outer(rows @ along * ~kept, along), _NO_LENGTH)
    for first, second in pairs:
        mean = (result[first] + result[second]) / 2
        common = mean - (mean @ along) * along
        apart = np.sqrt(max(1 - common @ common, 0)) * (1 if (result[first] - result[second]) @ along >= 0 else -1)
        result[first], result[second] = common + apart * along, common - apart * along
    return result
