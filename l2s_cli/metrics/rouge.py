"""ROUGE-N recall (Lin, 2004): the share of a reference's n-grams that a summary holds, each as often at most."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from l2s_cli.errors import OptionError

_TERM = re.compile(r"[a-z0-9]+")
_LONGEST_UNSTEMMED = 3


@functools.cache
def _stemmer() -> Callable[[str], str]:
    try:
        from nltk.stem.porter import PorterStemmer
    except ImportError:
        raise OptionError("ROUGE needs nltk for its stemmer: pip install 'l2s-cli[rouge]'") from None

    return functools.lru_cache(1 << 18)(PorterStemmer().stem)


def rouge_terms(text: str) -> list[str]:
    """What ROUGE compares, as in the `rouge-score` package: runs of ASCII letters and digits, stemmed."""
    terms = _TERM.findall(unicodedata.normalize("NFC", text).lower())
    return [_stemmer()(term) if len(term) > _LONGEST_UNSTEMMED else term for term in terms]


def _grams(sequence: Sequence[object], size: int) -> Counter[tuple[object, ...]]:
    return Counter(zip(*(sequence[skip:] for skip in range(size))))


def rouge_recall(summary: Sequence[object], references: Sequence[Sequence[object]], size: int) -> float:
    """The mean over the references, for n-grams of this size."""
    found, wanted = _grams(summary, size), [_grams(reference, size) for reference in references]
    return sum((found & grams).total() / max(grams.total(), 1) for grams in wanted) / len(wanted)
