"""A sentence's noun phrases, found from its tree, and the form of each: an article and a number.

A phrase is described in the same way whichever form it has, so that an injected error leaves no trace but itself.
"""

from l2s_cli.sdk import Records, Search, Sentence, Struct, Token, code_point, inline, kernel
from l2s_cli.sdk.formats import DEPREL, UPOS
from l2s_cli.tasks.grammar.english import inflection, is_variable, stem_keys

# A form is 2 · article + (1 if plural).
ARTICLES = ("", "a", "the")
NONE, INDEFINITE, DEFINITE = range(3)
FORMS = 6

ABSENT = -1

_PREDETERMINERS = ("such", "all", "both", "half", "quite", "what")
_ARTICLE_WORDS = ("", "a", "an", "the")
_INSIDE = ("compound", "flat", "fixed", "goeswith", "nmod:desc")
_MODIFIERS = ("amod", "compound", "nummod", "nmod:desc")
_DETERMINERS = ("det", "det:predet", "nmod:poss")


class Word(Struct):
    key: int  # A hash of it in lower case; of a noun, in the singular.
    tag: int
    ending: int
    verb_ending: int
    relation: int
    article: int  # Which one it is, or NONE.
    head: int
    leftmost: int  # The first word beneath it, articles aside.
    # The phrase that it heads, if it is a noun.
    is_head: bool
    start: int  # The first word after the article.
    form: int
    article_varies: bool
    number_varies: bool
    # The places of some of its dependents, or ABSENT.
    determiner: int
    own_article: int
    numeral: int
    adjective: int
    compound: int
    case: int
    verb: int
    subject: int
    after: int


# A sentence's words, and then one that is all zeros, which stands for any place outside the sentence.
Words = Records[Word]


@inline
def word_at(words: Words, place: int) -> Word:
    return words[place if 0 <= place < len(words) else len(words) - 1]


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
def _read_word(token: Token, word: Word) -> None:
    text, tag = token.text, token.column(UPOS)
    if tag == "_" or not token.labelled:
        token.reject("the word lacks UPOS or HEAD; run the text through a tagger and a parser first")
    word.key, word.tag, word.ending = token.lower, token.column_key(UPOS), token.suffix(3)
    word.relation, word.head, word.leftmost, word.start = (
        token.column_key(DEPREL),
        token.head - 1,
        token.index,
        token.index,
    )
    word.determiner = word.own_article = word.numeral = word.adjective = word.compound = ABSENT
    word.case = word.verb = word.subject = word.after = ABSENT
    if tag == "VERB":
        word.verb_ending = token.suffix(1)
    elif tag == "DET":
        word.article = (max(_place_among(text, _ARTICLE_WORDS), 0) + 1) // 2
    elif tag == "NOUN" or tag == "PROPN":
        rule, plural = inflection(text)
        varies = is_variable(text, rule)
        word.is_head = _place_among(token.column(DEPREL), _INSIDE) == ABSENT
        word.form, word.number_varies = plural and varies, varies and tag == "NOUN"
        if word.number_varies:
            word.key, word.ending = stem_keys(text, rule, plural)
    if _place_among(text, _PREDETERMINERS) != ABSENT:
        word.tag = word.key  # A treebank tags "such" by whether an article follows.


@kernel
def _attach(words: Words, at: int, relation: str) -> None:
    """Record a word among its head's dependents. Going left to right, its own earlier dependents are recorded."""
    word = words[at]
    head = words[word.head]
    if relation == "cop" or relation == "aux" or relation == "aux:pass":
        head.verb = at if head.verb == ABSENT else head.verb
    elif relation == "nsubj" or relation == "expl":
        head.subject = at
    elif at > word.head:
        head.after = at if head.after == ABSENT and relation != "punct" else head.after
    elif word.article:
        head.own_article = at
    elif word.tag == word.key:
        pass  # A predeterminer stands before the article.
    elif relation == "case":
        head.case = at
    elif _place_among(relation, _DETERMINERS) != ABSENT:
        head.determiner = at
    elif _place_among(relation, _MODIFIERS) != ABSENT:
        head.start = min(head.start, word.leftmost)
        if relation == "amod":
            head.adjective = at
        elif relation == "nummod":
            head.numeral = at
        else:
            head.compound = at
    if at < word.head and not word.article:
        head.leftmost = min(head.leftmost, word.leftmost)


@kernel
def _find_article(words: Words, word: Word, previous_head: int) -> None:
    """An article may change only if it stands, or would stand, right before the phrase and is the phrase's alone."""
    start, own = word.start, word.own_article
    is_clear = (own == ABSENT or own == start - 1) and start > previous_head and not words[start].article
    word.article_varies = is_clear and word.determiner == ABSENT
    word.form += 2 * word_at(words, start - 1 if word.article_varies else own).article


@kernel
def read_words(search: Search, sentence: Sentence) -> Words:
    words = search.scratch_records(Word, len(sentence) + 1)
    if search.first_run:
        for token in sentence:
            _read_word(token, words[token.index])
        for token in sentence:
            if words[token.index].head != ABSENT:
                _attach(words, token.index, token.column(DEPREL))
        previous_head = ABSENT
        for at in range(len(sentence)):
            if words[at].is_head:
                _find_article(words, words[at], previous_head)
                previous_head = at
    return words
