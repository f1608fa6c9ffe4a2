"""Features on a budget (after Bolukbasi et al., 2017): compute the costly ones only where they are likely to matter.

A learner with a few cheap templates guesses first. A gate, which is a learner too, estimates from the guess and
its margin the odds that it is wrong. The guess stands if the chance is below the price; otherwise the decision is
made as without a budget. In training no guess stands, so the costly learners see what they always do.
"""

import math

from l2s_cli.sdk import MISSING, Records, Search, Struct, Vector, inline, kernel
from l2s_cli.sdk.paths import PathTemplates
from l2s_cli.tasks.dep_parser import features
from l2s_cli.tasks.dep_parser.features import describe, templates
from l2s_cli.tasks.dep_parser.state import ROOT, Parse
from l2s_cli.tasks.dep_parser.words import Word

NO_GUESS = 0
_RIGHT, _WRONG = 1, 2
_OF_MOVE, _OF_RELATION = 5, 6  # They tell the gate's features apart, so saved models depend on them.


class Budget(Struct):
    trains: bool
    saves: bool  # False at a price of 0, when only training guesses.
    offset: float  # Added to the gate's log-odds of a wrong guess.
    move_features: PathTemplates
    relation_features: PathTemplates

    def __init__(self, price: float | None) -> None:
        super().__init__(trains=price is not None, saves=bool(price))
        self.offset = math.log((1 - price) / price) if price else 0.0
        self.set(move_features=templates(features.CHEAP_MOVE), relation_features=templates(features.CHEAP_RELATION))

    @inline
    def applies(self, search: Search) -> bool:
        return self.trains if search.learning else self.saves


@kernel
def _gate(search: Search, budget: Budget, guess: int, margin: float, context: tuple[int, ...], verdict: int) -> int:
    """The guess, if it stands. The `context` starts with the kind of guess."""
    level = int(min(max(2 * margin, 0.0), 24.0))
    search.feature(context[0], level)
    search.feature(context[0], level // 2, guess)
    search.feature(context, guess)
    chosen = search.predict(None, verdict, offsets=(0.0, 0.0 if search.learning else budget.offset), learner="gate")
    return guess if chosen == _RIGHT and not search.learning else NO_GUESS


@kernel
def guess_move(
    search: Search, budget: Budget, parse: Parse, words: Records[Word], moves: Vector[int], costs: Vector[int]
) -> int:
    if len(moves) == 1:
        return NO_GUESS if search.learning else moves[0]
    describe(search, budget.move_features, parse, words, (ROOT, ROOT, ROOT))
    guess, rival = search.predict(None, allowed=moves, costs=costs, learner="cheap move"), -math.inf
    for move in moves:
        if move != guess:
            rival = max(rival, search.score(move))
    paid, least = 0, 1 << 30
    for place in range(len(costs)):
        paid, least = costs[place] if moves[place] == guess else paid, min(least, costs[place])
    context = (_OF_MOVE, words[parse.at.top].upos, words[parse.at.front].upos)
    return _gate(search, budget, guess, search.score(guess) - rival, context, _WRONG if paid > least else _RIGHT)


@kernel
def guess_relation(
    search: Search,
    budget: Budget,
    parse: Parse,
    words: Records[Word],
    arc: tuple[int, int],
    allowed: Vector[int],
    truth: int,
) -> int:
    """The guess if it stands, or NO_GUESS. Relations are many, so its score stands in for its margin."""
    head, word = arc
    describe(search, budget.relation_features, parse, words, (head, word, ROOT))
    guess = search.predict(None, truth, allowed=allowed, learner="cheap relation")
    verdict = MISSING if truth == MISSING else _RIGHT if guess == truth else _WRONG
    context = (_OF_RELATION, words[head].upos, words[word].upos)
    return _gate(search, budget, guess, search.score(guess), context, verdict)
