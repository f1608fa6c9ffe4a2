"""The first decision picks a template, and each later one gives the next slot a number that no other has."""

import numpy as np

from l2s_cli.sdk import Search, Sentence
from l2s_cli.tasks.algebra.features import slot_features, solution_features, template_features
from l2s_cli.tasks.algebra.inventory import MOST_SLOTS, Inventory, unknowns_in
from l2s_cli.tasks.algebra.question import read_question
from l2s_cli.tasks.algebra.reference import find_good, good_actions, is_free, misses_answers, read_gold

_UNSOLVABLE = -1e4


def derive(search: Search, sentence: Sentence, inventory: Inventory) -> None:
    """Outputs the template, then the bits of each slot's value and of each unknown's; nothing if unsolved."""
    question = read_question(search, sentence)
    gold, offsets = read_gold(search, sentence, question), search.scratch(len(question.numbers), 0.0)
    if search.needs_reference:
        find_good(sentence, question, inventory, gold)
    path = search.array(1 + MOST_SLOTS)
    filled, values, system, numbers = path[1:], gold.values, gold.system, question.numbers

    offered = 0
    for template in range(len(inventory.entries)):
        if inventory.entries[template].slots <= len(numbers):
            offered += 1
            if search.needs_features:
                search.candidate(template + 1)
                template_features(search, question, inventory, template)
    if not offered:
        search.loss(1)
        return
    path[0] = template = search.predict(reference=good_actions(gold, path, 0), condition=()) - 1

    entry = inventory.entries[template]
    for slot in range(entry.slots):
        offered = 0
        for number in range(len(numbers)):
            if search.needs_features and is_free(filled, slot, number):
                filled[slot], values[slot], offsets[offered] = number, numbers[number].value, 0.0
                search.candidate(number + 1)
                slot_features(search, question, inventory, template, filled, slot)
                if slot == entry.slots - 1:
                    if inventory.solve(template, values, system):
                        solution_features(search, question, entry.key, unknowns_in(system, entry))
                    else:
                        offsets[offered] = _UNSOLVABLE
                offered += 1
        references = good_actions(gold, path, slot + 1)
        filled[slot] = search.predict(reference=references, offsets=offsets[:offered], condition=()) - 1
        values[slot] = numbers[filled[slot]].value

    is_solved = inventory.solve(template, values, system)
    search.loss(not is_solved or misses_answers(gold.answers, unknowns_in(system, entry)))
    if is_solved:
        search.output(template)
        for bits in values.view(np.int64)[: entry.slots]:
            search.output(bits)
        for bits in unknowns_in(system.view(np.int64), entry):
            search.output(bits)
