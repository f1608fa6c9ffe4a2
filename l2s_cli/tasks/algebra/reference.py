"""The good derivations of a problem, and the actions that keep one of them in reach.

With equations (explicit supervision) they are those that the reader found. With answers alone (implicit
supervision) they are all whose solution holds the answers, most of them by luck: the beam learns from
whichever the model likes best (Upadhyay et al., 2016).
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.sdk import MISSING, Search, Sentence, Struct, inline, kernel
from l2s_cli.tasks.algebra.inventory import MOST_SLOTS, SYSTEM_SIZE, Inventory, unknowns_in
from l2s_cli.tasks.algebra.problems import ANSWER, DERIVATION, FIRST_SLOT, KIND, MOST_ANSWERS, VALUE
from l2s_cli.tasks.algebra.question import Question

_MOST_GOOD = 512
_MOST_TRIES = 50_000  # Fillings of one template, in the search for the answers.


class _Found(Struct):
    answers: int
    good: int
    has_searched: bool


class Gold(NamedTuple):
    found: _Found
    answers: NDArray[Any]
    good: NDArray[Any]  # A row for each derivation: its template, then the number in each slot.
    references: NDArray[Any]
    # Room for trying a derivation.
    filled: NDArray[Any]
    values: NDArray[Any]
    system: NDArray[Any]


@kernel
def read_gold(search: Search, sentence: Sentence, question: Question) -> Gold:
    found, answers = search.scratch_records(_Found, 1)[0], search.scratch(MOST_ANSWERS, 0.0)
    if search.first_run:
        for row in range(len(question.words), len(sentence)):
            if sentence[row].column_number(KIND) == ANSWER:
                answers[found.answers] = sentence[row].column_number(VALUE)
                found.answers += 1
    return Gold(
        found,
        answers[: found.answers],
        search.scratch_table(_MOST_GOOD, 1 + MOST_SLOTS),
        search.scratch(_MOST_GOOD),
        search.scratch(MOST_SLOTS),
        search.scratch(MOST_SLOTS, 0.0),
        search.scratch(SYSTEM_SIZE, 0.0),
    )


@kernel
def misses_answers(answers: NDArray[Any], unknowns: NDArray[Any]) -> bool:
    """Whether some answer lacks an unknown of its own. Corpora round their answers, so these need only be close."""
    taken = 0
    for answer in answers:
        before = taken
        for place in range(len(unknowns)):
            if taken == before and abs(unknowns[place] - answer) <= max(1e-3, 1e-4 * abs(answer)):
                taken |= 1 << place
        if taken == before:
            return True
    return False


@kernel
def _keep(gold: Gold, template: int) -> None:
    if gold.found.good < _MOST_GOOD:
        gold.good[gold.found.good, 0] = template
        for slot in range(MOST_SLOTS):
            gold.good[gold.found.good, 1 + slot] = gold.filled[slot]
        gold.found.good += 1


@kernel
def _follow_equations(sentence: Sentence, question: Question, inventory: Inventory, gold: Gold) -> None:
    for row in range(len(question.words), len(sentence)):
        token = sentence[row]
        if token.column_number(KIND) == DERIVATION:
            wanted = token.column_number(VALUE)
            for template in range(len(inventory.entries)):
                if inventory.entries[template].key == wanted:
                    for slot in range(inventory.entries[template].slots):
                        gold.filled[slot] = int(token.column_number(FIRST_SLOT + slot))
                    _keep(gold, template)


@inline
def is_free(filled: NDArray[Any], slot: int, number: int) -> bool:
    """Whether no earlier slot holds the number."""
    for earlier in range(slot):
        if filled[earlier] == number:
            return False
    return True


@kernel
def _follow_answers(question: Question, inventory: Inventory, gold: Gold, template: int) -> None:
    """Try each way of filling a template, depth first."""
    entry, filled, slot, tries = inventory.entries[template], gold.filled, 0, 0
    filled[0], unknowns = -1, unknowns_in(gold.system, entry)
    while slot >= 0 and tries < _MOST_TRIES:
        filled[slot] += 1
        if filled[slot] == len(question.numbers):
            slot -= 1
        elif is_free(filled, slot, filled[slot]):
            gold.values[slot] = question.numbers[filled[slot]].value
            if slot + 1 < entry.slots:
                slot += 1
                filled[slot] = -1
                continue
            tries += 1
            if inventory.solve(template, gold.values, gold.system) and not misses_answers(gold.answers, unknowns):
                _keep(gold, template)


@kernel
def find_good(sentence: Sentence, question: Question, inventory: Inventory, gold: Gold) -> None:
    """List the good derivations, unless an earlier run has."""
    if gold.found.has_searched:
        return
    gold.found.has_searched = True
    _follow_equations(sentence, question, inventory, gold)
    if len(gold.answers) and not gold.found.good:
        for template in range(len(inventory.entries)):
            entry = inventory.entries[template]
            if entry.unknowns >= len(gold.answers) and entry.slots <= len(question.numbers):
                _follow_answers(question, inventory, gold, template)


@kernel
def good_actions(gold: Gold, path: NDArray[Any], step: int) -> NDArray[Any]:
    """The next action of each good derivation that begins as the path does; MISSING if none does."""
    count = 0
    for row in range(gold.found.good):
        same = 0
        while same < step and gold.good[row, same] == path[same]:
            same += 1
        if same == step:
            gold.references[count] = gold.good[row, step] + 1
            count += 1
    if not count:
        gold.references[0] = MISSING
    return gold.references[: max(count, 1)]
