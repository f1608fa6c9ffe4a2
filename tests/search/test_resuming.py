"""A shift-reduce decoder, written with and without a `steps` loop."""

import random

import pytest

from l2s_cli import Task
from l2s_cli.native import Struct
from tests.search.toys import weights
from tests.support import predict, train

SHIFT, LEFT, RIGHT = 1, 2, 3
DEPTH, NEXT = 0, 1


class Work(Struct):
    moves: int


def move(search, sentence, stack, at, work):
    """A token's label says on which side its head is: 1 for the right, 2 for the left."""
    work.moves += 1
    if at[DEPTH] < 2:
        action = search.predict(allowed=SHIFT)
    else:
        below, top = sentence[stack[at[DEPTH] - 2]], sentence[stack[at[DEPTH] - 1]]
        search.token_features(below, "below")
        if at[NEXT] < len(sentence):
            action = search.predict(top, reference=LEFT if below.label == 1 else RIGHT if top.label == 2 else SHIFT)
        else:
            action = search.predict(top, reference=LEFT if below.label == 1 else RIGHT, allowed=(LEFT, RIGHT))
    if action == SHIFT:
        search.loss(0)
        stack[at[DEPTH]] = at[NEXT]
        at[DEPTH], at[NEXT] = at[DEPTH] + 1, at[NEXT] + 1
    else:
        at[DEPTH] -= 1
        search.loss(sentence[stack[at[DEPTH] - (action == LEFT)]].label != action - 1)
        stack[at[DEPTH] - 1] = stack[at[DEPTH] - (action == RIGHT)]
    search.output(action)


class Replayed(Task):
    def start(self, training):
        self.data = Work()

    def actions(self):
        return [3]

    @staticmethod
    def decoder(search, sentence, work):
        stack, at = search.array(len(sentence)), search.array(2)
        for _ in range(2 * len(sentence) - 1):
            move(search, sentence, stack, at, work)


class Resumed(Replayed):
    @staticmethod
    def decoder(search, sentence, work):
        stack, at = search.array(len(sentence)), search.array(2)
        for _ in search.steps(2 * len(sentence) - 1):
            move(search, sentence, stack, at, work)


def sentences(count, length):
    draws = random.Random(0)
    labels = [[draws.randint(1, 2) for _ in range(length)] for _ in range(count)]
    return "".join("".join(f"{y} | w{y + draws.randrange(3)}\n" for y in one) + "\n" for one in labels)


BOUNDED = [{"search_rollout_num_steps": 2}, {"search_beam": 4}]


@pytest.mark.parametrize("options", [{}, {"search_algorithm": "searn"}, *BOUNDED])
def test_resuming_gives_the_model_that_replay_does(options):
    text = sentences(20, 7)
    one, other = (train(text, search=2, search_task=task, passes=2, **options) for task in (Replayed, Resumed))
    assert weights(one) == weights(other)
    assert predict(one, text) == predict(other, text)
    assert len(set(predict(one, text).splitlines())) > 10


@pytest.mark.parametrize("options", BOUNDED)
def test_work_grows_linearly_only_when_resumed(options):
    def growth(task):
        short, long = (train(sentences(3, n), search=2, search_task=task, **options) for n in (50, 400))
        return long.learner.task.data.moves / short.learner.task.data.moves

    assert growth(Resumed) < 8 * 1.5
    assert growth(Replayed) > 64 / 1.5
