"""What is known of each word before parsing, in a table whose rows match the state's.

A column that is empty falls back on a coarser one: the lemma on the form, the fine tag on UPOS, and UPOS on XPOS or
the word's ending. Training hides the details now and then, so that the model has weights for these cases too.
"""

from l2s_cli.features.hashing import key, mix
from l2s_cli.features.lexicon import CASE, Lexicon
from l2s_cli.formats import conllu
from l2s_cli.native import Struct, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.tasks.dep_parser.morphology import Morphology
from l2s_cli.tasks.dep_parser.state import Table

FORM, LEMMA, SUFFIX, SHAPE, UPOS = range(5)
TAG = 5  # UPOS, XPOS and the features that bear most on syntax.
MORPH = 6  # UPOS and all features.
KIND = 7  # The form of a function word or a mark; the tag of any other word.
INFLECTION = 8  # The features in which words agree.
NEXT, PREVIOUS = 9, 10
PHRASE = 11  # The next word that could head a phrase.
CLAUSE = 12  # The next verb, conjunction or mark.
MARKS, VERBS = 13, 14  # How many there are up to here.
COLUMNS = 15
EXTRA_ROWS = 2

_EMPTY, _END = key("_"), key("end")
_PUNCT, _VERB = key("PUNCT"), key("VERB")
_FUNCTION_WORDS = tuple(map(key, ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")))
_PHRASE_HEADS = tuple(map(key, ("NOUN", "PRON", "PROPN", "VERB")))
_CLAUSE_SIGNS = tuple(map(key, ("AUX", "CCONJ", "PUNCT", "SCONJ", "VERB")))

# Sets of CoNLL-U's columns, a bit for each.
_ALL = -1
_DETAILS = 1 << conllu.LEMMA | 1 << conllu.XPOS | 1 << conllu.FEATS
_UPOS_ALONE, _SOME_DETAILS = 0.15, 0.1  # The shares of training sentences that show no details, and a random few.


class Annotations(Struct):
    """Reads tokens into the table."""

    lexicon: Lexicon
    morphology: Morphology
    trained: int  # The columns that training has seen filled. The model has no weights for any other.
    visible: int  # The columns in use for this sentence.
    learning: bool
    untagged: bool  # Some sentence began without the UPOS that training had.

    def __init__(self) -> None:
        super().__init__(lexicon=Lexicon(), morphology=Morphology())

    @inline
    def column(self, token: Token, number: int) -> int:
        """A column's hash, or 0 if it is empty or not in use."""
        found = token.column_key(number)
        if found == _EMPTY:
            return 0
        if self.learning:
            self.trained |= 1 << number
        return found if self.visible >> number & 1 else 0


@kernel
def _shown_in_training(search: Search) -> int:
    draw = search.random("columns")
    if draw < _UPOS_ALONE:
        return ~_DETAILS
    return (
        ~_DETAILS | int(search.random("which") * (1 << len(conllu.NAMES)))
        if draw < _UPOS_ALONE + _SOME_DETAILS
        else _ALL
    )


@kernel
def _read_columns(annotations: Annotations, token: Token, row: Table) -> None:
    lexicon = annotations.lexicon
    word = lexicon.word_of(token)
    row[FORM], row[SUFFIX], row[SHAPE] = lexicon.lower(word), lexicon.suffix(word, 3), lexicon.trait(word, CASE)
    lemma, xpos = annotations.column(token, conllu.LEMMA), annotations.column(token, conllu.XPOS)
    upos = annotations.column(token, conllu.UPOS) or xpos or mix(lexicon.suffix(word, 2), row[SHAPE])
    features = annotations.column(token, conllu.FEATS)
    syntactic, row[INFLECTION] = annotations.morphology.read(token, features)
    row[UPOS] = upos
    row[LEMMA] = lemma or token.column_key(conllu.FORM)
    row[TAG], row[MORPH] = mix(mix(upos, xpos), syntactic), mix(upos, features)
    row[KIND] = row[FORM] if upos in _FUNCTION_WORDS else row[TAG]
    row[SHAPE] = mix(upos, row[SHAPE])


@kernel
def _read_features(token: Token, row: Table) -> None:
    """In VW text the word is the first feature, and the tag the first in namespace p, or else the second."""
    form, tag = token.feature_key(0), token.feature_key(0, "p") or token.feature_key(1)
    row[FORM] = row[LEMMA] = row[SUFFIX] = row[KIND] = form
    row[UPOS] = row[TAG] = row[MORPH] = row[SHAPE] = tag


@kernel
def _link(words: Table) -> None:
    end = len(words) - 1
    for column in range(INFLECTION):
        words[end, column] = _END
    for word in range(1, end + 1):
        words[word, NEXT], words[word, PREVIOUS] = min(word + 1, end), word - 1
        words[word, MARKS] = words[word - 1, MARKS] + (words[word, UPOS] == _PUNCT)
        words[word, VERBS] = words[word - 1, VERBS] + (words[word, UPOS] == _VERB)
    words[end, PHRASE] = words[end, CLAUSE] = end
    for word in range(end, 1, -1):
        words[word - 1, PHRASE] = word if words[word, UPOS] in _PHRASE_HEADS else words[word, PHRASE]
        words[word - 1, CLAUSE] = word if words[word, UPOS] in _CLAUSE_SIGNS else words[word, CLAUSE]


@kernel
def read_words(search: Search, sentence: Sentence, annotations: Annotations, words: Table) -> None:
    """Fill a table of zeros."""
    annotations.lexicon.trim()
    annotations.learning = search.learning
    annotations.visible = _shown_in_training(search) if search.learning else annotations.trained or _ALL
    for token in sentence:
        if token.columns:
            _read_columns(annotations, token, words[token.index + 1])
        else:
            _read_features(token, words[token.index + 1])
    if annotations.trained >> conllu.UPOS & 1 and len(sentence) and sentence[0].column_key(conllu.UPOS) == _EMPTY:
        annotations.untagged = True
    _link(words)
