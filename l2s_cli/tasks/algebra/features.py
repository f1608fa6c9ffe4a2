"""The features of a derivation, in the order in which the decoder meets them: template, slots, solution."""

import math
from typing import Any

from numpy.typing import NDArray

from l2s_cli.sdk import Search, kernel
from l2s_cli.tasks.algebra.inventory import LEVELS, MOST_SLOTS, WIDTH, Inventory
from l2s_cli.tasks.algebra.question import CUES, PAIR_CUES, Question, stem_at

_WINDOW = 4
_WORD_VALUE = 0.5  # Words are many, and would otherwise outweigh the cues.


@kernel
def template_features(search: Search, question: Question, inventory: Inventory, template: int) -> None:
    entry, words = inventory.entries[template], question.words
    search.feature("spare numbers", min(len(question.numbers) - entry.slots, 4))
    for at in range(entry.first_part, entry.stop_part):
        part = inventory.parts[at]
        search.feature(part)
        search.feature(part, len(question.numbers))
        for place in range(len(words)):
            search.real_feature(_WORD_VALUE, part, words[place].stem)
            search.real_feature(_WORD_VALUE, part, words[place].stem, stem_at(words, place + 1))


@kernel
def _parallel_features(search: Search, inventory: Inventory, template: int, filled: NDArray[Any], slot: int) -> None:
    """Whether two equations meet their unknowns' coefficients in the same order in the text."""
    first = template * MOST_SLOTS
    place = inventory.places[first + slot]
    if place < 0:
        return
    for beside in range(slot):
        across = inventory.places[first + beside] - place
        if inventory.places[first + beside] >= 0 and across and (place + across) // WIDTH == place // WIDTH:
            for below in range(slot):
                for corner in range(slot):
                    low = inventory.places[first + below]
                    if low >= 0 and low % WIDTH == place % WIDTH and inventory.places[first + corner] == low + across:
                        search.feature("parallel", (filled[slot] < filled[beside]) == (filled[below] < filled[corner]))


@kernel
def slot_features(
    search: Search, question: Question, inventory: Inventory, template: int, filled: NDArray[Any], slot: int
) -> None:
    """For the number `filled[slot]`, alone and with those in earlier slots."""
    number, at = filled[slot], template * MOST_SLOTS + slot
    words, place = question.words, question.numbers[number].place
    for kind in range(CUES):
        search.feature("used", question.cues[number, kind])
    for level in range(LEVELS):
        role = inventory.roles[at * LEVELS + level]
        for kind in range(CUES):
            search.feature(role, question.cues[number, kind])
        for near in range(max(place - _WINDOW, 0), min(place + _WINDOW + 1, len(words))):
            if near != place and words[near].sentence == words[place].sentence:
                search.real_feature(_WORD_VALUE, role, near < place, words[near].stem)
        for other in range(slot):
            # A pair is named from its earlier number, so that the order of filling does not show.
            first, second = (slot, other) if number < filled[other] else (other, slot)
            relation = inventory.relations[((template * MOST_SLOTS + first) * MOST_SLOTS + second) * LEVELS + level]
            pair = filled[first] * len(question.numbers) + filled[second]
            for kind in range(PAIR_CUES):
                search.feature(relation, question.pair_cues[pair, kind])
    _parallel_features(search, inventory, template, filled, slot)


@kernel
def _is_whole(value: float) -> bool:
    return abs(value) > 1e15 or abs(value - math.floor(value + 0.5)) < 1e-6


@kernel
def solution_features(search: Search, question: Question, template_key: int, unknowns: NDArray[Any]) -> None:
    positive, whole, short, large, repeated = True, True, True, True, False
    for value in unknowns:
        positive &= value > 1e-9
        large &= abs(value) >= 1
        whole &= _is_whole(value)
        short &= _is_whole(100 * value)
        for number in question.numbers:
            repeated |= abs(value - number.value) < 1e-6
    for part in (0, template_key):
        search.feature(part, "positive", positive)
        search.feature(part, "whole", whole)
        search.feature(part, "two decimals", short)
        search.feature(part, "natural", positive and whole)
        search.feature(part, "at least 1", large)
        search.feature(part, "in the text", repeated)
    for word in question.words:
        if word.is_asking:
            search.real_feature(_WORD_VALUE, "asked", word.stem, positive, whole)
