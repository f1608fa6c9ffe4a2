"""The good derivations of a problem, and the actions that keep one of them in reach.

With equations (explicit supervision) they are those that the reader found. With answers alone (implicit
supervision) they are all whose solution holds the answers, most of them by luck: the beam learns from
whichever the model likes best (Upadhyay et al., 2016).
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.features.block import MISSING
from l2s_cli.native import inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.algebra.inventory import MOST_SLOTS, SYSTEM_SIZE, WIDTH, Inventory
from l2s_cli.tasks.algebra.problems import ANSWER, DERIVATION, FIRST_SLOT, KIND, MOST_ANSWERS, VALUE
from l2s_cli.tasks.algebra.question import NUMBERS, WORDS, Question

_MOST_GOOD = 512
_MOST_TRIES = 50_000  # Fillings of one template, in the search for the answers.
_ROW = 1 + MOST_SLOTS
_ANSWERS, _GOOD, _SOUGHT = range(3)


class Gold(NamedTuple):
    sizes: NDArray[Any]
    answers: NDArray[Any]
    good: NDArray[Any]  # For each derivation its template, then the number in each slot.
    references: NDArray[Any]
    # Room for trying a derivation.
    filled: NDArray[Any]
    values: NDArray[Any]
    system: NDArray[Any]


@inline
def agrees(value: float, answer: float) -> bool:
    """Corpora round their answers."""
    return abs(value - answer) <= max(1e-3, 1e-4 * abs(answer))


@kernel
def read_gold(search: Search, sentence: Sentence, question: Question) -> Gold:
    gold = Gold(
        search.scratch(3),
        search.scratch(MOST_ANSWERS, 0.0),
        search.scratch(_MOST_GOOD * _ROW),
        search.scratch(_MOST_GOOD),
        search.scratch(MOST_SLOTS),
        search.scratch(MOST_SLOTS, 0.0),
        search.scratch(SYSTEM_SIZE, 0.0),
    )
    for row in range(question.sizes[WORDS], len(sentence) if search.first_run else 0):
        if sentence[row].column_number(KIND) == ANSWER:
            gold.answers[gold.sizes[_ANSWERS]] = sentence[row].column_number(VALUE)
            gold.sizes[_ANSWERS] += 1
    return gold


@kernel
def misses_answers(gold: Gold, system: NDArray[Any], unknowns: int) -> bool:
    """Whether some answer lacks an unknown of its own in a solved system."""
    taken = 0
    for answer in gold.answers[: gold.sizes[_ANSWERS]]:
        before = taken
        for unknown in range(unknowns):
            if taken == before and agrees(system[unknown * WIDTH + WIDTH - 1], answer):
                taken |= 1 << unknown
        if taken == before:
            return True
    return False


@kernel
def _keep(gold: Gold, template: int) -> None:
    if gold.sizes[_GOOD] < _MOST_GOOD:
        first = gold.sizes[_GOOD] * _ROW
        gold.good[first] = template
        for slot in range(MOST_SLOTS):
            gold.good[first + 1 + slot] = gold.filled[slot]
        gold.sizes[_GOOD] += 1


@kernel
def _follow_equations(sentence: Sentence, question: Question, inventory: Inventory, gold: Gold) -> None:
    for row in range(question.sizes[WORDS], len(sentence)):
        token = sentence[row]
        wanted = token.column_number(VALUE) if token.column_number(KIND) == DERIVATION else -1.0
        for template in range(len(inventory.entries)):
            if inventory.entries[template].key == wanted:
                for slot in range(inventory.entries[template].slots):
                    gold.filled[slot], place = 0, token.column_number(FIRST_SLOT + slot)
                    while question.places[gold.filled[slot]] < place:
                        gold.filled[slot] += 1
                _keep(gold, template)


@inline
def is_free(filled: NDArray[Any], slot: int, number: int) -> bool:
    for earlier in range(slot):
        if filled[earlier] == number:
            return False
    return True


@kernel
def _follow_answers(question: Question, inventory: Inventory, gold: Gold, template: int) -> None:
    """Try each way of filling a template, depth first."""
    entry, filled, slot, tries = inventory.entries[template], gold.filled, 0, 0
    filled[0] = -1
    while slot >= 0 and tries < _MOST_TRIES:
        filled[slot] += 1
        if filled[slot] == question.sizes[NUMBERS]:
            slot -= 1
        elif is_free(filled, slot, filled[slot]):
            gold.values[slot] = question.values[filled[slot]]
            if slot + 1 < entry.slots:
                slot += 1
                filled[slot] = -1
                continue
            tries += 1
            if inventory.solve(template, gold.values, gold.system) and not misses_answers(
                gold, gold.system, entry.unknowns
            ):
                _keep(gold, template)


@kernel
def find_good(sentence: Sentence, question: Question, inventory: Inventory, gold: Gold) -> None:
    """Done once, and only if training asks."""
    if gold.sizes[_SOUGHT]:
        return
    gold.sizes[_SOUGHT] = True
    _follow_equations(sentence, question, inventory, gold)
    if gold.sizes[_ANSWERS] and not gold.sizes[_GOOD]:
        for template in range(len(inventory.entries)):
            entry = inventory.entries[template]
            if entry.unknowns >= gold.sizes[_ANSWERS] and entry.slots <= question.sizes[NUMBERS]:
                _follow_answers(question, inventory, gold, template)


@kernel
def good_actions(gold: Gold, path: NDArray[Any], step: int) -> NDArray[Any]:
    """The next action of each good derivation that begins as the path does; MISSING if none does."""
    count = 0
    for first in range(0, gold.sizes[_GOOD] * _ROW, _ROW):
        same = 0
        while same < step and gold.good[first + same] == path[same]:
            same += 1
        if same == step:
            gold.references[count] = gold.good[first + step] + 1
            count += 1
    if not count:
        gold.references[0] = MISSING
    return gold.references[: max(count, 1)]
