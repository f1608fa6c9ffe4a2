"""Small tasks and data for the tests of search."""

import random

from l2s_cli import Task, task
from l2s_cli.native import Struct, Vector
from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
from tests.support import run

K = 3


def chains(count, seed=0, shortest=2, longest=6):
    """Sentences in which `same` repeats the label before it, `next` follows it, and other words give theirs."""
    draws, sentences = random.Random(seed), []
    for _ in range(count):
        label, lines = 0, []
        for place in range(draws.randint(shortest, longest)):
            word = draws.choice(["w1", "w2", "w3", "same", "next"][: 5 if place else 3])
            label = label if word == "same" else label % K + 1 if word == "next" else int(word[1])
            lines.append(f"{label} |w {word} |n n{draws.randrange(8)}\n")
        sentences.append("".join(lines) + "\n")
    return "".join(sentences)


def words(count, seed=0):
    """Sentences whose labels follow from the words alone."""
    draws = random.Random(seed)
    labels = [[draws.randint(1, K) for _ in range(draws.randint(2, 4))] for _ in range(count)]
    return "".join("".join(f"{y} |w w{y}_{draws.randrange(3)}\n" for y in one) + "\n" for one in labels)


def labels_of(text):
    return [[int(line.split()[0]) for line in sentence.splitlines()] for sentence in text.strip().split("\n\n")]


def accuracy(text, predictions):
    gold = [label for sentence in labels_of(text) for label in sentence]
    return sum(int(one) == label for one, label in zip(predictions.split(), gold, strict=True)) / len(gold)


def weights(model):
    """All that was learned, as bytes."""
    return model_file.encode(model.learner.state(True)["learners"])


def resume(model, text, **options):
    copy = Model({"search_task": model.settings.given["search_task"], "holdout_off": True} | options, model.contents())
    run(copy, text, training=True)
    return copy


def last_costs(model):
    """The costs of each decision of the last example trained on."""
    engine = model.learner.engine.run
    costs = engine.policy.problems.choices.array()["cost"]
    return [costs[problem.first_choice : problem.stop_choice].tolist() for problem in engine.trajectory.problems]


@task(labels=K, search_max_quad_ngram_length=1)
def tagger(search, sentence):
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)


def knotted_loss(tags, gold):
    """A loss that does not decompose: the errors squared, and a half for each tag that repeats."""
    errors = sum(tag != label for tag, label in zip(tags, gold, strict=True))
    return errors**2 + 0.5 * sum(tags[at] == tags[at - 1] for at in range(1, len(tags)))


class Prefix(Struct):
    actions: Vector[int]
    has_reference: bool


class Knotted(Task):
    """A tagger under `knotted_loss`, whose first actions a test can dictate."""

    has_reference = True

    def start(self, training):
        self.data = Prefix(has_reference=self.has_reference)

    @staticmethod
    def decoder(search, sentence, prefix):
        errors, repeats = 0, 0
        for token in sentence:
            if token.index < len(prefix.actions):
                tag = search.predict(token, allowed=prefix.actions[token.index])
            elif prefix.has_reference:
                tag = search.predict(token, reference=token.label)
            else:
                tag = search.predict(token)
            errors, repeats = errors + (tag != token.label), repeats + (tag == search.action_at(token.index - 1))
            search.output(tag)
        search.loss(errors**2 + 0.5 * repeats)


class Unguided(Knotted):
    has_reference = False
