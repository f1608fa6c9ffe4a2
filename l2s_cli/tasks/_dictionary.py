"""What the training data says about words, for a task that also learns from that data.

A dictionary that held a training word's own answer would look infallible. So the data is cut into folds of
consecutive sentences, each entry notes the folds that it occurs in, and training hides the sentence's own fold.
The learner then meets unknown words and unseen answers about as often as it will in new text.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from l2s_cli.sdk import (
    Block,
    HashMap,
    Int32,
    Labels,
    Search,
    Sentence,
    Settings,
    Struct,
    Task,
    UInt32,
    Vector,
    entry,
    inline,
    kernel,
    key,
    mix,
    sentences,
)
from l2s_cli.sdk.formats import FORM

_FOLDS = 32
_ALL_FOLDS = (1 << _FOLDS) - 1
_SENTENCE = key("sentence")


class Entry(Struct):
    value: Int32
    folds: UInt32  # A bit for each.
    next: Int32  # The key's next entry, or 0.


@inline
def count_folds(folds: int) -> int:
    """The number of bits that are set. It stands in for a frequency."""
    pairs = folds - (folds >> 1 & 0x55555555)
    fours = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333)
    return ((fours + (fours >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF


@kernel
def _sentence_key(sentence: Sentence) -> int:
    hashed = _SENTENCE
    for token in sentence:
        hashed = mix(hashed, token.column_key(FORM))
    return hashed


class Dictionary(Struct):
    """For each key, a linked list of entries. Once filled it is only read, so threads share it."""

    keys: HashMap
    firsts: Vector[Int32]  # By a key's number.
    entries: Vector[Entry]  # Entry 0 ends every list, and is in no fold.
    in_training: bool

    def __init__(self) -> None:
        super().__init__(keys=HashMap(), firsts=[0], entries=[(0, 0, 0)])

    @inline
    def first(self, name: int) -> int:
        """The place of a key's first entry, or 0."""
        return self.firsts[self.keys.find(name)]

    @kernel
    def _entry_of(self, name: int, value: int) -> int:
        at = self.first(name)
        while at and self.entries[at].value != value:
            at = self.entries[at].next
        return at

    @inline
    def folds(self, name: int, value: int) -> int:
        """The folds in which a key has a value."""
        return self.entries[self._entry_of(name, value)].folds

    @kernel
    def add(self, name: int, value: int, folds: int) -> None:
        at = self._entry_of(name, value)
        if not at:
            if not self.keys.find(name):
                self.keys.add(name)
                self.firsts.push(0)
            at, number, added = len(self.entries), self.keys.find(name), self.entries.add()
            added.value, added.next, self.firsts[number] = value, self.firsts[number], at
        self.entries[at].folds |= folds

    @kernel
    def visible_folds(self, search: Search, sentence: Sentence) -> int:
        """In training, all but the sentence's own. That goes for held-out sentences too, or they would be flattered."""
        if self.in_training and search.scored:
            return _ALL_FOLDS & ~self.folds(_sentence_key(sentence), 0)
        return _ALL_FOLDS

    def in_folds(self, blocks: Iterable[Block], labels: Labels) -> Iterator[tuple[Sentence, int]]:
        """Each training sentence with its fold's bit, which it notes. It reads the blocks twice. Python only."""
        count = sum(len(block.examples) for block in blocks)
        for number, sentence in enumerate(sentences(blocks, labels)):
            fold = 1 << number * _FOLDS // count
            _add_sentence(self, sentence, fold)
            yield sentence, fold

    def state(self) -> dict[str, Any]:
        """Python only, as is `restore`."""
        entries = self.entries.array().view("int32").copy()
        return {"keys": self.keys.keys.array().copy(), "firsts": self.firsts.array().copy(), "entries": entries}

    def restore(self, state: dict[str, Any]) -> None:
        self.set(keys=HashMap().set(keys=state["keys"]), firsts=state["firsts"])
        self.entries.assign(state["entries"].view(self.entries.array().dtype))
        _index(self)


@entry
def _add_sentence(dictionary: Dictionary, sentence: Sentence, fold: int) -> None:
    dictionary.add(_sentence_key(sentence), 0, fold)


@entry
def _index(dictionary: Dictionary) -> None:
    dictionary.keys.rebuild()


class DictionaryTask(Task):
    """A task that fills a dictionary in its `survey`, and keeps it in the model."""

    exact_costs = wants_survey = True
    refuses = ("indexing", "named_labels", "quadratic", "cubic")

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.dictionary = Dictionary()

    def start(self, training: bool) -> None:
        self.dictionary.in_training = training

    def state(self) -> dict[str, Any]:
        return self.dictionary.state()

    def restore(self, state: dict[str, Any]) -> None:
        self.dictionary.restore(state)


@inline
def hash_letters(letters: Vector[int], start: int, stop: int) -> int:
    """A hash of some code points. In lower case, it equals `Token.lower` of the word that they spell."""
    hashed = 0
    for at in range(start, stop):
        hashed = mix(hashed, letters[at])
    return hashed & 0xFFFFFFFF
