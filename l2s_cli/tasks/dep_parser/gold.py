"""The gold tree as the oracles need it: with one root, and lifted until no arcs cross.

A word's *block* is the longest run of words around it that all descend from it. An arc is projective if the
dependent lies in its head's block. Any other is lifted to the nearest ancestor in whose block it lies; blocks
nest, so the result is projective. `lowering` learns to undo this.
"""

from l2s_cli.sdk import MISSING, Int32, Records, Struct, inline, kernel
from l2s_cli.tasks.dep_parser.state import ROOT, Parse


class GoldNode(Struct):
    unlifted_head: Int32  # Or MISSING.
    head: Int32  # After lifting.
    has_root_relation: bool  # These two matter only among several words whose head is the root.
    is_uncased: bool  # As punctuation is.
    last_child: Int32
    previous_sibling: Int32
    entered: Int32  # A walk down the tree numbers the words. Those of a subtree run from this to the next.
    left: Int32
    block_first: Int32
    block_last: Int32


Gold = Records[GoldNode]  # A node for the root, and one for each word.


@kernel
def _list_children(gold: Gold) -> None:
    """Chain each word's children. A word whose head is missing counts as the root's."""
    for node in gold:
        node.last_child = 0
    for word in range(1, len(gold)):
        parent = gold[max(gold[word].head, ROOT)]
        gold[word].previous_sibling, parent.last_child = parent.last_child, word


@kernel
def _number_words(gold: Gold) -> None:
    _list_children(gold)
    word, count = gold[ROOT].last_child, 0
    while word != ROOT:
        count += 1
        gold[word].entered, following = count, gold[word].last_child
        while following == 0 and word != ROOT:
            gold[word].left, following = count, gold[word].previous_sibling
            word = max(gold[word].head, ROOT)
        word = following


@inline
def _claim_to_root(node: GoldNode) -> tuple[bool, int, bool]:
    return node.has_root_relation, node.left - node.entered, not node.is_uncased


@kernel
def _keep_one_root(gold: Gold) -> None:
    """Some treebanks attach punctuation or several clauses to the root. Attach all but the main one to that one."""
    main = ROOT
    for word in range(1, len(gold)):
        if gold[word].head == ROOT and (main == ROOT or _claim_to_root(gold[word]) > _claim_to_root(gold[main])):
            main = word
    for word in range(1, len(gold)):
        if gold[word].head == ROOT and word != main:
            gold[word].head = gold[word].unlifted_head = main
    _number_words(gold)


@inline
def _descends(gold: Gold, word: int, ancestor: int) -> bool:
    return gold[ancestor].entered <= gold[word].entered <= gold[ancestor].left


@kernel
def _lift(gold: Gold) -> None:
    last = len(gold) - 1
    for word in range(1, last + 1):
        edge = word
        while edge > 1 and _descends(gold, edge - 1, word):
            edge = gold[edge - 1].block_first
        gold[word].block_first = edge
    for word in range(last, 0, -1):
        edge = word
        while edge < last and _descends(gold, edge + 1, word):
            edge = gold[edge + 1].block_last
        gold[word].block_last = edge
    for word in range(1, last + 1):
        head = gold[word].unlifted_head
        while head != ROOT and not gold[head].block_first <= word <= gold[head].block_last:
            head = gold[head].unlifted_head
        gold[word].head = head


@kernel
def prepare(gold: Gold) -> None:
    """Fill in the nodes from each `unlifted_head`. The reader has checked that these have no cycle.

    A tree with heads missing is not lifted, since nothing shows which of its arcs are projective.
    """
    is_complete, roots = True, 0
    for word in range(1, len(gold)):
        head = gold[word].head = gold[word].unlifted_head
        is_complete, roots = is_complete and head != MISSING, roots + (head == ROOT)
    _number_words(gold)
    if roots > 1:
        _keep_one_root(gold)
    if is_complete:
        _lift(gold)
        _list_children(gold)


@kernel
def children_in_buffer(parse: Parse, gold: Gold, word: int) -> int:
    count, child = 0, gold[word].last_child
    while child >= parse.at.front:
        count, child = count + 1, gold[child].previous_sibling
    return count


@kernel
def headless_children_in_stack(parse: Parse, gold: Gold, word: int) -> int:
    count, child = 0, gold[word].last_child
    while child:
        count += parse.nodes[child].stacked and parse.nodes[child].rel == 0
        child = gold[child].previous_sibling
    return count


@inline
def head_is_stacked(parse: Parse, gold: Gold, word: int) -> bool:
    return gold[word].head != MISSING and parse.nodes[gold[word].head].stacked
