"""The summary so far, and its ROUGE-2 recall, kept exact as words come and go.

With R references, of which r has N_r bigrams, the k-th occurrence of a bigram is worth Σ 1 / (R·N_r) over the
references that have it k times or more. A word that comes between two others destroys their bigram.
"""

from l2s_cli.sdk import HashMap, Sentence, Struct, Vector, inline, kernel
from l2s_cli.tasks.summarize.collection import REFERENCE
from l2s_cli.tasks.summarize.vine import NONE, Vine


@inline
def _occurrence(left: int, right: int, number: int) -> int:
    return (left << 21 | right) << 21 | number


class Summary(Struct):
    vine: Vine
    budget: int
    words: Vector[int]  # In the document's order.
    chosen: Vector[bool]  # By word.
    size: int
    recall: float
    bigrams: float  # Of a reference, on average.
    # By occurrence of a bigram, from 1. `held` counts under the first.
    occurrences: HashMap
    worth: Vector[float]
    held: Vector[int]

    def __init__(self, budget: int) -> None:
        super().__init__(budget=budget, vine=Vine(), occurrences=HashMap())

    @kernel
    def read(self, document: Sentence) -> None:
        self.vine.read(document)
        self.occurrences.clear()
        self.worth.zeros(1)
        references, self.bigrams = 0, 0.0
        for token in document:
            references += token.annotation("sentence") == REFERENCE
        for index in range(len(document) - references, len(document)):
            token = document[index]
            length = token.annotation_count("terms")
            self.bigrams += max(length - 1, 0) / references
            self.held.zeros(len(self.worth) + length)
            for at in range(1, length):
                left, right = token.annotation("terms", at - 1), token.annotation("terms", at)
                first = self._number(_occurrence(left, right, 1))
                self.held[first] += 1
                number = self._number(_occurrence(left, right, self.held[first]))
                self.worth[number] += 1 / (references * (length - 1))

    @inline
    def _number(self, occurrence: int) -> int:
        if not self.occurrences.find(occurrence):
            self.occurrences.add(occurrence)
            self.worth.push(0.0)
        return self.occurrences.find(occurrence)

    @kernel
    def clear(self) -> None:
        self.words.size, self.size, self.recall = 0, 0, 0.0
        self.chosen.zeros(len(self.vine.words))
        self.held.zeros(len(self.worth))

    @inline
    def room(self) -> int:
        return self.budget - self.size

    @inline
    def place_of(self, word: int) -> int:
        """How many chosen words come before this one."""
        low, high = 0, len(self.words)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if self.words[middle] < word else (low, middle)
        return low

    @inline
    def _count(self, left: int, right: int, change: int) -> None:
        first = self.occurrences.find(_occurrence(left, right, 1)) if left and right else 0
        if first:
            number = self.held[first] + (change > 0)
            self.held[first] += change
            self.recall += change * self.worth[self.occurrences.find(_occurrence(left, right, number))]

    @inline
    def _term_beside(self, place: int, direction: int) -> int:
        while 0 <= place + direction < len(self.words):
            place += direction
            word = self.vine.words[self.words[place]]
            if word.stop_term > word.first_term:
                return self.vine.terms[word.first_term if direction > 0 else word.stop_term - 1]
        return 0

    @kernel
    def _account(self, place: int, change: int) -> None:
        """Count the word at a place in, with a change of 1, or out, with −1."""
        word = self.vine.words[self.words[place]]
        self.chosen[self.words[place]] = change > 0
        self.size += change * word.size
        if word.stop_term > word.first_term:
            left, right = self._term_beside(place, -1), self._term_beside(place, 1)
            self._count(left, right, -change)
            for at in range(word.first_term, word.stop_term):
                self._count(left, self.vine.terms[at], change)
                left = self.vine.terms[at]
            self._count(left, right, change)

    @kernel
    def add(self, number: int) -> None:
        """Add a unit's words, or as many as there is room for."""
        unit, words = self.vine.units[number], self.words
        for member in range(unit.first, unit.stop):
            word = self.vine.members[member]
            if self.vine.words[word].size > self.room():
                break
            place = self.place_of(word)
            words.push(word)
            for at in range(len(words) - 1, place, -1):
                words[at] = words[at - 1]
            words[place] = word
            self._account(place, 1)

    @kernel
    def remove(self, number: int) -> None:
        unit, words = self.vine.units[number], self.words
        for member in range(unit.first, unit.stop):
            word = self.vine.members[member]
            if not self.chosen[word]:
                break
            place = self.place_of(word)
            self._account(place, -1)
            for at in range(place + 1, len(words)):
                words[at - 1] = words[at]
            words.size -= 1

    @inline
    def share(self, size: int) -> float:
        """One over the words added since the summary had this size, and one more, which damps short additions."""
        return 1 / (self.size - size + 1)

    @inline
    def has(self, number: int) -> bool:
        return self.chosen[self.vine.units[number].top]

    @inline
    def neighbour(self, word: int, direction: int) -> int:
        """The chosen word before or after a chosen one, punctuation aside; or NONE."""
        place = self.place_of(word) + direction
        while 0 <= place < len(self.words):
            if self.vine.words[self.words[place]].size:
                return self.words[place]
            place += direction
        return NONE
