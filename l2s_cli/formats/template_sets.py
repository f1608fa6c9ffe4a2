"""The built-in templates. They name no language's words. A model keeps a copy, so these may change."""

from collections.abc import Iterable

_SPELLING = """
word lower shape pattern prefix1 prefix2 prefix3 prefix4 suffix1 suffix2 suffix3 suffix4 suffix5
lower@-2 lower@-1 lower@1 lower@2 shape@-1 shape@1 suffix3@-1 suffix3@1
lower@-1+lower lower+lower@1 case@-1+case+case@1
label+lower
"""

_COLUMN = """
{0}@-2 {0}@-1 {0} {0}@1 {0}@2 {0}@-1+{0} {0}+{0}@1 {0}@-2+{0}@-1 {0}@1+{0}@2 {0}@-1+{0}+{0}@1
label+{0}
"""

# For each set, the templates of the word, and those made for each other column that is read.
SETS = {"words": (_SPELLING, _COLUMN), "spans": (_SPELLING, _COLUMN), "none": ("", "")}


def built_in(name: str, columns: Iterable[str]) -> list[str]:
    word, column = SETS[name]
    return " ".join([word, *map(column.format, columns)]).split()


def for_word_list(name: str) -> list[str]:
    return [f"{name}@-1", name, f"{name}@1", f"{name}+case"]
