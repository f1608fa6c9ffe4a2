"""The built-in templates. They name no language's words. A model keeps a copy, so these may change."""

from collections.abc import Iterable

_WORD = """
word lower shape pattern prefix1 prefix2 prefix3 prefix4 suffix1 suffix2 suffix3 suffix4 suffix5
lower@-2 lower@-1 lower@1 lower@2 shape@-1 shape@1 suffix3@-1 suffix3@1
lower@-1+lower lower+lower@1 case@-1+case+case@1
label+lower
"""
_WORD_IN_SPANS = """
lower@-2+lower@-1 lower@1+lower@2 lower@-1+lower@1 shape@-1+shape shape+shape@1
lower@first lower@last lower@first+lower@last suffix3@last
lower@first-1 lower@last+1 lower@first-2+lower@first-1 lower@first-4..-2 lower@last+2..4
label+shape
"""

# C stands for a column.
_COLUMN = """
C@-2 C@-1 C C@1 C@2 C@-2+C@-1 C@-1+C C+C@1 C@1+C@2 C@-1+C+C@1
label+C
"""
_COLUMN_IN_SPANS = """
C@3 C@-1+C@1 C@-2+C@-1+C C+C@1+C@2 C+C@1+C@2+C@3
lower+C C@-1+lower lower+C@1 lower@-1+C C+lower@1 lower@-1+C@-1 lower@1+C@2
lower+C@1+C@2 C@-1+lower+C@1 C@-1+C+lower@1 lower@-1+C+C@1
label+C+C@1
"""

# For each set, the templates of the word, and those made for each other column that is read.
SETS = {"words": (_WORD, _COLUMN), "spans": (_WORD + _WORD_IN_SPANS, _COLUMN + _COLUMN_IN_SPANS), "none": ("", "")}


def built_in(name: str, columns: Iterable[str]) -> list[str]:
    of_word, of_column = SETS[name]
    return " ".join([of_word, *(of_column.replace("C", column) for column in columns)]).split()


def for_word_list(name: str) -> list[str]:
    return [f"{name}@-1", name, f"{name}@1", f"{name}+case"]
