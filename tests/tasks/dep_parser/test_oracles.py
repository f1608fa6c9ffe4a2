"""The transition systems and the lifting of trees against brute force, with no learning."""

import itertools

import numpy as np
import pytest

from l2s_cli.features.block import MISSING
from l2s_cli.tasks.dep_parser import arc_eager, arc_hybrid, gold, state
from tests.tasks.dep_parser.trees import ancestors, is_projective, is_tree, spans_only_descendants


def trees(size):
    return [heads for heads in itertools.product(range(size + 1), repeat=size) if is_tree(heads)]


def prepared(heads):
    table = np.zeros((len(heads) + 1, gold.COLUMNS), np.int64)
    table[1:, gold.TRUE_HEAD] = heads
    return table, gold.prepare(table)


def explore(system, size):
    """Every state that can be reached, each with the trees that each of its moves can lead to."""
    found = []

    def endings(table, left, made):
        if not left:
            assert table[state.TOP] == state.ROOT
            assert is_tree(table[1 : size + 1, state.HEAD].tolist())
            return {made}
        by_move = {}
        for move in state.MOVES:
            if system.is_legal(table, move):
                after, ((head, word), pushes) = table.copy(), system.effect(table, move)
                if word:
                    state.attach(after, head, word, 1)
                (state.push if pushes else state.pop)(after)
                leftover = move == state.REDUCE and head != state.ROOT
                by_move[move] = endings(after, left - 1, made | {(head, word)} if word and not leftover else made)
        found.append((table, by_move))
        return set().union(*by_move.values())

    first = np.zeros((size + state.EXTRA_ROWS, state.COLUMNS), np.int64)
    state.start(first)
    endings(first, 2 * size, frozenset())
    return found


@pytest.mark.parametrize("system", [arc_hybrid, arc_eager])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_a_move_costs_the_arcs_that_the_best_ending_loses(system, size):
    states = explore(system, size)
    for heads in filter(is_projective, trees(size)):
        arcs, (table, _) = {(head, word) for word, head in enumerate(heads, 1)}, prepared(heads)
        assert any(arcs in reached for reached in states[-1][1].values())
        for current, by_move in states:
            best = {move: max(len(arcs & ending) for ending in reached) for move, reached in by_move.items()}
            costs = {move: system.cost(current, table, move) for move in by_move}
            assert costs == {move: max(best.values()) - kept for move, kept in best.items()}, (heads, current)


def test_lifting_gives_a_projective_tree_and_moves_only_crossing_arcs_upwards():
    for heads in trees(5):
        table, cycle = prepared(heads)
        lifted = table[1:, gold.GOLD_HEAD].tolist()
        assert not cycle
        assert is_tree(lifted)
        assert is_projective(lifted)
        for word, head in enumerate(lifted, 1):
            assert head == next(one for one in ancestors(heads, word) if spans_only_descendants(heads, one, word))


def test_a_word_on_a_cycle_is_found():
    for heads in itertools.product(range(5), repeat=4):
        on_cycles = [word for word in range(1, 5) if word in ancestors(heads, word)]
        assert prepared(heads)[1] in (on_cycles or [0])


def test_a_tree_with_a_head_missing_keeps_the_others():
    table, cycle = prepared([3, MISSING, 0, 2])
    assert (cycle, table[1:, gold.GOLD_HEAD].tolist()) == (0, [3, MISSING, 0, 2])
