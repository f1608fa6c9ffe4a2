"""Edits, which turn a word into its lemma: each replaces some letters at the front, and some at the back.

A word's own edit keeps the longest run of letters that it shares with its lemma. That of *gesagt* and *sagen* cuts
*ge* and replaces *t* by *en*, so it also serves *gefragt*.
"""

from typing import Any

from l2s_cli.sdk import HashMap, Int32, Struct, UInt32, Vector, inline, kernel, mix
from l2s_cli.tasks._dictionary import hash_letters

KEEP = 1  # The number of the edit that changes nothing.
_FARTHEST_SHIFT = 16  # How far from its front the shared letters may start, in the word or the lemma.
_SPACE = ord(" ")


class Edit(Struct):
    cut_front: Int32  # How many letters it cuts, and their hash.
    cut_back: Int32
    front: UInt32
    back: UInt32
    first: Int32  # The letters that it adds: in front from here to `middle`, and behind from there to `stop`.
    middle: Int32
    stop: Int32


@kernel
def _longest_shared(word: Vector[int], lemma: Vector[int]) -> tuple[int, int, int]:
    """Where the run starts in the word and in the lemma, and its length. With none, the whole word is its back."""
    best = (0, 0, 0)
    for start in range(min(len(word), _FARTHEST_SHIFT)):
        for other in range(min(len(lemma), _FARTHEST_SHIFT)):
            length, longest = 0, min(len(word) - start, len(lemma) - other)
            while length < longest and word[start + length] == lemma[other + length]:
                length += 1
            if length > best[2]:
                best = (start, other, length)
    return best


class Edits(Struct):
    edits: Vector[Edit]  # By number, from 1.
    letters: Vector[Int32]
    numbers: HashMap  # Only while they are being collected.

    def __init__(self) -> None:
        super().__init__(edits=[(0,) * 7] * 2, numbers=HashMap())

    @kernel
    def learn(self, word: Vector[int], lemma: Vector[int]) -> int:
        """The number of the edit between a word and its lemma, which is added if it is new."""
        start, other, length = _longest_shared(word, lemma)
        if length == len(word) == len(lemma):
            return KEEP
        front, back = hash_letters(word, 0, start), hash_letters(word, start + length, len(word))
        added = mix(hash_letters(lemma, 0, other) << 31, hash_letters(lemma, other + length, len(lemma)))
        name = mix(mix(mix(added, front), back), len(word) - length)
        if not self.numbers.find(name):
            self.numbers.add(name)
            edit, first = self.edits.add(), len(self.letters)
            edit.cut_front, edit.cut_back, edit.front, edit.back = start, len(word) - start - length, front, back
            edit.first, edit.middle, edit.stop = first, first + other, first + len(lemma) - length
            for at in range(len(lemma)):
                if not other <= at < other + length:
                    self.letters.push(lemma[at])
        return KEEP + self.numbers.find(name)

    @inline
    def _add_letters(self, lemma: Vector[int], first: int, stop: int) -> None:
        for at in range(first, stop):
            lemma.push(self.letters[at])

    @kernel
    def apply(self, number: int, word: Vector[int], lemma: Vector[int]) -> bool:
        """Fill in the lemma, for an edit that was found by the word's back. False if it does not suit the word."""
        edit = self.edits[number]
        if edit.cut_front + edit.cut_back > len(word) or hash_letters(word, 0, edit.cut_front) != edit.front:
            return False
        lemma.size = 0
        self._add_letters(lemma, edit.first, edit.middle)
        for at in range(edit.cut_front, len(word) - edit.cut_back):
            lemma.push(word[at])
        self._add_letters(lemma, edit.middle, edit.stop)
        return len(lemma) > 0 and _SPACE not in (lemma[0], lemma[len(lemma) - 1])

    def state(self) -> dict[str, Any]:
        """Python only, as is `restore`."""
        return {"edits": self.edits.array().view("int32").copy(), "letters": self.letters.array().copy()}

    def restore(self, state: dict[str, Any]) -> None:
        self.set(letters=state["letters"]).edits.assign(state["edits"].view(self.edits.array().dtype))
