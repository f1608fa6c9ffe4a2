"""Viterbi, the k-best list and the marginals, against every path of small random lattices."""

import itertools

import numpy as np
import pytest

from l2s_cli.inference.forward_backward import Marginals
from l2s_cli.inference.k_best import KBest
from l2s_cli.inference.lattice import FORBIDDEN, Lattice
from l2s_cli.inference.viterbi import Viterbi
from l2s_cli.native import Int32, Vector, entry


@entry
def decode(viterbi: Viterbi, bonus: float, path: Vector[Int32]) -> bool:
    return viterbi.decode(bonus, path)


@entry
def list_paths(k_best: KBest, path: Vector[Int32]) -> None:
    k_best.begin()
    while k_best.advance(path):
        pass


@entry
def list_edges(marginals: Marginals, out: Vector[float]) -> None:
    marginals.compute()
    for token in range(1, marginals.lattice.length):
        for previous in range(marginals.lattice.states):
            for state in range(marginals.lattice.states):
                out.push(marginals.of_edge(token, previous, state) if marginals.of_state(token, state) else 0.0)


def lattice_of(nodes, edges, wrong):
    lattice = Lattice(nodes.shape[1])
    pad = ((0, 0), (0, lattice.width - lattice.states))
    lattice.set(length=len(nodes), nodes=np.pad(nodes, pad), wrong=np.pad(wrong, pad))
    return lattice.set(edges=np.pad(edges, pad, constant_values=FORBIDDEN))


def cases(scale=2.0):
    """Each lattice, with the score and the Hamming loss of every path that it allows."""
    random = np.random.default_rng(0)
    for states, length in [(1, 3), (2, 1), (2, 6), (3, 5), (5, 3), (8, 2), (11, 3)] * 6:
        nodes, edges = random.normal(0, scale, (length, states)), random.normal(0, 2, (states + 2, states))
        edges[random.random(edges.shape) < 0.3] = FORBIDDEN
        wrong = np.arange(states) != random.integers(states, size=(length, 1))
        wrong[random.random(length) < 0.3] = False
        paths = {}
        for path in itertools.product(range(states), repeat=length):
            score = nodes[range(length), path].sum() + edges[[states, *path[:-1]], path].sum() + edges[-1, path[-1]]
            if score > FORBIDDEN:
                paths[path] = score, wrong[range(length), path].sum()
        yield lattice_of(nodes, edges, wrong), paths


@pytest.mark.parametrize("bonus", [0.0, 1.0, FORBIDDEN])
def test_viterbi_finds_the_best_path_or_says_that_there_is_none(bonus):
    for lattice, paths in cases():
        values = {path: score + (bonus * loss if loss else 0) for path, (score, loss) in paths.items()}
        path = Vector(Int32)
        possible = max(values.values(), default=FORBIDDEN) > FORBIDDEN
        assert decode(Viterbi(lattice=lattice), bonus, path) == possible
        assert not possible or tuple(path.array()) == max(values, key=values.get)


@pytest.mark.parametrize("count", [1, 7, 2000])
def test_the_list_holds_the_best_paths_in_order(count):
    for lattice, paths in cases():
        k_best, path = KBest(viterbi=Viterbi(lattice=lattice), count=count), Vector(Int32)
        if decode(k_best.viterbi, 0.0, path):
            list_paths(k_best, path)
            listed = list(map(tuple, k_best.paths.array().reshape(-1, lattice.length)))
            best = sorted((score for score, _ in paths.values()), reverse=True)[:count]
            assert len(set(listed)) == len(listed)
            assert [paths[one][0] for one in listed] == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("scale", [2.0, 40.0])
def test_marginals_are_sums_over_paths(scale):
    for lattice, paths in cases(scale):
        if paths:
            length, states = lattice.length, lattice.states
            nodes, edges = np.zeros((length, lattice.width)), np.zeros((length - 1, states, states))
            total = np.logaddexp.reduce([score for score, _ in paths.values()])
            for path, (score, _) in paths.items():
                nodes[range(length), path] += np.exp(score - total)
                edges[np.arange(length - 1), list(path[:-1]), list(path[1:])] += np.exp(score - total)
            marginals, found = Marginals(lattice=lattice), Vector(float)
            list_edges(marginals, found)
            assert marginals.shares.array() == pytest.approx(nodes.ravel(), abs=1e-4)
            assert found.array() == pytest.approx(edges.ravel(), abs=1e-4)


def test_a_long_sentence_with_huge_scores_neither_overflows_nor_loses_precision():
    nodes = np.tile([[1e4, 1e4 + 0.01, -1e4]], (20_000, 1))
    lattice, path = lattice_of(nodes, np.zeros((5, 3)), nodes * 0), Vector(Int32)
    assert decode(Viterbi(lattice=lattice), 0.0, path)
    assert (path.array() == 1).all()
    marginals = Marginals(lattice=lattice)
    list_edges(marginals, Vector(float))
    assert np.allclose(marginals.shares.array().reshape(-1, 8)[:, :3], [0.4975, 0.5025, 0], atol=1e-3)
