"""The gold tree as the oracles need it: checked, and lifted until no arcs cross.

A word's *block* is the longest run of words around it that all descend from it. An arc is projective if the
dependent lies in its head's block. Any other is lifted to the nearest ancestor in whose block it lies; blocks
nest, so the result is projective. `lowering` learns to undo this.
"""

from l2s_cli.features.block import MISSING
from l2s_cli.native import inline, kernel
from l2s_cli.tasks.dep_parser.state import FRONT, RELATION, ROOT, STACKED, Table

# A row for the root and one for each word.
TRUE_HEAD = 0  # As in the data, or MISSING.
GOLD_HEAD = 1  # After lifting.
_FIRST_CHILD, _NEXT_SIBLING = 2, 3
_ENTERED, _LEFT_AT = 4, 5  # A walk down the tree numbers the words; a subtree's numbers run between these.
_BLOCK_FIRST, _BLOCK_LAST = 6, 7
COLUMNS = 8


@kernel
def _list_children(gold: Table) -> None:
    """Chain each word's children, from the last to the first."""
    for word in range(len(gold)):
        gold[word, _FIRST_CHILD] = 0
    for word in range(1, len(gold)):
        head = max(gold[word, GOLD_HEAD], ROOT)
        gold[word, _NEXT_SIBLING], gold[head, _FIRST_CHILD] = gold[head, _FIRST_CHILD], word


@kernel
def _walk(gold: Table) -> None:
    """Number the words that descend from the root, or from a word whose head is missing."""
    word, count = gold[ROOT, _FIRST_CHILD], 0
    while word != ROOT:
        count += 1
        gold[word, _ENTERED], following = count, gold[word, _FIRST_CHILD]
        while following == 0 and word != ROOT:
            gold[word, _LEFT_AT], following = count, gold[word, _NEXT_SIBLING]
            word = max(gold[word, GOLD_HEAD], ROOT)
        word = following


@inline
def _descends(gold: Table, word: int, ancestor: int) -> bool:
    return bool(gold[ancestor, _ENTERED] <= gold[word, _ENTERED] <= gold[ancestor, _LEFT_AT])


@kernel
def _lift(gold: Table) -> None:
    last = len(gold) - 1
    for word in range(1, last + 1):
        edge = word
        while edge > 1 and _descends(gold, edge - 1, word):
            edge = gold[edge - 1, _BLOCK_FIRST]
        gold[word, _BLOCK_FIRST] = edge
    for word in range(last, 0, -1):
        edge = word
        while edge < last and _descends(gold, edge + 1, word):
            edge = gold[edge + 1, _BLOCK_LAST]
        gold[word, _BLOCK_LAST] = edge
    for word in range(1, last + 1):
        head = gold[word, TRUE_HEAD]
        while head != ROOT and not gold[head, _BLOCK_FIRST] <= word <= gold[head, _BLOCK_LAST]:
            head = gold[head, TRUE_HEAD]
        gold[word, GOLD_HEAD] = head


@kernel
def prepare(gold: Table) -> int:
    """Fill a table of zeros from its `TRUE_HEAD`s. Returns a word that is on a cycle, or 0.

    A tree with heads missing is not lifted, since nothing shows which of its arcs are projective.
    """
    complete = True
    for word in range(1, len(gold)):
        gold[word, GOLD_HEAD] = gold[word, TRUE_HEAD]
        complete &= gold[word, TRUE_HEAD] != MISSING
    _list_children(gold)
    _walk(gold)
    for word in range(1, len(gold)):
        if not gold[word, _ENTERED]:
            above = word
            for _ in range(len(gold)):
                above = gold[above, TRUE_HEAD]
            return above
    if complete:
        _lift(gold)
        _list_children(gold)
    return 0


@kernel
def children_in_buffer(state: Table, gold: Table, word: int) -> int:
    count, child = 0, gold[word, _FIRST_CHILD]
    while child >= state[FRONT]:
        count, child = count + 1, gold[child, _NEXT_SIBLING]
    return count


@kernel
def headless_children_in_stack(state: Table, gold: Table, word: int) -> int:
    count, child = 0, gold[word, _FIRST_CHILD]
    while child:
        count += state[child, STACKED] == 1 and state[child, RELATION] == 0
        child = gold[child, _NEXT_SIBLING]
    return count


@inline
def head_is_stacked(state: Table, gold: Table, word: int) -> bool:
    return bool(gold[word, GOLD_HEAD] != MISSING and state[gold[word, GOLD_HEAD], STACKED] == 1)
