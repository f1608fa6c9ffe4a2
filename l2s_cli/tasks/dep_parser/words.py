"""What is known of each word before parsing, in records that are numbered as the nodes are.

A column that is empty falls back on a coarser one: the lemma on the form, the fine tag on UPOS, and UPOS on XPOS or
the word's ending. Training hides the details now and then, so that the model has weights for these cases too.
"""

from l2s_cli.sdk import Records, Search, Sentence, Struct, Token, inline, kernel, key, mix
from l2s_cli.sdk.formats import FEATS, FORM, LEMMA, MISC, UPOS, XPOS
from l2s_cli.sdk.words import CASE, Lexicon
from l2s_cli.tasks.dep_parser.morphology import Morphology

_EMPTY = (key("_"), key(""))  # The second is a column that a file of CoNLL-U Plus lacks.
_END = key("end")
_PUNCT, _VERB = key("PUNCT"), key("VERB")
_FUNCTION_WORDS = tuple(map(key, ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")))
_PHRASE_HEADS = tuple(map(key, ("NOUN", "PRON", "PROPN", "VERB")))
_CLAUSE_SIGNS = tuple(map(key, ("AUX", "CCONJ", "PUNCT", "SCONJ", "VERB")))

# Sets of CoNLL-U's columns, a bit for each.
_ALL = -1
_SETS = 2 << MISC  # How many there are.
_DETAILS = 1 << LEMMA | 1 << XPOS | 1 << FEATS
_UPOS_ALONE, _SOME_DETAILS = 0.15, 0.1  # The shares of training sentences that show no details, and a random few.


class Word(Struct):
    """Hashes, and then numbers of words. Templates read these fields by name."""

    form: int
    lemma: int
    suffix: int
    shape: int
    upos: int
    tag: int  # UPOS, XPOS and the features that bear most on syntax.
    morph: int  # UPOS and all features.
    kind: int  # The form of a function word or a mark; the tag of any other word.
    inflection: int  # The features in which words agree.
    next: int
    previous: int
    phrase: int  # The next word that could head a phrase.
    clause: int  # The next verb, conjunction or mark.
    marks: int  # How many marks and verbs there are up to here.
    verbs: int


class SeenColumns(Struct):
    """Shared by all threads."""

    in_training: int  # The columns that training has seen filled. The model has no weights for any other.
    lacked_upos: bool  # Some sentence began without the UPOS that training had.


class WordReader(Struct):
    lexicon: Lexicon
    morphology: Morphology
    seen: SeenColumns
    visible: int  # The columns in use for this sentence.
    learning: bool

    def __init__(self, seen: SeenColumns) -> None:
        super().__init__(lexicon=Lexicon(), morphology=Morphology(), seen=seen)

    @inline
    def column(self, token: Token, number: int) -> int:
        """A column's hash, or 0 if it is empty or not in use."""
        found = token.column_key(number)
        if found in _EMPTY:
            return 0
        if self.learning:
            self.seen.in_training |= 1 << number
        return found if self.visible >> number & 1 else 0


@kernel
def _shown_in_training(search: Search) -> int:
    draw = search.random("columns")
    if draw < _UPOS_ALONE:
        return ~_DETAILS
    if draw < _UPOS_ALONE + _SOME_DETAILS:
        return ~_DETAILS | int(search.random("which") * _SETS)
    return _ALL


@kernel
def _read_columns(reader: WordReader, token: Token, word: Word) -> None:
    lexicon = reader.lexicon
    spelling = lexicon.word_of(token)
    case, xpos, features = lexicon.trait(spelling, CASE), reader.column(token, XPOS), reader.column(token, FEATS)
    word.form, word.suffix = lexicon.lower(spelling), lexicon.suffix(spelling, 3)
    word.lemma = reader.column(token, LEMMA) or token.column_key(FORM)
    word.upos = reader.column(token, UPOS) or xpos or mix(lexicon.suffix(spelling, 2), case)
    syntactic, word.inflection = reader.morphology.read(token, features)
    word.tag, word.morph = mix(mix(word.upos, xpos), syntactic), mix(word.upos, features)
    word.kind = word.form if word.upos in _FUNCTION_WORDS else word.tag
    word.shape = mix(word.upos, case)


@inline
def _fill(word: Word, form: int, tag: int) -> None:
    word.form = word.lemma = word.suffix = word.kind = form
    word.upos = word.tag = word.morph = word.shape = tag


@kernel
def _link(words: Records[Word]) -> None:
    end = len(words) - 1
    _fill(words[end], _END, _END)
    for at in range(1, end + 1):
        word, before = words[at], words[at - 1]
        word.next, word.previous = min(at + 1, end), at - 1
        word.marks, word.verbs = before.marks + (word.upos == _PUNCT), before.verbs + (word.upos == _VERB)
    words[end].phrase = words[end].clause = end
    for at in range(end, 1, -1):
        word, before = words[at], words[at - 1]
        before.phrase = at if word.upos in _PHRASE_HEADS else word.phrase
        before.clause = at if word.upos in _CLAUSE_SIGNS else word.clause


@kernel
def read_words(search: Search, sentence: Sentence, reader: WordReader, words: Records[Word]) -> None:
    reader.lexicon.trim()
    reader.learning, seen = search.learning, reader.seen
    reader.visible = _shown_in_training(search) if search.learning else seen.in_training or _ALL
    for token in sentence:
        if token.columns:
            _read_columns(reader, token, words[token.index + 1])
        else:  # In VW text the word is the first feature, and the tag the first in namespace p, or else the second.
            _fill(words[token.index + 1], token.feature_key(0), token.feature_key(0, "p") or token.feature_key(1))
    if seen.in_training >> UPOS & 1 and len(sentence) and sentence[0].column_key(UPOS) in _EMPTY:
        seen.lacked_upos = True
    _link(words)
