"""Which actions may follow which, and so which are allowed at each token of a sentence."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source
from l2s_cli.native import Int32, Struct, Vector, inline

# follows[a, b]: b may come after a. Action 0 stands for both ends of the sentence.
Follows = NDArray[np.bool_]
Pairs = list[tuple[int, int]]
_MOST_ENTRIES = 100_000_000


class Transitions(Struct):
    """The actions allowed after each action: those that may follow it, and after which the sentence can be finished.

    That depends on how many tokens are left, so level r holds the lists for r tokens left. Sooner or later the levels
    repeat, from `first_repeated` on.
    """

    width: int
    levels: int
    first_repeated: int
    actions: Vector[Int32]
    starts: Vector[int]  # Of each list in `actions`, by level and then by the previous action.

    def __init__(self, follows: Follows) -> None:
        seen: dict[bytes, int] = {}
        levels: list[Follows] = []
        viable: Any = follows[1:, 0]
        while seen.setdefault(viable.tobytes(), len(levels)) == len(levels):
            levels.append(follows[:, 1:] & viable)
            viable = levels[-1][1:].any(axis=1)
            if len(levels) * follows.size > _MOST_ENTRIES:
                raise OptionError(f"the allowed transitions need over {_MOST_ENTRIES:,} entries, which is the limit")
        table = np.concatenate(levels)
        super().__init__(width=len(follows), levels=len(levels), first_repeated=seen[viable.tobytes()])
        self.set(actions=table.nonzero()[1] + 1, starts=np.append(0, table.sum(axis=1).cumsum()))

    @inline
    def after(self, previous: int, left: int) -> NDArray[np.int32]:
        """The actions allowed after one, with so many tokens still to come after theirs."""
        if left >= self.levels:
            left = self.first_repeated + (left - self.first_repeated) % (self.levels - self.first_repeated)
        at = left * self.width + previous
        return self.actions.array()[self.starts[at] : self.starts[at + 1]]


def _pair(word: str, actions: dict[str, int]) -> tuple[int, int] | None:
    """The actions that `from:to` names, if any. A label may itself hold a colon, so each colon is tried."""
    for colon in re.finditer(":", word):
        before, after = word[: colon.start()], word[colon.end() :]
        if before in actions and after in actions:
            return actions[before], actions[after]
    return None


def read_pairs(path: str, labels: Labels) -> Pairs:
    """A file of `from:to`. `0:to` starts a sentence and `from:0` ends one, unless 0 is a label."""
    actions = {"0": 0} | {unicodedata.normalize("NFC", name): action for action, name in enumerate(labels.names(), 1)}
    pairs = []
    text = unicodedata.normalize("NFC", b"".join(Source(path).pieces()).decode(errors="replace"))
    for number, line in enumerate(text.splitlines(), 1):
        for word in [line.strip()] if _pair(line.strip(), actions) else line.split():
            if not (pair := _pair(word, actions)):
                raise DataError.at(path, number, f"'{word}' is not from:to, with the labels {labels.describe()}")
            pairs.append(pair)
    if not pairs:
        raise DataError(f"{path}: no transition is listed; write one from:to a line")
    return pairs


def follows_of(pairs: Pairs, labels: int) -> Follows:
    """If no pair starts a sentence then any label may, and likewise for its end."""
    follows = np.zeros((labels + 1, labels + 1), np.bool_)
    for before, after in pairs:
        follows[before, after] = True
    follows[0] |= not follows[0].any()
    follows[1:, 0] |= not follows[1:, 0].any()
    return follows
