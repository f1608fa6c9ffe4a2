"""The templates of each kind of decision. Their paths read the fields of `Node` and `Word`.

s0, s1… are the stack from its top, and b0, b1… the buffer from its front.
"""

from l2s_cli.sdk import Records, Search, inline, kernel
from l2s_cli.sdk.paths import PathTemplates
from l2s_cli.tasks.dep_parser.morphology import agreement
from l2s_cli.tasks.dep_parser.state import Node, Parse
from l2s_cli.tasks.dep_parser.words import Word

_ANCHORS = ("s0", "b0", "head", "word", "other")
_ALIASES = {"s1": "s0.below", "s2": "s1.below", "b1": "b0.next", "b2": "b1.next"}
_FUNCTIONS = ("distance", "agreement", "marks", "verbs")
_DISTANCE, _AGREEMENT, _MARKS, _VERBS = range(len(_FUNCTIONS))

# For the moves of either system.
MOVE = """
form@s0 tag@s0 lemma@s0+upos@s0 morph@s0 form@b0 tag@b0 lemma@b0+upos@b0 morph@b0 form@b1 tag@b1 kind@b2
upos@s0+upos@b0 tag@s0+tag@b0 form@s0+upos@b0 upos@s0+form@b0 lemma@s0+lemma@b0 morph@s0+morph@b0
tag@b0+tag@b1 form@b0+upos@b1 upos@b0+form@b1 suffix@s0+upos@b0 upos@s0+suffix@b0 lemma@s1+form@b0.left
upos@s0+upos@b0+upos@b1 upos@s0+upos@b0+kind@b1 kind@s0+kind@b0+kind@b1 shape@s0+shape@b0+shape@b1
upos@b0+upos@b1+upos@b2 upos@s0+upos@b0+upos@b1+upos@b2 upos@s1+upos@s0+upos@b0+upos@b1
upos@s2+upos@s1+upos@s0+upos@b0 kind@s1+kind@s0+kind@b0 shape@s1+shape@s0+shape@b0
upos@s0+upos@b0+distance(s0,b0) kind@s0+distance(s0,b0) kind@b0+distance(s0,b0)
upos@s0+upos@b0+marks(s0,b0)+rel@b0.left upos@s0+upos@b0+agreement(s0,b0)+rel@b0.left
form@s0.left+upos@s0 kind@s0.right+upos@s0 form@b0.left+upos@b0 lemma@s0+form@b0.left
upos@s0+upos@b0+rel@s0.left upos@s0+upos@b0+rel@s0.right upos@s0+upos@b0+rel@b0.left
upos@s0+upos@b0+form@b0.left upos@s0+form@s0.left+upos@b0 upos@s0+upos@b0+kind@b0.left.inner
tag@s0+left_rels@s0 upos@s0+right_rels@s0 tag@b0+left_rels@b0
upos@s0+left_rels@s0+upos@b0 upos@s0+upos@b0+left_rels@b0 left_rels@s0+left_rels@b0+upos@b0
upos@s0+upos@b0+rel@b0.left+rel@b0.left.inner upos@s0+upos@b0+rel@s0.right+rel@s0.right.inner
upos@s0+kind@b0+tag@b0.phrase upos@s0+kind@b0+tag@b0.clause
kind@s0.previous+upos@s0+upos@b0 upos@s0+kind@s0.next+upos@b0 upos@s0+kind@b0.previous+upos@b0
"""

# Here the arcs in question join s0 to s1 or to b0.
HYBRID = """
form@s1 tag@s1 upos@s1+upos@s0 tag@s1+tag@s0 lemma@s1+upos@s0 upos@s1+form@s0 lemma@s1+lemma@s0
morph@s1+morph@s0 upos@s1+suffix@s0 upos@s1+upos@s0+upos@b0 upos@s1+upos@s0+kind@b0 upos@s2+upos@s1+upos@s0
upos@s1+upos@s0+distance(s1,s0) upos@s1+upos@s0+marks(s1,s0) upos@s1+upos@s0+agreement(s1,s0)
upos@s1+upos@s0+rel@s0.left upos@s1+upos@s0+form@s0.left lemma@s1+form@s0.left lemma@s2+form@s0.left
upos@s1+upos@s0+rel@s1.right upos@s1+upos@s0+form@s1.left upos@s2+upos@s1+upos@s0+kind@s0.left
upos@s1+upos@s0+left_rels@s0 upos@s1+upos@s0+left_rels@s1 upos@s1+upos@s0+right_rels@s1
left_rels@s1+left_rels@s0+upos@s0 upos@s1+upos@s0+kind@b0+upos@b0.phrase upos@s1+tag@s0+tag@b0.clause
"""

# Here they join s0 to b0, and s0 has a relation if s1 is its head.
EAGER = """
rel@s0+upos@s0+upos@b0 rel@s0+tag@s0+tag@b0 rel@s0+tag@s1+tag@b0 rel@s0+upos@s0+kind@b0 rel@s0+kind@b0+upos@b1
rel@s0+upos@s1+upos@s0+upos@b0 rel@s0+upos@s1+upos@b0+rel@b0.left rel@s0+upos@s0+upos@b0+rel@b0.left
rel@s0+rel@s1+upos@b0+rel@b0.left rel@s0+rel@s1+rel@s2+kind@b0 rel@s0+upos@s1+upos@s0+kind@b0.left
rel@s0+upos@s0+upos@b0+left_rels@b0 rel@s0+upos@s1+upos@b0+agreement(s1,b0) upos@s0+upos@b0+verbs(s0,b0)
upos@s0+upos@b0+distance(s0,b0.reach)+rel@b0.left upos@s0+kind@b0.reach.previous+kind@b0.reach+upos@b0
lemma@s0+rel@b0.left+upos@b0 kind@s0.left+kind@b0.left upos@s0+form@b0.left+lemma@b0 lemma@s0+tag@b0
upos@s0+tag@b0+kind@b0.left tag@s0+upos@b0+kind@b0.left upos@s0+right_rels@s0+upos@b0+rel@b0.left
lemma@s1+lemma@b0 lemma@s2+form@b0.left left_rels@s1+upos@s0+upos@b0 kind@s1.left+rel@s0+rel@b0.left
kind@s0.reach+upos@s0+kind@b0 upos@s0+upos@b0+upos@b0.phrase+upos@b0.phrase.phrase
upos@s0+upos@b0+kind@b0.clause+upos@b0.clause.clause
"""

# For the arc from `head` to `word`.
RELATION = """
form@word tag@word morph@word suffix@word lemma@word+upos@head lemma@head+upos@word lemma@head+rel@word.left
upos@head+upos@word tag@head+tag@word morph@head+tag@word shape@head+shape@word
upos@head+upos@word+distance(head,word) upos@head+upos@word+agreement(head,word)
upos@head+upos@word+left_rels@word upos@head+upos@word+kind@word.left upos@word+kind@word.left.inner
upos@head+upos@word+left_rels@head upos@head+upos@word+right_rels@head tag@head+upos@word+rel@head.left
upos@head+upos@word+kind@word.previous upos@head+upos@word+kind@word.next upos@head+upos@word+kind@s1
upos@word+kind@head.previous upos@word+kind@head.next
"""

# For whether `word` belongs below its `head`, once the tree is whole.
LIFTED = """
rel@word+kind@word rel@word+tag@head rel@word+upos@head+distance(head,word) rel@word+kind@word.left
rel@word+rel@word.inner+upos@head rel@word+kind@word.inner rel@word+rel@word.inner+rel@word.inner.inner
rel@word+left_rels@head rel@word+right_rels@head rel@word+kind@word.previous rel@word+kind@word.next
"""

# For giving it to `other`.
LOWER = """
rel@word+rel@other+distance(head,other) rel@word+tag@other+rel@other rel@word+lemma@other tag@word+tag@other
rel@word+rel@other+rel@other.head rel@word+distance(word,other) form@word+rel@other form@word.left+lemma@other
rel@word+left_rels@other rel@word+right_rels@other rel@word+upos@other+agreement(word,other)
rel@word+upos@other+verbs(word,other) rel@word+upos@other+marks(word,other)
"""

# For the first guesses under a budget.
CHEAP_MOVE = """
lemma@s0 lemma@b0 rel@s0+tag@s0+tag@b0 upos@s0+upos@b0+kind@b1 upos@s0+upos@b0+upos@b1+upos@b2
rel@s0+upos@s1+upos@s0+upos@b0 rel@s0+upos@s0+upos@b0+left_rels@b0 upos@s0+left_rels@s0+upos@b0
upos@s0+upos@b0+kind@b0.left upos@s0+kind@b0 kind@s0+upos@b0 upos@s1+upos@s0+kind@s0.left
upos@s0+upos@b0+distance(s0,b0) upos@s0+upos@b0+upos@b0.phrase
"""

CHEAP_RELATION = """
kind@word lemma@word tag@head+upos@word+rel@word.left upos@head+tag@word upos@word+left_rels@head
upos@head+upos@word+distance(head,word)
"""


def templates(text: str, dropout: float = 0.0) -> PathTemplates:
    return PathTemplates(text, Node, Word, _ANCHORS, _ALIASES, _FUNCTIONS, dropout)


@inline
def _bucket(distance: int) -> int:
    size = abs(distance)
    size = min(size, 6) + (size >= 8) + (size >= 12) + (size >= 20)
    return size if distance > 0 else -size


@inline
def _compare(words: Records[Word], function: int, first: int, second: int) -> int:
    """The distance between two words, their agreement, or how many marks or verbs lie between them."""
    if function == _DISTANCE:
        return _bucket(second - first) if first else 0
    if function == _AGREEMENT:
        return agreement(words[first].inflection, words[second].inflection)
    start, end = words[min(first, second)], words[max(first, second, 1) - 1]
    return min(end.marks - start.marks if function == _MARKS else end.verbs - start.verbs, 3)


@kernel
def describe(
    search: Search, templates: PathTemplates, parse: Parse, words: Records[Word], focus: tuple[int, int, int]
) -> None:
    """Give the next decision its features. `focus` holds the anchors head, word and other."""
    if search.needs_features:
        values, (head, word, other) = templates.values, focus
        templates.follow((parse.at.top, parse.at.front, head, word, other), parse.nodes, words)
        for call in templates.calls:
            values[call.result] = _compare(words, call.function, values[call.first], values[call.second])
        templates.add_features(search)
