"""A quick rule for the knapsack problem, learned from the exact costs that a solver gives. There are no labels."""

import random
from dataclasses import dataclass

import numpy as np

from l2s_cli import Estimator, task

SKIP, TAKE = 1, 2


@dataclass
class Problem:
    items: list[tuple[int, int]]  # The weight and the value of each.
    capacity: int


def random_problem(rng):
    items = [(weight, weight + rng.randint(0, 20)) for weight in rng.choices(range(5, 61), k=20)]
    return Problem(sorted(items, key=lambda item: item[0] / item[1]), sum(weight for weight, _ in items) // 3)


def solve(problem):
    """best[i, room] is the most that the items from i on can be worth in so much room."""
    best = np.zeros((len(problem.items) + 1, problem.capacity + 1), int)
    for i, (weight, value) in reversed(list(enumerate(problem.items))):
        best[i] = best[i + 1]
        best[i, weight:] = np.maximum(best[i + 1, weight:], best[i + 1, :-weight] + value)
    return best


@task(labels=["skip", "take"], prepare=solve, answer=lambda problem, taken: [problem.items[i] for i in taken])
def knapsack(search, problem, prepared):
    best, room, total = prepared, problem.capacity, 0
    for i, (weight, value) in enumerate(problem.items):
        if weight <= room:
            search.real_feature(value / weight, "value for weight")
            search.feature("room left", min((room - weight) // 3, 20))
            if search.predict(costs=(-best[i + 1, room], -best[i + 1, room - weight] - value)) == TAKE:
                room, total = room - weight, total + value
                search.output(i)
    search.loss(best[0, -1] - total)


if __name__ == "__main__":
    rng = random.Random(0)
    problems = [random_problem(rng) for _ in range(600)]
    model = Estimator(search_task=knapsack, passes=3).fit(problems[:500])
    print(model.predict_single(problems[-1]), model.evaluate(problems[500:]))
