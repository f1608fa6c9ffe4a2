"""Seeded VW text in the shapes that no corpus here has. Each has labels that can be learned."""

import random
from collections.abc import Callable, Iterator
from itertools import accumulate


def _vocabulary(draws: random.Random, size: int) -> Callable[[int], list[int]]:
    """Draws word numbers by Zipf's law."""
    totals = list(accumulate(1 / rank for rank in range(1, size + 1)))
    return lambda count: draws.choices(range(size), cum_weights=totals, k=count)


def _names(prefix: str, words: list[int]) -> str:
    return " ".join(f"{prefix}{word}" for word in words)


def clicks(lines: int, namespaces: str, width: int) -> Iterator[str]:
    """Labels −1 and 1, which follow the first word of each namespace and a pair of them."""
    draws = random.Random(1)
    draw = _vocabulary(draws, 20_000)
    for _ in range(lines):
        words = [draw(width) for _ in namespaces]
        score = sum(some[0] % 3 - 1 for some in words) + (words[0][0] + words[-1][0]) % 2 + draws.gauss(0, 1)
        features = " ".join(f"|{letter} {_names(letter, some)}" for letter, some in zip(namespaces, words))
        yield f"{1 if score > 0 else -1} {features}\n"


def measurements(lines: int, width: int) -> Iterator[str]:
    """Regression on numbered features with real values."""
    draws = random.Random(2)
    draw = _vocabulary(draws, 50_000)
    for _ in range(lines):
        values = {word: draws.random() for word in sorted(draw(width))}
        label = sum((word % 5 - 2) * value for word, value in values.items()) + draws.gauss(0, 0.1)
        yield f"{label:.4f} |f {' '.join(f'{word}:{value:.6f}' for word, value in values.items())}\n"


def topics(lines: int, classes: int, costs: bool = False) -> Iterator[str]:
    """Thirty words a line, five of which belong to its class. With `costs`, every class is listed."""
    draws = random.Random(3)
    draw = _vocabulary(draws, 5_000)
    for _ in range(lines):
        right = draws.randint(1, classes)
        words = draw(25) + [(37 * right + word % 40) % 5_000 for word in draw(5)]
        listed = (f"{k}:{min(abs(k - right), 3)}" for k in range(1, classes + 1))
        yield f"{' '.join(listed) if costs else right} |w {_names('w', words)}\n"


def candidates(examples: int, count: int) -> Iterator[str]:
    """A shared line and several candidates, whose costs follow their first word and the shared one."""
    draws = random.Random(4)
    draw = _vocabulary(draws, 5_000)
    for _ in range(examples):
        user = draw(5)
        yield f"shared |u {_names('u', user)}\n"
        for number in range(1, count + 1):
            item = draw(6)
            yield f"{number}:{item[0] % 3 + (user[0] + item[0]) % 2} |i {_names('i', item)}\n"
        yield "\n"


def _repeated(make: Callable[[], Iterator[str]], times: int) -> Callable[[object], list[str]]:
    return lambda _: list(make()) * times


RECIPES = {
    "short.vw": _repeated(lambda: clicks(200_000, "ui", 2), 10),
    "measurements.vw": _repeated(lambda: measurements(30_000, 60), 15),
    "clicks.vw": _repeated(lambda: clicks(150_000, "uic", 8), 1),
    "topics2.vw": _repeated(lambda: topics(200_000, 2), 1),
    "topics2.x5.vw": _repeated(lambda: topics(200_000, 2), 5),
    "topics100.vw": _repeated(lambda: topics(75_000, 100), 2),
    "topics1000.vw": _repeated(lambda: topics(16_000, 1000), 1),
    "costs20.vw": _repeated(lambda: topics(100_000, 20, costs=True), 3),
    "candidates.vw": _repeated(lambda: candidates(40_000, 8), 2),
}
