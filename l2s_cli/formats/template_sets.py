"""The built-in templates. They name no language's words. A model keeps a copy, so these may change."""

from collections.abc import Iterable, Sequence

# A template that starts with `label+` goes in the second namespace, which taggers cross with the last label.
PLAIN_NAMESPACE, CROSSED_NAMESPACE = "t", "x"

_WORD = """
word lower shape pattern prefix1 prefix2 prefix3 prefix4 suffix1 suffix2 suffix3 suffix4 suffix5
lower@-2 lower@-1 lower@1 lower@2 shape@-1 shape@1 suffix3@-1 suffix3@1
lower@-1+lower lower+lower@1 case@-1+case+case@1
label+lower
"""
_WORD_IN_PAIRS = """
lower@-2+lower@-1 lower@1+lower@2 lower@-1+lower@1 lower@-2+lower lower+lower@2
shape@-1+lower lower+shape@1 suffix2@-1+lower lower+suffix2@1 lower+suffix3@1 shape@-1+shape+shape@1 length
"""
_WORD_IN_SPANS = "lower@first lower@last lower@first-1 lower@last+1 "
_WORD_IN_NAMES = "lower@-5..5 length suffix1@-1 shape@-2 shape@2 shape@-1+shape+shape@1"
_WORD_IN_CHUNKS = """
lower@-2+lower@-1 lower@1+lower@2 lower@-1+lower@1 shape@-1+shape shape+shape@1
lower@first+lower@last suffix3@last lower@first-2+lower@first-1
label+shape
"""

# C stands for a column.
_COLUMN = """
C@-2 C@-1 C C@1 C@2 C@-2+C@-1 C@-1+C C+C@1 C@1+C@2 C@-1+C+C@1
label+C
"""
_COLUMN_IN_CHUNKS = """
C@3 C@-1+C@1 C@-2+C@-1+C C+C@1+C@2 C+C@1+C@2+C@3
lower+C C@-1+lower lower+C@1 lower@-1+C C+lower@1 lower@-1+C@-1 lower@1+C@2
lower+C@1+C@2 C@-1+lower+C@1 C@-1+C+lower@1 lower@-1+C+C@1
label+C+C@1
"""

# For each set, the templates of the word, and those made for each other column that is read.
SETS = {
    "words": (_WORD, _COLUMN),
    "pairs": (_WORD + _WORD_IN_PAIRS, _COLUMN),
    "names": (_WORD + _WORD_IN_SPANS + _WORD_IN_NAMES, _COLUMN + "lower+C"),
    "chunks": (_WORD + _WORD_IN_SPANS + _WORD_IN_CHUNKS, _COLUMN + _COLUMN_IN_CHUNKS),
    "none": ("", ""),
}
SPANS = "spans"  # Names or chunks, as the first words of training show.
WORDS_SEEN = 1000


def for_spans(labels: Sequence[list[str]], has_columns: bool) -> str:
    """The set that suits these labels, each given as its parts, on words that may have other columns.

    Chunks cover most words and follow their parts of speech. So many templates would overfit any other spans.
    """
    outside = sum(parts == ["1"] or "O" in parts for parts in labels)
    return "chunks" if has_columns and 2 * outside < len(labels) else "names"


def built_in(name: str, columns: Iterable[str]) -> list[str]:
    of_word, of_column = SETS[name]
    return " ".join([of_word, *(of_column.replace("C", column) for column in columns)]).split()


def for_word_list(name: str) -> list[str]:
    return [f"{name}@-1", name, f"{name}@1", f"{name}+case"]
