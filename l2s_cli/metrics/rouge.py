"""ROUGE-N recall (Lin, 2004): the share of a reference's n-grams that a summary holds, each as often at most."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence

_TERM = re.compile(r"[a-z0-9]+")
_LONGEST_UNSTEMMED = 3


@functools.cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return functools.lru_cache(1 << 18)(PorterStemmer().stem)


def terms(text: str) -> list[str]:
    """What ROUGE compares, as in the `rouge-score` package: runs of ASCII letters and digits, stemmed."""
    return [_stemmer()(term) if len(term) > _LONGEST_UNSTEMMED else term for term in _TERM.findall(text.lower())]


def _grams(sequence: Sequence[object], size: int) -> Counter[tuple[object, ...]]:
    return Counter(zip(*(sequence[skip:] for skip in range(size))))


def recall(summary: Sequence[object], references: Sequence[Sequence[object]], size: int) -> float:
    """The mean over the references, for n-grams of this size."""
    found, wanted = _grams(summary, size), [_grams(reference, size) for reference in references]
    return sum((found & grams).total() / max(grams.total(), 1) for grams in wanted) / len(wanted)
