"""A passage as pieces: the stretches of text in which no token can end. A token is one piece or several."""

from l2s_cli.sdk import Block, Byte, HashMap, Struct, Vector, entry, inline, kernel, mix
from l2s_cli.sdk.utf8 import Line, key_of_bytes
from l2s_cli.sdk.words import Lexicon
from l2s_cli.tasks.tokenizer.alphabet import END_TOKEN, JOIN, MARK, SPACE, SYMBOL, Alphabet, is_sign
from l2s_cli.tasks.tokenizer.passages import MULTIWORD

PADDING = 3  # Empty pieces stand at either end, so that every piece has neighbours.
_LONGEST_KNOWN = 8  # In pieces.
_NO_WORD, _MANY = 0, -1
_ZERO = ord("0")


class Piece(Struct):
    start: int  # In the block's text.
    stop: int
    last: int  # The place of its last character among those of the passage.
    spaced: bool  # A space follows.
    settled: int  # The action after it, if the alphabet has settled that.
    word: int  # In the lexicon.
    lower: int  # Hashes of its lower case and of its shape.
    shape: int
    # The lengths of the longest known tokens that start with it, that end with it, and that run on past its end.
    starting: int
    ending: int
    crossing: int


class Dictionary(Struct):
    """The tokens of training, and their beginnings, by the hash of their pieces.

    In training, a token that only the present passage has counts as unknown, as new tokens will be in prediction.
    """

    tokens: HashMap
    owners: Vector[int]  # By a token's number: the hash of the one passage that has it, _MANY or _NO_WORD.

    @inline
    def knows(self, number: int, hidden: int) -> bool:
        return self.owners[number] != _NO_WORD and self.owners[number] != hidden


@entry
def index_dictionary(dictionary: Dictionary) -> None:
    dictionary.tokens.rebuild()


class Pieces(Struct):
    """Those of one passage at a time."""

    alphabet: Alphabet
    dictionary: Dictionary
    lexicon: Lexicon
    items: Vector[Piece]
    hidden: int  # In training, the passage's hash.

    @inline
    def _pad(self) -> None:
        for _ in range(PADDING):
            self.items.add().spaced = True

    @inline
    def _add(self, text: Vector[Byte], start: int, stop: int, kind: int) -> Piece:
        piece, word = self.items.add(), self.lexicon.look_up(text, start, stop)
        piece.start, piece.stop, piece.word = start, stop, word
        piece.lower = kind if is_sign(kind) and kind > SYMBOL else self.lexicon.lower(word)
        piece.shape = kind if is_sign(kind) else self.lexicon.shape(word)
        return piece

    @kernel
    def cut(self, text: Vector[Byte], line: Line, learning: bool) -> None:
        """Take a passage. Marks, such as accents, stay with the character before them."""
        self.hidden = key_of_bytes(text, line.word_start, line.word_stop) if learning else _NO_WORD
        self.items.size = 0
        self.lexicon.trim()
        self._pad()
        at, place, start, stop, last, left = line.word_start, 0, 0, 0, 0, SPACE
        while at < line.word_stop:
            kind, following = self.alphabet.read(text, at, line.word_stop)
            if kind != SPACE:
                if left == SPACE:
                    start, left = at, kind
                elif kind != MARK or at > stop:
                    settled = self.alphabet.between(left, kind, at > stop)
                    if settled != JOIN:
                        piece = self._add(text, start, stop, left)
                        piece.last, piece.spaced, piece.settled, start = last, at > stop, settled, at
                    left = kind
                stop, last = following, place
            at, place = following, place + 1
        if left != SPACE:
            piece = self._add(text, start, stop, left)
            piece.last, piece.spaced, piece.settled = last, True, END_TOKEN
        self._pad()

    @inline
    def extended(self, token: int, at: int) -> int:
        """The hash of a token with one more piece. That of no pieces is 0."""
        return mix(token, 2 * self.items[at].lower + int(token != 0 and self.items[at - 1].spaced))

    @inline
    def knows(self, token: int) -> bool:
        return self.dictionary.knows(self.dictionary.tokens.find(token), self.hidden)

    @inline
    def knows_word(self, text: Vector[Byte], start: int, stop: int) -> bool:
        return self.knows(mix(0, 2 * self.lexicon.lower(self.lexicon.look_up(text, start, stop))))

    @kernel
    def find_known_tokens(self) -> None:
        items, stop = self.items, len(self.items) - PADDING
        for first in range(PADDING, stop):
            token = 0
            if items[first].settled and items[first - 1].settled:
                continue
            for at in range(first, min(first + _LONGEST_KNOWN, stop)):
                token = self.extended(token, at)
                number, length = self.dictionary.tokens.find(token), at - first + 1
                if not number:
                    break
                if self.dictionary.knows(number, self.hidden):
                    items[first].starting, items[at].ending = length, max(items[at].ending, length)
                    for inner in range(first, at):
                        items[inner].crossing = max(items[inner].crossing, length)


@inline
def gold_digit(block: Block, line: Line, character: int) -> int:
    return block.text[block.fields[line.first_field].start + character] - _ZERO


@entry
def collect_tokens(pieces: Pieces, block: Block) -> None:
    """Enter the tokens of a treebank's passages in the dictionary."""
    tokens, owners = pieces.dictionary.tokens, pieces.dictionary.owners
    for line in block.lines:
        pieces.cut(block.text, line, True)
        token = 0
        for at in range(PADDING, len(pieces.items) - PADDING):
            token = pieces.extended(token, at)
            number = tokens.find(token)
            if not number:
                number = tokens.add(token)
                owners.push(_NO_WORD)
            if gold_digit(block, line, pieces.items[at].last) % MULTIWORD != JOIN:
                owners[number] = _MANY if pieces.dictionary.knows(number, pieces.hidden) else pieces.hidden
                token = 0
