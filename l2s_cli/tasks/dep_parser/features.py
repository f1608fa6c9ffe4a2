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
s0.form s0.tag s0.lemma+s0.upos s0.morph b0.form b0.tag b0.lemma+b0.upos b0.morph b1.form b1.tag b2.kind
s0.upos+b0.upos s0.tag+b0.tag s0.form+b0.upos s0.upos+b0.form s0.lemma+b0.lemma s0.morph+b0.morph
b0.tag+b1.tag b0.form+b1.upos b0.upos+b1.form s0.suffix+b0.upos s0.upos+b0.suffix s1.lemma+b0.left.form
s0.upos+b0.upos+b1.upos s0.upos+b0.upos+b1.kind s0.kind+b0.kind+b1.kind s0.shape+b0.shape+b1.shape
b0.upos+b1.upos+b2.upos s0.upos+b0.upos+b1.upos+b2.upos s1.upos+s0.upos+b0.upos+b1.upos
s2.upos+s1.upos+s0.upos+b0.upos s1.kind+s0.kind+b0.kind s1.shape+s0.shape+b0.shape
s0.upos+b0.upos+distance(s0,b0) s0.kind+distance(s0,b0) b0.kind+distance(s0,b0)
s0.upos+b0.upos+marks(s0,b0)+b0.left.rel s0.upos+b0.upos+agreement(s0,b0)+b0.left.rel
s0.left.form+s0.upos s0.right.kind+s0.upos b0.left.form+b0.upos s0.lemma+b0.left.form
s0.upos+b0.upos+s0.left.rel s0.upos+b0.upos+s0.right.rel s0.upos+b0.upos+b0.left.rel
s0.upos+b0.upos+b0.left.form s0.upos+s0.left.form+b0.upos s0.upos+b0.upos+b0.left.inner.kind
s0.tag+s0.left_rels s0.upos+s0.right_rels b0.tag+b0.left_rels
s0.upos+s0.left_rels+b0.upos s0.upos+b0.upos+b0.left_rels s0.left_rels+b0.left_rels+b0.upos
s0.upos+b0.upos+b0.left.rel+b0.left.inner.rel s0.upos+b0.upos+s0.right.rel+s0.right.inner.rel
s0.upos+b0.kind+b0.phrase.tag s0.upos+b0.kind+b0.clause.tag
s0.previous.kind+s0.upos+b0.upos s0.upos+s0.next.kind+b0.upos s0.upos+b0.previous.kind+b0.upos
"""

# Here the arcs in question join s0 to s1 or to b0.
HYBRID = """
s1.form s1.tag s1.upos+s0.upos s1.tag+s0.tag s1.lemma+s0.upos s1.upos+s0.form s1.lemma+s0.lemma
s1.morph+s0.morph s1.upos+s0.suffix s1.upos+s0.upos+b0.upos s1.upos+s0.upos+b0.kind s2.upos+s1.upos+s0.upos
s1.upos+s0.upos+distance(s1,s0) s1.upos+s0.upos+marks(s1,s0) s1.upos+s0.upos+agreement(s1,s0)
s1.upos+s0.upos+s0.left.rel s1.upos+s0.upos+s0.left.form s1.lemma+s0.left.form s2.lemma+s0.left.form
s1.upos+s0.upos+s1.right.rel s1.upos+s0.upos+s1.left.form s2.upos+s1.upos+s0.upos+s0.left.kind
s1.upos+s0.upos+s0.left_rels s1.upos+s0.upos+s1.left_rels s1.upos+s0.upos+s1.right_rels
s1.left_rels+s0.left_rels+s0.upos s1.upos+s0.upos+b0.kind+b0.phrase.upos s1.upos+s0.tag+b0.clause.tag
"""

# Here they join s0 to b0, and s0 has a relation if s1 is its head.
EAGER = """
s0.rel+s0.upos+b0.upos s0.rel+s0.tag+b0.tag s0.rel+s1.tag+b0.tag s0.rel+s0.upos+b0.kind s0.rel+b0.kind+b1.upos
s0.rel+s1.upos+s0.upos+b0.upos s0.rel+s1.upos+b0.upos+b0.left.rel s0.rel+s0.upos+b0.upos+b0.left.rel
s0.rel+s1.rel+b0.upos+b0.left.rel s0.rel+s1.rel+s2.rel+b0.kind s0.rel+s1.upos+s0.upos+b0.left.kind
s0.rel+s0.upos+b0.upos+b0.left_rels s0.rel+s1.upos+b0.upos+agreement(s1,b0) s0.upos+b0.upos+verbs(s0,b0)
s0.upos+b0.upos+distance(s0,b0.reach)+b0.left.rel s0.upos+b0.reach.previous.kind+b0.reach.kind+b0.upos
s0.lemma+b0.left.rel+b0.upos s0.left.kind+b0.left.kind s0.upos+b0.left.form+b0.lemma s0.lemma+b0.tag
s0.upos+b0.tag+b0.left.kind s0.tag+b0.upos+b0.left.kind s0.upos+s0.right_rels+b0.upos+b0.left.rel
s1.lemma+b0.lemma s2.lemma+b0.left.form s1.left_rels+s0.upos+b0.upos s1.left.kind+s0.rel+b0.left.rel
s0.reach.kind+s0.upos+b0.kind s0.upos+b0.upos+b0.phrase.upos+b0.phrase.phrase.upos
s0.upos+b0.upos+b0.clause.kind+b0.clause.clause.upos
"""

# For the arc from `head` to `word`.
RELATION = """
word.form word.tag word.morph word.suffix word.lemma+head.upos head.lemma+word.upos head.lemma+word.left.rel
head.upos+word.upos head.tag+word.tag head.morph+word.tag head.shape+word.shape
head.upos+word.upos+distance(head,word) head.upos+word.upos+agreement(head,word)
head.upos+word.upos+word.left_rels head.upos+word.upos+word.left.kind word.upos+word.left.inner.kind
head.upos+word.upos+head.left_rels head.upos+word.upos+head.right_rels head.tag+word.upos+head.left.rel
head.upos+word.upos+word.previous.kind head.upos+word.upos+word.next.kind head.upos+word.upos+s1.kind
word.upos+head.previous.kind word.upos+head.next.kind
"""

# For whether `word` belongs below its `head`, once the tree is whole.
LIFTED = """
word.rel+word.kind word.rel+head.tag word.rel+head.upos+distance(head,word) word.rel+word.left.kind
word.rel+word.inner.rel+head.upos word.rel+word.inner.kind word.rel+word.inner.rel+word.inner.inner.rel
word.rel+head.left_rels word.rel+head.right_rels word.rel+word.previous.kind word.rel+word.next.kind
"""

# For giving it to `other`.
LOWER = """
word.rel+other.rel+distance(head,other) word.rel+other.tag+other.rel word.rel+other.lemma word.tag+other.tag
word.rel+other.rel+other.head.rel word.rel+distance(word,other) word.form+other.rel word.left.form+other.lemma
word.rel+other.left_rels word.rel+other.right_rels word.rel+other.upos+agreement(word,other)
word.rel+other.upos+verbs(word,other) word.rel+other.upos+marks(word,other)
"""

# For the first guesses under a budget.
CHEAP_MOVE = """
s0.lemma b0.lemma s0.rel+s0.tag+b0.tag s0.upos+b0.upos+b1.kind s0.upos+b0.upos+b1.upos+b2.upos
s0.rel+s1.upos+s0.upos+b0.upos s0.rel+s0.upos+b0.upos+b0.left_rels s0.upos+s0.left_rels+b0.upos
s0.upos+b0.upos+b0.left.kind s0.upos+b0.kind s0.kind+b0.upos s1.upos+s0.upos+s0.left.kind
s0.upos+b0.upos+distance(s0,b0) s0.upos+b0.upos+b0.phrase.upos
"""

CHEAP_RELATION = """
word.kind word.lemma head.tag+word.upos+word.left.rel head.upos+word.tag word.upos+head.left_rels
head.upos+word.upos+distance(head,word)
"""


def templates(text: str) -> PathTemplates:
    return PathTemplates(text, Node, Word, _ANCHORS, _ALIASES, _FUNCTIONS)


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
