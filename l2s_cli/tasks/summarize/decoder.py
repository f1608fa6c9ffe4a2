"""Vine growth (Daumé, Langford and Marcu, 2009): open a sentence at its root or grow one, until the words are spent.

Extraction is the case in which each sentence is one unit.
"""

from l2s_cli.sdk import Search, Sentence, Struct, Vector, kernel
from l2s_cli.tasks.summarize.features import Coverage, add_branch
from l2s_cli.tasks.summarize.reference import Lookahead, worth_of
from l2s_cli.tasks.summarize.summary import Summary
from l2s_cli.tasks.summarize.vine import NONE


class Workspace(Struct):
    extracts: bool
    summary: Summary
    lookahead: Lookahead
    coverage: Coverage
    # For one decision.
    frontier: Vector[int]
    costs: Vector[float]


@kernel
def _list_frontier(work: Workspace, may_cut: bool) -> None:
    summary, units = work.summary, work.summary.vine.units
    work.frontier.size = 0
    for number in range(len(units)):
        unit = units[number]
        if unit.words and not summary.has(number) and (unit.parent == NONE or summary.has(unit.parent)):
            needed = summary.vine.words[unit.top].size if may_cut else unit.size
            if max(needed, 1) <= summary.room():
                work.frontier.push(number)


def grow_summary(search: Search, document: Sentence, work: Workspace) -> None:
    """A vine's unit is cut short only if the summary would otherwise be empty; extraction cuts its last sentence."""
    summary = work.summary
    if search.first_run:
        summary.read(document)
    summary.clear()
    while True:
        _list_frontier(work, work.extracts)
        if not len(work.frontier) and not summary.size:
            _list_frontier(work, True)
        if not len(work.frontier):
            break
        work.costs.size = 0
        if search.needs_features:
            work.coverage.count(summary)
            for unit in work.frontier:
                search.candidate(unit + 1)
                add_branch(search, summary, work.coverage, unit)
        if search.needs_reference:
            for unit in work.frontier:
                work.costs.push(-worth_of(work.lookahead, summary, unit))
        summary.add(search.predict(costs=work.costs.array()) - 1)
    search.loss(1 - summary.recall)
    for word in summary.words:
        search.output(word)
