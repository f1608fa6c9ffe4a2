"""Typed state: records with named fields, which the engine checkpoints."""

import random

import pytest

from l2s_cli import Int32, Struct, Task, Vector, task
from l2s_cli.errors import TaskError
from tests.search.toys import weights
from tests.support import predict, train


class Cell(Struct):
    visits: Int32
    weight: float
    marked: bool  # The record's 24 bytes do not divide a page.


class Walker(Struct):
    place: int


class Shape(Struct):
    cells: int


def turn(search, token, walker, cells, first, last):
    """Every feature and loss depends on cells that earlier turns, near and far, have changed."""
    cell = cells[walker.place]
    search.feature(cell.visits % 3, cell.marked, first.visits % 2, int(last.weight) % 2)
    action = search.predict(token, reference=token.label, learner="step")
    search.loss((action != token.label) + 0.25 * (cell.visits % 2))
    search.output(action + 10 * cell.visits + 1000 * first.visits)
    cell.visits += action
    cell.marked = not cell.marked
    first.visits += action == 1
    cells[-1].weight += 0.5 * action
    walker.place = (walker.place * 7 + action) % 40 * (len(cells) // 40)


class Replayed(Task):
    cells = 40

    def start(self, training):
        self.data = Shape(cells=self.cells)

    def actions(self):
        return {"unused": 2, "step": 3}

    @staticmethod
    def decoder(search, sentence, shape):
        walker, cells = search.state(Walker), search.records(Cell, shape.cells)
        first, last = cells[0], cells[-1]
        first.visits += 1
        for token in sentence:
            turn(search, token, walker, cells, first, last)


def resumed(search, sentence, shape):
    walker, cells = search.state(Walker), search.records(Cell, shape.cells)
    first, last = cells[0], cells[-1]
    first.visits += 1
    for step in search.steps(len(sentence)):
        turn(search, sentence[step], walker, cells, first, last)


class Resumed(Replayed):
    decoder = staticmethod(resumed)


class Interpreted(Replayed):
    @staticmethod
    def decoder(search, sentence, shape):
        assert object()
        resumed(search, sentence, shape)


def sentences(count, length):
    draws = random.Random(0)
    labels = [[draws.randint(1, 3) for _ in range(length)] for _ in range(count)]
    return "".join("".join(f"{y} | w{y + draws.randrange(3)}\n" for y in one) + "\n" for one in labels)


def trained(kind, cells, text, **options):
    return train(text, search=3, search_task=type("Walk", (kind,), {"cells": cells}), **options)


@pytest.mark.parametrize("cells", [40, 5000])
@pytest.mark.parametrize("options", [{}, {"search_beam": 4}])
def test_resuming_records_gives_what_replay_does(cells, options):
    text = sentences(3, 15)
    models = [trained(kind, cells, text, **options) for kind in (Replayed, Resumed, Interpreted)]
    assert [model.learner.decoder.is_compiled for model in models] == [True, True, False]
    assert len({weights(model) for model in models}) == 1
    assert len({predict(model, text) for model in models}) == 1


def test_a_long_beam_keeps_only_the_pages_in_use():
    text = sentences(1, 1500)
    one, other = (trained(kind, 200_000, text, search_beam=3) for kind in (Replayed, Resumed))
    assert weights(one) == weights(other)
    checkpoints = other.learner.engine.run.checkpoints
    assert len(checkpoints.store) + 8 * len(checkpoints.state.pager.tree.words) < 1 << 20  # One copy takes 4.8 MB.


def test_scratch_records_last_from_run_to_run():
    @task(labels=3)
    def copier(search, sentence):
        cells = search.scratch_records(Cell, len(sentence))
        if search.first_run:
            for token in sentence:
                cells[token.index].visits += token.index + 1
        total = 0
        for cell in cells:
            total += cell.visits
        if total != 10:
            raise ValueError("the records were reset, or were not zero at first")
        for token in sentence:
            search.loss(search.predict(token, reference=token.label) != token.label)
        search.output(total)

    assert predict(train(sentences(3, 4), search_task=copier), sentences(2, 4)).split() == ["10", "10"]


class Nested(Struct):
    stack: Vector[int]


def beyond(search, sentence):
    search.records(Cell, 2)[2].visits = 1


def nested(search, sentence):
    search.state(Nested)


def misnamed(search, sentence):
    search.predict(learner="step")


@pytest.mark.parametrize(
    ("decoder", "message"),
    [(beyond, "out of range"), (nested, "Nested must be a Struct whose"), (misnamed, "no such learner")],
)
def test_mistakes_are_named(decoder, message):
    with pytest.raises(TaskError, match=message):
        train(sentences(1, 2), search=3, search_task=task(decoder))
