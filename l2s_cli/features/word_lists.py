"""Lists of words and phrases, such as a gazetteer, matched without regard to case."""

from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import key_of_bytes, mix
from l2s_cli.features.lexicon import Lexicon
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import find

NOT_LISTED = 0
_TAB, _NEWLINE, _SPACE = b"\t\n "


class WordLists(Struct):
    """The phrases of several lists, in a hashed trie. A key mixes a list's number with a phrase's first words."""

    phrases: HashMap
    classes: Vector[int]  # By a phrase's number less 1; NOT_LISTED for a mere beginning.

    def __init__(self) -> None:
        super().__init__(phrases=HashMap())

    @kernel
    def longest(self, number: int, lexicon: Lexicon, words: Vector[int], first: int) -> tuple[int, int]:
        """Where the longest entry of a list that starts at a word stops, and its class."""
        key, stop, found = number, first + 1, NOT_LISTED
        for at in range(first, len(words)):
            key = mix(key, lexicon.lower(words[at]))
            phrase = self.phrases.find(key)
            if not phrase:
                break
            if self.classes[phrase - 1] != NOT_LISTED:
                stop, found = at + 1, self.classes[phrase - 1]
        return stop, found

    @inline
    def phrase(self, key: int) -> int:
        if not self.phrases.find(key):
            self.phrases.add(key)
            self.classes.push(NOT_LISTED)
        return self.phrases.find(key)


@entry
def add_list(lists: WordLists, number: int, lexicon: Lexicon, text: Vector[Byte]) -> None:
    """Each line is a phrase with spaces between its words, then perhaps a tab and a class."""
    at = 0
    while at < len(text):
        key, phrase = number, 0
        while text[at] != _TAB and text[at] != _NEWLINE:
            end = find(text, at, (_SPACE, _TAB, _NEWLINE))
            if end > at:
                key = mix(key, lexicon.lower(lexicon.look_up(text, at, end)))
                phrase = lists.phrase(key)
            at = end + (text[end] == _SPACE)
        end = find(text, at, (_NEWLINE,))
        if phrase:
            lists.classes[phrase - 1] = key_of_bytes(text, at, end) | 1
        at = end + 1
