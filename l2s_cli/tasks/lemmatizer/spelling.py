"""A word and its lemma as letters, and what the dictionary keeps of them.

Edits work in lower case. A casing then says which of the lemma's letters are capitals.
"""

from l2s_cli.sdk import Sentence, Struct, Token, Vector, code_point, entry, inline, kernel, key, mix
from l2s_cli.sdk.formats import FEATS, FORM, LEMMA, UPOS, XPOS
from l2s_cli.sdk.words import UPPER
from l2s_cli.tasks._dictionary import Dictionary, count_folds, hash_letters
from l2s_cli.tasks.lemmatizer.edits import Edits

CASINGS = SMALL, AS_WORD, CAPITALISED, CAPITALS = 1, 2, 3, 4

# The kinds of key in the dictionary, by what they lead to.
TAGGED_FORM = key("tagged form")  # Its edit and its casing, as `join` has them.
FORM_EDITS, UPOS_EDITS, ENDING_EDITS = map(key, ("form", "form and UPOS", "ending and UPOS"))
LEMMA_UPOS, LEMMA_CASINGS = map(key, ("lemma", "casing of lemma"))
_CAPITAL = key("capital")  # Of a small letter, as the treebank's language has it.


@inline
def join(edit: int, casing: int) -> int:
    return edit * len(CASINGS) + casing - 1


@inline
def split(joined: int) -> tuple[int, int]:
    return joined // len(CASINGS), joined % len(CASINGS) + 1


@inline
def upos_of(token: Token) -> int:
    """A hash that fits an entry of the dictionary."""
    return token.column_key(UPOS) & 0x7FFFFFFF


@inline
def tag_of(token: Token) -> int:
    return mix(mix(token.column_key(UPOS), token.column_key(XPOS)), token.column_key(FEATS))


@inline
def tagged_form(token: Token) -> int:
    return mix(mix(TAGGED_FORM, token.column_key(FORM)), tag_of(token))


@kernel
def _read(token: Token, column: int, written: Vector[int], small: Vector[int]) -> None:
    text, lexicon = token.column(column), token.strings.lexicon
    lexicon.word_of(token)  # This has it load the tables of the word's script.
    written.resize(len(text))
    small.resize(len(text))
    for at in range(len(text)):
        letter = written[at] = code_point(text, at)
        is_capital = letter < len(lexicon.kinds) and lexicon.kinds[letter] == UPPER
        small[at] = lexicon.lower_cases[letter] if is_capital else letter


@kernel
def are_equal(one: Vector[int], other: Vector[int]) -> bool:
    for at in range(min(len(one), len(other))):
        if one[at] != other[at]:
            return False
    return len(one) == len(other)


class Spelling(Struct):
    """The word in hand. The vectors hold code points, so each thread needs its own."""

    dictionary: Dictionary
    edits: Edits
    written: Vector[int]  # The word as it stands, and in lower case.
    word: Vector[int]
    written_gold: Vector[int]  # Its gold lemma likewise.
    gold: Vector[int]
    lemma: Vector[int]  # What an edit makes of the word, and what a casing makes of that.
    cased: Vector[int]

    @inline
    def read_word(self, token: Token) -> None:
        _read(token, FORM, self.written, self.word)

    @inline
    def read_gold(self, token: Token) -> None:
        _read(token, LEMMA, self.written_gold, self.gold)

    @kernel
    def _capital(self, letter: int) -> int:
        capital, most, at = letter, 0, self.dictionary.first(mix(_CAPITAL, letter))
        while at:
            entry = self.dictionary.entries[at]
            if count_folds(entry.folds) > most:
                capital, most = entry.value, count_folds(entry.folds)
            at = entry.next
        return capital

    @kernel
    def apply_casing(self, casing: int, lemma: Vector[int]) -> None:
        """Fill `cased`. A capital is the word's own wherever it has one."""
        self.cased.resize(len(lemma))
        for at in range(len(lemma)):
            own = self.written[at] if at < len(self.word) and self.word[at] == lemma[at] else lemma[at]
            if casing == CAPITALS or (casing == CAPITALISED and at == 0):
                self.cased[at] = own if own != lemma[at] else self._capital(own)
            else:
                self.cased[at] = own if casing == AS_WORD else lemma[at]

    @kernel
    def gives_gold(self, casing: int, lemma: Vector[int]) -> bool:
        self.apply_casing(casing, lemma)
        return are_equal(self.cased, self.written_gold)


@kernel
def _enter_capitals(dictionary: Dictionary, written: Vector[int], small: Vector[int], fold: int) -> None:
    for at in range(len(written)):
        if written[at] != small[at]:
            dictionary.add(mix(_CAPITAL, small[at]), written[at], fold)


@entry
def enter_capitals(spelling: Spelling, sentence: Sentence, fold: int) -> None:
    """Note the capitals of a training sentence. Casings depend on them, so all must come before any lemma."""
    for token in sentence:
        spelling.read_word(token)
        spelling.read_gold(token)
        _enter_capitals(spelling.dictionary, spelling.written, spelling.word, fold)
        _enter_capitals(spelling.dictionary, spelling.written_gold, spelling.gold, fold)


@kernel
def _enter_lemma(spelling: Spelling, token: Token, fold: int) -> None:
    dictionary, upos, casing = spelling.dictionary, upos_of(token), 0
    name = hash_letters(spelling.gold, 0, len(spelling.gold))
    dictionary.add(mix(LEMMA_UPOS, name), upos, fold)
    for one in CASINGS:
        if spelling.gives_gold(one, spelling.gold):
            dictionary.add(mix(LEMMA_CASINGS, name), one, fold)
            casing = casing or one
    # Where no casing gives the lemma's capitals, the edit itself must.
    edit = spelling.edits.learn(spelling.word, spelling.gold if casing else spelling.written_gold)
    dictionary.add(tagged_form(token), join(edit, casing or SMALL), fold)
    form = hash_letters(spelling.word, 0, len(spelling.word))
    dictionary.add(mix(FORM_EDITS, form), edit, fold)
    dictionary.add(mix(mix(UPOS_EDITS, form), upos), edit, fold)
    dictionary.add(mix(mix(ENDING_EDITS, spelling.edits.edits[edit].back), upos), edit, fold)


@entry
def enter_lemmas(spelling: Spelling, sentence: Sentence, fold: int) -> None:
    """Put a training sentence's lemmas and edits in the dictionary."""
    for token in sentence:
        if token.labelled:
            spelling.read_word(token)
            spelling.read_gold(token)
            _enter_lemma(spelling, token, fold)
