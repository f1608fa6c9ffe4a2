"""The transition systems and the lifting of trees against brute force, with no learning."""

import functools
import itertools

import pytest

from l2s_cli.sdk import MISSING, Task
from l2s_cli.sdk.formats import Conllu
from l2s_cli.sdk.testing import check_oracle
from l2s_cli.tasks.dep_parser import arc_eager, arc_hybrid, state
from l2s_cli.tasks.dep_parser.gold import GoldNode, prepare
from tests.tasks.dep_parser.trees import ancestors, is_projective, is_tree, spans_only_descendants


def trees(size):
    return [heads for heads in itertools.product(range(size + 1), repeat=size) if is_tree(heads)]


def prepared(heads):
    gold = [GoldNode(), *(GoldNode(unlifted_head=head) for head in heads)]
    prepare(gold)
    return gold


def lifted(heads):
    return [node.head for node in prepared(heads)[1:]]


def bare_parser(system):
    """A parser of heads alone. Its loss is the gold arcs that it misses; the arc of a leftover counts as missed."""
    gold_of = functools.cache(prepared)

    class Bare(Task):
        def reader(self):
            return Conllu(self.labels, gold=["head"])

        def actions(self):
            return [len(state.MOVES)]

        @staticmethod
        def decoder(search, sentence):
            heads = tuple(token.head for token in sentence)
            parse = state.start(search, len(heads))
            for _ in search.steps(2 * len(heads)):
                moves = [move for move in state.MOVES if system.is_legal(parse, move)]
                costs = [system.cost(parse, gold_of(heads), move) for move in moves]
                move = search.predict(allowed=moves, costs=costs)
                (head, word), pushes = system.effect(parse, move)
                if word:
                    state.attach(parse, head, word, 1)
                    search.loss(head != heads[word - 1] or (move == state.REDUCE and head != state.ROOT))
                (state.push if pushes else state.pop)(parse)
            assert is_tree([node.head for node in list(parse.nodes)[1:-1]])

    return Bare


@pytest.mark.parametrize("system", [arc_hybrid, arc_eager])
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_oracle_passes_the_public_check(system, size):
    row = "{}\tw\t_\t_\t_\t_\t{}\t_\t_\t_\n".format
    projective = list(filter(is_projective, trees(size)))
    text = "\n".join("".join(row(*pair) for pair in enumerate(heads, 1)) for heads in projective)
    assert check_oracle(bare_parser(system), text) >= 2 * size * len(projective)


def explore(system, size):
    """Every state that can be reached, each with the sets of arcs that each of its moves can lead to."""
    found = []

    def after(moves):
        parse = state.Parse(size, state.Position(front=1), [state.Node(stacked=not at) for at in range(size + 2)])
        arcs = set()
        for move in moves:
            (head, word), pushes = system.effect(parse, move)
            if word:
                state.attach(parse, head, word, 1)
            if word and (move != state.REDUCE or head == state.ROOT):
                arcs.add((head, word))
            (state.push if pushes else state.pop)(parse)
        return parse, frozenset(arcs)

    def endings(moves):
        parse, arcs = after(moves)
        if len(moves) == 2 * size:
            assert is_tree([node.head for node in parse.nodes[1:-1]])
            return {arcs}
        by_move = {move: endings([*moves, move]) for move in state.MOVES if system.is_legal(parse, move)}
        found.append((parse, by_move))
        return set().union(*by_move.values())

    endings([])
    return found


@pytest.mark.parametrize("system", [arc_hybrid, arc_eager])
def test_a_move_costs_the_arcs_that_the_best_ending_loses(system):
    """At five words the public check is slow, since it explores the states anew for each tree."""
    states = explore(system, 5)
    for heads in filter(is_projective, trees(5)):
        arcs, gold = {(head, word) for word, head in enumerate(heads, 1)}, prepared(heads)
        assert any(arcs in reached for reached in states[-1][1].values())
        for parse, by_move in states:
            best = {move: max(len(arcs & ending) for ending in reached) for move, reached in by_move.items()}
            costs = {move: system.cost(parse, gold, move) for move in by_move}
            assert costs == {move: max(best.values()) - kept for move, kept in best.items()}, heads


def test_lifting_gives_a_projective_tree_and_moves_only_crossing_arcs_upwards():
    for heads in trees(5):
        assert is_tree(lifted(heads))
        assert is_projective(lifted(heads))
        for word, head in enumerate(lifted(heads), 1):
            assert head == next(one for one in ancestors(heads, word) if spans_only_descendants(heads, one, word))


def test_several_roots_become_one_tree_under_the_largest():
    for heads in itertools.product(range(5), repeat=4):
        if heads.count(0) > 1 and all(ancestors(heads, word)[-1] == 0 for word in range(1, 5)):
            below = [sum(word in ancestors(heads, other) for other in range(1, 5)) for word in range(1, 5)]
            assert is_tree(lifted(heads))
            assert below[lifted(heads).index(0)] == max(below)


def test_a_tree_with_a_head_missing_keeps_the_others():
    assert lifted([3, MISSING, 0, 2]) == [3, MISSING, 0, 2]
