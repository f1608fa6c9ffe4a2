"""Seeded VW text in the shapes that no corpus here has. Each has labels that can be learned."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

_CATEGORIES = {"school": 16, "status": 7, "family": 6, "sex": 2, "country": 41, "employer": 9, "job": 15, "region": 50}


def _vocabulary(draws: random.Random, size: int) -> Callable[[int], list[int]]:
    """Draws word numbers by Zipf's law."""
    totals = list(accumulate(1 / rank for rank in range(1, size + 1)))
    return lambda count: draws.choices(range(size), cum_weights=totals, k=count)


def _names(prefix: str, words: list[int]) -> str:
    return " ".join(f"{prefix}{word}" for word in words)


def clicks(draws: random.Random, lines: int, namespaces: str, width: int) -> Iterator[str]:
    """Labels −1 and 1, which follow the first word of each namespace and a pair of them."""
    draw = _vocabulary(draws, 20_000)
    for _ in range(lines):
        words = [draw(width) for _ in namespaces]
        score = sum(some[0] % 3 - 1 for some in words) + (words[0][0] + words[-1][0]) % 2 + draws.gauss(0, 1)
        features = " ".join(f"|{letter} {_names(letter, some)}" for letter, some in zip(namespaces, words))
        yield f"{1 if score > 0 else -1} {features}\n"


def measurements(draws: random.Random, lines: int, width: int) -> Iterator[str]:
    """Regression on numbered features with real values."""
    draw = _vocabulary(draws, 50_000)
    for _ in range(lines):
        values = {word: draws.random() for word in sorted(draw(width))}
        label = sum((word % 5 - 2) * value for word, value in values.items()) + draws.gauss(0, 0.1)
        yield f"{label:.4f} |f {' '.join(f'{word}:{value:.6f}' for word, value in values.items())}\n"


def topics(draws: random.Random, lines: int, classes: int, costs: bool = False) -> Iterator[str]:
    """Thirty words a line, five of which belong to its class. With `costs`, every class is listed."""
    draw = _vocabulary(draws, 5_000)
    for _ in range(lines):
        right = draws.randint(1, classes)
        words = draw(25) + [(37 * right + word % 40) % 5_000 for word in draw(5)]
        listed = (f"{k}:{min(abs(k - right), 3)}" for k in range(1, classes + 1))
        yield f"{' '.join(listed) if costs else right} |w {_names('w', words)}\n"


def candidates(draws: random.Random, examples: int, count: int) -> Iterator[str]:
    """A shared line and several candidates, whose costs follow their first word and the shared one."""
    draw = _vocabulary(draws, 5_000)
    for _ in range(examples):
        user = draw(5)
        yield f"shared |u {_names('u', user)}\n"
        for number in range(1, count + 1):
            item = draw(6)
            yield f"{number}:{item[0] % 3 + (user[0] + item[0]) % 2} |i {_names('i', item)}\n"
        yield "\n"


def _person(draws: random.Random) -> tuple[str, float]:
    """A row like those of a census, with eight categories and four numbers; and a score that follows from it."""
    categories = {name: min(int(draws.expovariate(3 / size)), size - 1) for name, size in _CATEGORIES.items()}
    age, hours, years = draws.randint(17, 90), draws.randint(5, 80), draws.randint(1, 16)
    score = sum(value % 3 - 1 for value in categories.values()) / 2 + (age - 50) / 30 + (hours - 40) / 40
    words = [f"{name}={value}" for name, value in categories.items()]
    numbers = f"age:{age} hours:{hours} years:{years} gain:{draws.expovariate(0.01):.1f}"
    return f"|p {' '.join(words[:5])} |w {' '.join(words[5:])} |n {numbers}", score + draws.gauss(0, 0.7)


def census(draws: random.Random, lines: int) -> Iterator[str]:
    """Short rows with the labels −1 and 1."""
    for _ in range(lines):
        features, score = _person(draws)
        yield f"{1 if score > 0 else -1} {features}\n"


def census_costs(draws: random.Random, examples: int, as_candidates: bool = False) -> Iterator[str]:
    """The same rows with a cost for each of five brackets: on the row, or on a line for each bracket."""
    for _ in range(examples):
        features, score = _person(draws)
        right = min(max(round(score) + 3, 1), 5)
        costs = {bracket: f"{bracket}:{abs(bracket - right)}" for bracket in range(1, 6)}
        if as_candidates:
            lines = "".join(f"{cost} |a bracket={bracket} side={bracket // 3}\n" for bracket, cost in costs.items())
            yield f"shared {features}\n{lines}\n"
        else:
            yield f"{' '.join(costs.values())} {features}\n"


Shape = Callable[[random.Random, int], Iterator[str]]
# Each file's shape, seed, number of examples, and how many times they are repeated.
_FILES: dict[str, tuple[Shape, int, int, int]] = {
    "short": (partial(clicks, namespaces="ui", width=2), 1, 200_000, 10),
    "measurements": (partial(measurements, width=60), 2, 30_000, 15),
    "clicks": (partial(clicks, namespaces="uic", width=8), 1, 150_000, 1),
    "topics2": (partial(topics, classes=2), 3, 200_000, 1),
    "topics2.x5": (partial(topics, classes=2), 3, 200_000, 5),
    "topics100": (partial(topics, classes=100), 3, 75_000, 2),
    "topics1000": (partial(topics, classes=1000), 3, 16_000, 1),
    "costs20": (partial(topics, classes=20, costs=True), 3, 100_000, 3),
    "candidates": (partial(candidates, count=8), 4, 40_000, 2),
    "census": (census, 5, 50_000, 30),
    "census-costs": (census_costs, 6, 50_000, 20),
    "census-candidates": (partial(census_costs, as_candidates=True), 7, 50_000, 6),
}


def _recipe(shape: Shape, seed: int, examples: int, repeats: int) -> Callable[[object], list[str]]:
    return lambda _: list(shape(random.Random(seed), examples)) * repeats


RECIPES = {f"{name}.vw": _recipe(*file) for name, file in _FILES.items()}
# Three times as many examples, drawn afresh.
LARGE = {
    f"{name}.x3.vw": _recipe(shape, seed + 100, 3 * examples, repeats)
    for name, (shape, seed, examples, repeats) in _FILES.items()
}
