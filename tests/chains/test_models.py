"""Each model's learning, against features counted here and sums over every path."""

import itertools

import numpy as np
import pytest

from l2s_cli.chains.crf import NEGLIGIBLE
from l2s_cli.features.hashing import MASK, key
from l2s_cli.runtime.model import Model
from tests.support import predict, run, train

STATES, WORDS = 3, 5
START, END = WORDS + STATES, WORDS + STATES + 1
KEYS = [*range(1, WORDS + 1), *(key("edge", row) & MASK for row in range(STATES + 2))]  # A number is its own hash.
OPTIONS = {"search": STATES, "search_task": "sequence", "noconstant": True}
_random = np.random.default_rng(1)
DATA = [(_random.integers(WORDS, size=size), _random.integers(STATES, size=size)) for size in [1, 2, 3, 4] * 3]


def text(data):
    return "".join("".join(f"{y + 1} | {x + 1}\n" for x, y in zip(*pair)) + "\n" for pair in data)


def phi(words, path):
    counts = np.zeros((len(KEYS), STATES))
    rows = [*words, START, *(WORDS + state for state in path[:-1]), END]
    np.add.at(counts, (rows, [*path, *path, path[-1]]), 1)
    return counts


def paths(words):
    return list(itertools.product(range(STATES), repeat=len(words)))


def table(model):
    """The weights, their squared gradients and their mean over time."""
    state = model.learner.scorer.state(resumable=True)
    planes, keys = np.zeros((len(KEYS), STATES, 3)), np.repeat(state["keys"], state["counts"])
    planes[[KEYS.index(one) for one in keys], state["columns"]] = state["values"]
    return planes[..., 0], planes[..., 1], planes[..., 0] - planes[..., 2] / state["clock"]


def probabilities(weights, words):
    shares = np.exp([(weights * phi(words, path)).sum() for path in paths(words)])
    return shares / shares.sum()


def one_more_step(structured, example, **options):
    """The weights before it, and the gradient that AdaGrad's two planes show."""
    model = train(text(DATA), structured=structured, **OPTIONS, **options)
    resumed = Model({}, model.contents())
    run(resumed, text([example]), training=True)
    (before, squares, _), (after, more_squares, _) = table(model), table(resumed)
    return before, np.sign(before - after) * np.sqrt(more_squares - squares)


@pytest.mark.parametrize(("words", "gold"), [([0, 1, 2, 3], [2, 2, 0, 1]), ([4, 0, 3], [1, 0, 0]), ([2], [1])])
def test_the_perceptron_and_the_crf_follow_their_gradients(words, gold):
    weights, gradient = one_more_step("perceptron", (words, gold))
    best = max(paths(words), key=lambda path: (weights * phi(words, path)).sum())
    assert gradient == pytest.approx(phi(words, best) - phi(words, gold), abs=1e-3)

    weights, gradient = one_more_step("crf", (words, gold))
    expected = sum(share * phi(words, path) for share, path in zip(probabilities(weights, words), paths(words)))
    assert gradient == pytest.approx(expected - phi(words, gold), abs=NEGLIGIBLE)


def test_the_crf_follows_the_gradient_of_softmax_margin():
    words, gold, margin, sharpness = [0, 1, 2, 3], [2, 2, 0, 1], 2, 1.25
    weights, gradient = one_more_step("crf", (words, gold), crf_margin=margin)
    costs = np.array([margin * np.not_equal(path, gold).sum() for path in paths(words)])
    shares = probabilities(sharpness * weights, words) * np.exp(costs)
    expected = sum(share * phi(words, path) for share, path in zip(shares / shares.sum(), paths(words)))
    assert gradient == pytest.approx(expected - phi(words, gold), abs=2 * NEGLIGIBLE)


def test_dropout_hides_its_share_of_the_features_from_training():
    line = "1 | " + " ".join(map(str, range(1, 2001))) + "\n"
    model = train(line, structured="crf", crf_dropout=0.3, **OPTIONS)
    assert np.isin(range(1, 2001), model.learner.scorer.weights().keys).mean() == pytest.approx(0.7, abs=0.04)


def test_the_crf_reports_the_marginals_of_its_mean_weights():
    model, words = train(text(DATA), structured="crf", passes=3, **OPTIONS), [3, 0, 1, 1]
    expected = np.zeros((len(words), STATES))
    for share, path in zip(probabilities(table(model)[2], words), paths(words)):
        expected[range(len(words)), path] += share
    found = [float(pair.split(":")[1]) for pair in predict(model, text([(words, [0] * 4)]), raw=True).split()]
    assert found == pytest.approx(expected.ravel(), abs=1e-5)


def hamming(gold, path):
    return np.not_equal(gold, path).sum()


def spans(path):
    """State 0 is outside, 1 begins a span and 2 continues it."""
    stops = [at for at, state in enumerate([*path, 0]) if state != 2]
    return {(first, stop) for first, stop in itertools.pairwise(stops) if path[first] == 1}


def span_loss(gold, path):
    return len(spans(gold) ^ spans(path)) / max(len(spans(gold)) + len(spans(path)), 1)


def is_legal(path):
    return (0, 2) not in itertools.pairwise([0, *path])


def check_optimum(model, data, c, loss, allowed=lambda path: True):
    """By weak duality, weights are optimal when their primal objective meets the dual of some α ≥ 0."""
    weights, dual = table(model)[0], model.learner.trainer.dual
    primal = (weights**2).sum() / 2
    for words, gold in data:
        rivals = filter(allowed, paths(words))
        primal += c * max(loss(gold, y) - (weights * (phi(words, gold) - phi(words, y))).sum() for y in rivals) ** 2
    constraints = dual.constraints.array()
    totals = np.bincount(constraints["owner"], constraints["alpha"])
    bound = constraints["alpha"] @ constraints["loss"] - (weights**2).sum() / 2 - totals @ totals / (4 * c)
    assert (constraints["alpha"] > 0).all()
    assert bound - 1e-4 <= primal <= 1.02 * bound


@pytest.mark.parametrize("threads", [0, 2])
def test_the_svm_reaches_its_optimum_for_hamming_loss(threads):
    model = train(text(DATA), structured="svm", svm_c=0.5, svm_threads=threads, passes=60, **OPTIONS)
    check_optimum(model, DATA, 0.5, hamming)


def test_the_svm_reaches_its_optimum_for_span_f1_when_the_list_holds_every_path():
    data = [pair for pair in DATA if is_legal(pair[1])]
    options = OPTIONS | {"search_task": "sequencespan", "search_span_bio": True, "search_span_loss": "f1"}
    model = train(text(data), structured="svm", svm_c=0.5, svm_kbest=81, passes=60, **options)
    check_optimum(model, data, 0.5, span_loss, is_legal)
