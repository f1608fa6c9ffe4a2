"""A sentence's noun phrases, found from its tree, and the form of each: an article and a number.

A phrase is described in the same way whichever form it has, so that an injected error leaves no trace but itself.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.features.lexicon import Lexicon
from l2s_cli.formats.conllu import DEPREL, UPOS
from l2s_cli.native import inline, kernel
from l2s_cli.native.primitives import code_point
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.grammar.english import inflection, is_variable, stem_keys

# A form is 2 · article + (1 if plural).
ARTICLES = ("", "a", "the")
NONE, INDEFINITE, DEFINITE = range(3)
FORMS = 6

# What is known of each word. Those from START on are of its dependents: a position, or ABSENT.
KEY, TAG, ENDING, VERB_ENDING, ARTICLE, HEAD, LEFTMOST, IS_HEAD, FORM, ARTICLE_VARIES, NUMBER_VARIES = range(11)
START, DETERMINER, OWN_ARTICLE, NUMERAL, ADJECTIVE, COMPOUND, CASE, VERB, SUBJECT, AFTER, TRAITS = range(11, 22)
ABSENT = -1

_PREDETERMINERS = ("such", "all", "both", "half", "quite", "what")
_ARTICLE_WORDS = ("", "a", "an", "the")
_INSIDE = ("compound", "flat", "fixed", "goeswith", "nmod:desc")
_MODIFIERS = ("amod", "compound", "nummod", "nmod:desc")
_DETERMINERS = ("det", "det:predet", "nmod:poss")


class Words(NamedTuple):
    traits: NDArray[Any]  # By word and trait.
    heads: NDArray[Any]  # How many phrases there are, then the head of each.


@inline
def _place_among(word: str, words: tuple[str, ...]) -> int:
    """Ignoring the case of ASCII letters; ABSENT if it is not there."""
    for place in range(len(words)):
        same = 0
        while len(word) == len(words[place]) > same and code_point(word, same) | 0x20 == code_point(words[place], same):
            same += 1
        if same == len(word) == len(words[place]):
            return place
    return ABSENT


@kernel
def _read_word(sentence: Sentence, lexicon: Lexicon, at: int, word: NDArray[Any]) -> None:
    token = sentence[at]
    text, tag, number = token.text, token.column(UPOS), lexicon.word_of(token)
    if tag == "_" or not token.labelled:
        token.reject("the word lacks UPOS or HEAD; run the text through a tagger and a parser first")
    word[KEY], word[TAG], word[ENDING] = lexicon.lower(number), token.column_key(UPOS), lexicon.suffix(number, 3)
    word[VERB_ENDING] = lexicon.suffix(number, 1) if tag == "VERB" else 0
    word[HEAD], word[LEFTMOST], word[START] = token.head - 1, at, at
    word[ARTICLE] = (max(_place_among(text, _ARTICLE_WORDS), 0) + 1) // 2 if tag == "DET" else NONE
    word[IS_HEAD] = (tag == "NOUN" or tag == "PROPN") and _place_among(token.column(DEPREL), _INSIDE) == ABSENT
    word[FORM], word[NUMBER_VARIES] = 0, False
    if tag == "NOUN" or tag == "PROPN":
        rule, plural = inflection(text)
        varies = is_variable(text, rule)
        word[FORM], word[NUMBER_VARIES] = plural and varies, varies and tag == "NOUN"
        if word[NUMBER_VARIES]:
            word[KEY], word[ENDING] = stem_keys(text, rule, plural)
    if _place_among(text, _PREDETERMINERS) != ABSENT:
        word[TAG] = word[KEY]  # A treebank tags "such" by whether an article follows.


@kernel
def _attach(sentence: Sentence, traits: NDArray[Any], at: int) -> None:
    """Tell a word's head of it. Going left to right, the word has already heard from those before it."""
    word, head, relation = traits[at], traits[traits[at, HEAD]], sentence[at].column(DEPREL)
    if relation == "cop" or relation == "aux" or relation == "aux:pass":
        head[VERB] = at if head[VERB] == ABSENT else head[VERB]
    elif relation == "nsubj" or relation == "expl":
        head[SUBJECT] = at
    elif at > word[HEAD]:
        head[AFTER] = at if head[AFTER] == ABSENT and relation != "punct" else head[AFTER]
    elif word[ARTICLE]:
        head[OWN_ARTICLE] = at
    elif word[TAG] == word[KEY]:
        pass  # A predeterminer stands before the article.
    elif relation == "case":
        head[CASE] = at
    elif _place_among(relation, _DETERMINERS) != ABSENT:
        head[DETERMINER] = at
    elif _place_among(relation, _MODIFIERS) != ABSENT:
        head[START] = min(head[START], word[LEFTMOST])
        head[ADJECTIVE if relation == "amod" else NUMERAL if relation == "nummod" else COMPOUND] = at
    if at < word[HEAD] and not word[ARTICLE]:
        head[LEFTMOST] = min(head[LEFTMOST], word[LEFTMOST])


@kernel
def _settle(words: Words, at: int, taken: int) -> None:
    """An article may change only if it stands, or would stand, right before the phrase and is the phrase's alone."""
    word, traits = words.traits[at], words.traits
    start, own = word[START], word[OWN_ARTICLE]
    before = traits[start - 1, ARTICLE] if start else NONE
    is_clear = own == ABSENT or own == start - 1
    word[ARTICLE_VARIES] = is_clear and word[DETERMINER] == ABSENT and start > taken and not traits[start, ARTICLE]
    word[FORM] += 2 * (before if word[ARTICLE_VARIES] else traits[own, ARTICLE] if own != ABSENT else NONE)
    if word[ARTICLE_VARIES] or word[NUMBER_VARIES]:
        words.heads[0] += 1
        words.heads[words.heads[0]] = at


@kernel
def read_words(search: Search, sentence: Sentence, lexicon: Lexicon) -> Words:
    words = Words(search.scratch_table(len(sentence), TRAITS, ABSENT), search.scratch(len(sentence) + 1))
    if search.first_run:
        lexicon.trim()
        for at in range(len(sentence)):
            _read_word(sentence, lexicon, at, words.traits[at])
        for at in range(len(sentence)):
            if words.traits[at, HEAD] != ABSENT:
                _attach(sentence, words.traits, at)
        taken = ABSENT
        for at in range(len(sentence)):
            if words.traits[at, IS_HEAD]:
                _settle(words, at, taken)
                taken = at
    return words
