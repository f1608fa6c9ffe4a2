"""Features on a budget (after Bolukbasi et al., 2017): compute the costly ones only where they are likely to matter.

A learner with a few cheap templates guesses first. A gate, which is a learner too, estimates from the guess and
its margin the odds that it is wrong. The guess stands if the chance is below the price; otherwise the decision is
made as without a budget. In training no guess stands, so the costly learners see what they always do.
"""

import math

from l2s_cli.features.block import MISSING
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.tasks.dep_parser import features
from l2s_cli.tasks.dep_parser.state import FRONT, ROOT, TOP, Table
from l2s_cli.tasks.dep_parser.templates import Templates, describe
from l2s_cli.tasks.dep_parser.words import UPOS

# Its learners, which follow the parser's own.
CHEAP_MOVE, CHEAP_RELATION, GATE = range(5, 8)
NO_GUESS = 0
_RIGHT, _WRONG = 1, 2


class Budget(Struct):
    trains: bool
    saves: bool  # False at a price of 0, when only training guesses.
    offset: float  # Added to the gate's log-odds of a wrong guess.
    move_features: Templates
    relation_features: Templates

    def __init__(self, price: float | None) -> None:
        super().__init__(trains=price is not None, saves=bool(price))
        self.offset = math.log((1 - price) / price) if price else 0.0
        self.set(move_features=Templates(features.CHEAP_MOVE), relation_features=Templates(features.CHEAP_RELATION))

    @inline
    def applies(self, search: Search) -> bool:
        return self.trains if search.learning else self.saves

    def actions(self, moves: int, relations: int) -> list[int]:
        """The number of actions of each of its learners. Python only."""
        return [moves, relations, 2] if self.trains else []


@kernel
def _gate(search: Search, budget: Budget, guess: int, margin: float, context: tuple[int, ...], verdict: int) -> int:
    """The guess, if it stands. The `context` starts with the learner that made it."""
    level = int(min(max(2 * margin, 0.0), 24.0))
    search.feature(context[0], level)
    search.feature(context[0], level // 2, guess)
    search.feature(context, guess)
    chosen = search.predict(None, verdict, offsets=(0.0, 0.0 if search.learning else budget.offset), learner=GATE)
    return guess if chosen == _RIGHT and not search.learning else NO_GUESS


@kernel
def guess_move(
    search: Search, budget: Budget, parse: Table, words: Table, moves: Vector[int], costs: Vector[int]
) -> int:
    if len(moves) == 1:
        return NO_GUESS if search.learning else moves[0]
    describe(search, budget.move_features, parse, words, (ROOT, ROOT, ROOT))
    guess, rival = search.predict(None, allowed=moves, costs=costs, learner=CHEAP_MOVE), -math.inf
    for move in moves:
        if move != guess:
            rival = max(rival, search.score(move))
    paid, least = 0, 1 << 30
    for place in range(len(costs)):
        paid, least = costs[place] if moves[place] == guess else paid, min(least, costs[place])
    context = (CHEAP_MOVE, words[parse[TOP], UPOS], words[parse[FRONT], UPOS])
    return _gate(search, budget, guess, search.score(guess) - rival, context, _WRONG if paid > least else _RIGHT)


@kernel
def guess_relation(
    search: Search, budget: Budget, parse: Table, words: Table, arc: tuple[int, int], allowed: Vector[int], truth: int
) -> int:
    """There are too many rivals to look through, so the guess's own score stands in for its margin."""
    head, word = arc
    describe(search, budget.relation_features, parse, words, (head, word, ROOT))
    guess = search.predict(None, truth, allowed=allowed, learner=CHEAP_RELATION)
    verdict = MISSING if truth == MISSING else _RIGHT if guess == truth else _WRONG
    context = (CHEAP_RELATION, words[head, UPOS], words[word, UPOS])
    return _gate(search, budget, guess, search.score(guess), context, verdict)
