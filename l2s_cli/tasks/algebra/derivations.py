"""From a problem's equations to its derivations: a template, and the word of the question that fills each slot.

The equations do not say where their numbers came from. A 2 may be either of two in the text, or known to
everyone, as a hen's legs are. Every such reading is kept, and training chooses among them.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from l2s_cli.tasks.algebra.equations import Literal, Operation, Tree
from l2s_cli.tasks.algebra.templates import SLOTS, UNKNOWNS, Template, Unsuitable, identify
from l2s_cli.tasks.algebra.words import COINS, LARGEST, Word

_MOST_READINGS = 64
_MOST_ORDERS = 24
_COMMONPLACE = (1, 2, 10, 100, 0.01)  # These may be constants even where the text has them.


class Derivation(NamedTuple):
    key: int
    template: Template
    words: tuple[int, ...]


class _Source(NamedTuple):
    """A literal is `factor` times the value of a word; with no word, a constant."""

    word: int | None
    factor: float


def _sources(value: float, words: Sequence[Word]) -> list[_Source]:
    found = []
    for place, word in enumerate(words):
        if word.value:
            tolerance = 2e-3 if word.stem == "<fraction>" else 1e-6
            factors = (1, -1, 100) if word.hundredths or word.stem in COINS else (1, -1)
            found += [
                _Source(place, one) for one in factors if math.isclose(one * word.value, value, rel_tol=tolerance)
            ]
    if not found or value in _COMMONPLACE:
        found.append(_Source(None, value))
    return found


def _fold_fractions(tree: Tree, words: Sequence[Word]) -> Tree:
    """Make one literal of 2/3 where the text has it as one number."""
    if not isinstance(tree, Operation):
        return tree
    left, right = _fold_fractions(tree.left, words), _fold_fractions(tree.right, words)
    if tree.sign == "/" and isinstance(left, Literal) and isinstance(right, Literal) and right.value:
        is_mentioned = _sources(left.value / right.value, words)[0].word is not None
        if is_mentioned and _sources(right.value, words)[-1].word is None:
            return Literal(left.value / right.value)
    return Operation(tree.sign, left, right)


def _leaves(tree: Tree) -> list[Tree]:
    return [*_leaves(tree.left), *_leaves(tree.right)] if isinstance(tree, Operation) else [tree]


def _rebuilt(tree: Tree, leaves: Iterator[Tree]) -> Tree:
    if isinstance(tree, Operation):
        return Operation(tree.sign, _rebuilt(tree.left, leaves), _rebuilt(tree.right, leaves))
    return next(leaves)


def _abstracted(trees: Sequence[Tree], reading: Sequence[_Source | str], filled: Sequence[int]) -> Template:
    def leaf(source: _Source | str) -> Tree:
        if isinstance(source, str):
            return source
        factor = Literal(source.factor)
        return factor if source.word is None else Operation("*", factor, SLOTS[filled.index(source.word)])

    leaves = map(leaf, reading)
    return Template.of([_rebuilt(tree, leaves) for tree in trees])


def solutions(derivation: Derivation, words: Sequence[Word]) -> list[float]:
    values = np.array([[words[place].value for place in derivation.words]], float)
    try:
        with np.errstate(all="ignore"):
            solved = derivation.template.solve(values)[0]
    except Unsuitable:
        return []
    return list(solved.tolist()) if (abs(solved) <= LARGEST).all() else []


def derivations(trees: Sequence[Tree], words: Sequence[Word]) -> list[Derivation]:
    """Each way to read the equations. There is none if they are no small linear system, or use none of the words."""
    trees = [_fold_fractions(tree, words) for tree in trees]
    leaves = [leaf for tree in trees for leaf in _leaves(tree)]
    names = list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, str)))
    if len(names) > len(UNKNOWNS):
        return []
    choices: list[Sequence[_Source | str]] = [
        _sources(leaf.value, words) if isinstance(leaf, Literal) else [UNKNOWNS[names.index(str(leaf))]]
        for leaf in leaves
    ]
    found: dict[tuple[int, tuple[int, ...]], Derivation] = {}
    for reading in itertools.islice(itertools.product(*choices), _MOST_READINGS):
        filled = list(dict.fromkeys(one.word for one in reading if isinstance(one, _Source) and one.word is not None))
        if not 0 < len(filled) <= len(SLOTS):
            continue
        try:
            template = _abstracted(trees, reading, filled)
            if template.slots < len(filled):
                continue
            key, standard, orders = identify(template)
        except Unsuitable:
            continue
        for order in orders[:_MOST_ORDERS]:
            places = tuple(word for _, word in sorted(zip(order, filled)))
            found.setdefault((key, places), Derivation(key, standard, places))
    return list(found.values())
