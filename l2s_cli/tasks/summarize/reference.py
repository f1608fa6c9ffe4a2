"""The reference: what a unit is worth, by a beam search over the growth that it opens up.

ROUGE-2 does not decompose, so the best completion cannot be computed. A unit's worth is the most recall for each
word spent that the search finds, taking the unit and then some of those beneath it. Recall is scaled by the
references' length, so that one learning rate suits short summaries and long ones.
"""

from l2s_cli.sdk import Struct, Vector, inline, kernel, mix
from l2s_cli.tasks.summarize.summary import Summary
from l2s_cli.tasks.summarize.vine import NONE

_WIDTH, _DEPTH = 4, 3  # A wider or deeper search finds growths that no policy could foresee, and teaches no better.


class Growth(Struct):
    """A set of units, as one more than an earlier growth."""

    unit: int
    earlier: int
    name: int  # The same for the same set in any order.
    worth: float


class Lookahead(Struct):
    growths: Vector[Growth]
    # The summary that the search started from.
    recall: float
    size: int


@inline
def _try(lookahead: Lookahead, summary: Summary, unit: int) -> float:
    summary.add(unit)
    worth = (summary.recall - lookahead.recall) * summary.bigrams * summary.share(lookahead.size)
    summary.remove(unit)
    return worth


@kernel
def _keep(lookahead: Lookahead, summary: Summary, first: int, earlier: int, unit: int) -> None:
    """Put a growth among those from `first` on, in place of the worst if the beam is full."""
    growths, worst = lookahead.growths, first
    name = mix(unit, 0) ^ (growths[earlier].name if earlier != NONE else 0)
    for at in range(first, len(growths)):
        if growths[at].name == name:
            return
        worst = at if growths[at].worth < growths[worst].worth else worst
    worth, is_full = _try(lookahead, summary, unit), len(growths) - first == _WIDTH
    if not is_full or worth > growths[worst].worth:
        growth = growths[worst] if is_full else growths.add()
        growth.unit, growth.earlier, growth.name, growth.worth = unit, earlier, name, worth


@kernel
def _expand(lookahead: Lookahead, summary: Summary, first: int, number: int) -> None:
    growths, units = lookahead.growths, summary.vine.units
    at = number
    while at != NONE:
        summary.add(growths[at].unit)
        at = growths[at].earlier
    at = number
    while at != NONE:
        child = units[growths[at].unit].first_child
        while child != NONE:
            if not summary.has(child) and units[child].size <= summary.room():
                _keep(lookahead, summary, first, number, child)
            child = units[child].sibling
        at = growths[at].earlier
    at = number
    while at != NONE:
        summary.remove(growths[at].unit)
        at = growths[at].earlier


@kernel
def worth_of(lookahead: Lookahead, summary: Summary, unit: int) -> float:
    """The most recall for each word among the growths that start with a unit. It leaves the summary as it was."""
    growths, first = lookahead.growths, 0
    growths.size, lookahead.recall, lookahead.size = 0, summary.recall, summary.size
    _keep(lookahead, summary, 0, NONE, unit)
    if summary.vine.units[unit].size < summary.room():
        for _ in range(_DEPTH):
            stop = len(growths)
            for number in range(first, stop):
                _expand(lookahead, summary, stop, number)
            first = stop
    best = growths[0].worth
    for growth in growths:
        best = max(best, growth.worth)
    summary.recall = lookahead.recall  # Adding and removing leaves rounding errors.
    return best
