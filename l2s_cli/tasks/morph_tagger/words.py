"""What is known of each word before tagging: its spelling, and the tags that the dictionary has for it or its parts."""

from l2s_cli.sdk import Records, Sentence, Struct, Token, Vector, code_point, entry, inline, kernel, key, mix
from l2s_cli.sdk.formats import LEMMA
from l2s_cli.sdk.words import Lexicon
from l2s_cli.tasks._dictionary import Dictionary, count_folds, hash_letters
from l2s_cli.tasks.morph_tagger.tags import TagTree

MARGIN = 3  # The empty records before the first word and after the last.
_FORM, _CASED, _STEM = map(key, ("form", "cased form", "stem"))  # The kinds of key in the dictionary.
RARE = 4  # A word in fewer folds is also described by its parts.
_SHORTEST_STEM, _SHORTEST_TAIL, _LONGEST_PART = 2, 3, 16


class Word(Struct):
    """Templates read these fields by name."""

    form: int
    suffix1: int
    suffix2: int
    suffix3: int
    suffix4: int
    suffix5: int
    suffix6: int
    prefix1: int
    prefix2: int
    prefix3: int
    prefix4: int
    prefix5: int
    shape: int
    case: int
    length: int
    entries: int  # The place of its first entry in the dictionary.
    folds: int  # In how many the word occurs.
    often: int  # The same, roughly.
    usual: int  # Its commonest tag.
    classes: int  # Its ambiguity class: the set of its UPOS. For an unknown word, its ending.
    cased_classes: int  # The same where it has the case that it has here.
    guess: int  # Its commonest UPOS; for an unknown word, its ending.
    stem: int  # The set of UPOS of the longest lemma that it begins with.
    ending: int  # The letters after that lemma.
    tail: int  # The commonest tag of the longest word that it ends with, as a compound does.
    tail_classes: int


class WordReader(Struct):
    dictionary: Dictionary
    tree: TagTree
    visible: int  # The folds in use for this sentence.
    letters: Vector[int]  # Scratch.


@kernel
def _spell(letters: Vector[int], text: str, lexicon: Lexicon) -> None:
    """Fill `letters` with the code points of a text in lower case."""
    letters.resize(len(text))
    for at in range(len(text)):
        letter = code_point(text, at)
        letters[at] = lexicon.lower_cases[letter] if letter < len(lexicon.lower_cases) else letter


@entry
def enter_words(reader: WordReader, sentence: Sentence, fold: int) -> None:
    """Put a training sentence's tags in the dictionary."""
    for token in sentence:
        if token.labelled:
            reader.dictionary.add(mix(_FORM, token.lower), token.label, fold)
            reader.dictionary.add(_cased_key(token), token.label, fold)
            _spell(reader.letters, token.column(LEMMA), token.strings.lexicon)
            stem = hash_letters(reader.letters, 0, len(reader.letters)) if len(reader.letters) > 1 else token.lower
            reader.dictionary.add(mix(_STEM, stem), token.label, fold)


@inline
def _cased_key(token: Token) -> int:
    return mix(mix(_CASED, token.lower), token.case)


@kernel
def _summarize(reader: WordReader, at: int) -> tuple[int, int, int]:
    """Of a list of entries: the commonest tag, the set of UPOS that are not rare beside it, and the number of folds."""
    entries, usual, most, folds, classes, first = reader.dictionary.entries, 0, 0, 0, 0, at
    while at:
        count = count_folds(entries[at].folds & reader.visible)
        if count > most:
            usual, most = entries[at].value, count
        folds, at = folds | entries[at].folds & reader.visible, entries[at].next
    at = first
    while at:
        if 8 * count_folds(entries[at].folds & reader.visible) > most:
            classes |= 1 << reader.tree.upos(entries[at].value) % 62
        at = entries[at].next
    return usual, classes, count_folds(folds)


@kernel
def _read_parts(reader: WordReader, token: Token, word: Word) -> None:
    letters, dictionary = reader.letters, reader.dictionary
    _spell(letters, token.text, token.strings.lexicon)
    size = len(letters)
    for length in range(min(size - 1, _LONGEST_PART), _SHORTEST_STEM - 1, -1):
        _, classes, _ = _summarize(reader, dictionary.first(mix(_STEM, hash_letters(letters, 0, length))))
        if classes:
            word.stem, word.ending = mix(classes, min(length, 4)), hash_letters(letters, length, size)
            break
    for length in range(min(size - 1, _LONGEST_PART), _SHORTEST_TAIL - 1, -1):
        tail = hash_letters(letters, size - length, size)
        usual, classes, _ = _summarize(reader, dictionary.first(mix(_FORM, tail)))
        if classes:
            word.tail, word.tail_classes = usual, mix(classes, min(length, 5))
            break


@kernel
def _read_spelling(token: Token, word: Word) -> None:
    word.form, word.shape, word.length = token.lower, token.shape, min(token.length, 12)
    word.case = mix(token.case, token.index == 0)
    word.suffix1, word.suffix2, word.suffix3 = token.suffix(1), token.suffix(2), token.suffix(3)
    word.suffix4, word.suffix5, word.suffix6 = token.suffix(4), token.suffix(5), token.suffix(6)
    word.prefix1, word.prefix2, word.prefix3 = token.prefix(1), token.prefix(2), token.prefix(3)
    word.prefix4, word.prefix5 = token.prefix(4), token.prefix(5)


@kernel
def read_words(reader: WordReader, sentence: Sentence, words: Records[Word]) -> None:
    for token in sentence:
        word = words[token.index + MARGIN]
        _read_spelling(token, word)
        word.entries = reader.dictionary.first(mix(_FORM, token.lower))
        word.usual, word.classes, word.folds = _summarize(reader, word.entries)
        cased_usual, word.cased_classes, _ = _summarize(reader, reader.dictionary.first(_cased_key(token)))
        word.usual = cased_usual or word.usual
        word.guess, word.often = reader.tree.upos(word.usual), min(word.folds, 3) + (word.folds > 7)
        if word.folds < RARE:
            _read_parts(reader, token, word)
        if not word.folds:
            word.classes, word.guess = mix(word.suffix2, token.case), mix(word.suffix1, token.case)
            if word.entries:  # Only its own fold has it, so it stands for the words that training never saw.
                word.form = 0
