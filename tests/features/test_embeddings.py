import numpy as np
import pytest

from l2s_cli.features.embeddings import NAMESPACE
from l2s_cli.formats.vector_file import WordVectors
from l2s_cli.runtime.model import Model
from tests.support import predict, source, train


def save(path, words, values):
    path.write_text("".join(WordVectors(words, np.asarray(values, np.float32)).lines()), encoding="utf-8")
    return str(path)


def features(text, **options):
    """Each line's features from templates, and from vectors."""
    model = Model({"search_task": "sequence", "format": "conll"} | options)
    for block in model.format.read(source(text), lambda error: None):
        for line in block.lines.array():
            parts = {}, {}
            for namespace, first, stop in block.spans.array()[line["first_span"] : line["stop_span"]].tolist():
                pairs = zip(block.index.array()[first:stop].tolist(), block.value.array()[first:stop].tolist())
                parts[namespace == NAMESPACE].update(pairs)
            yield parts


def test_a_word_has_its_principal_components_and_keeps_its_other_features(tmp_path):
    values = np.random.default_rng(0).normal(size=(20, 12))
    path = save(tmp_path / "v", [f"w{row}" for row in range(20)], values)
    text = "w3 A\nw7 B\nunknown A\n\nbad\nrow A\n\nw7 A\n"
    found = list(features(text, word_vectors=path, vector_dimensions=8))
    assert [parts[0] for parts in found] == [parts[0] for parts in features(text)]
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    left, strengths, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    expected = abs(left * strengths)[:, :8]
    expected *= 2 / np.sqrt((expected**2).sum(axis=1).mean())
    wanted = [[*expected[3], *expected[7, :2]], [*expected[3, :2], *expected[7], 1], [*expected[7, :2], 1], expected[7]]
    for (_, ours), theirs in zip(found, wanted, strict=True):
        assert np.abs([*ours.values()]) == pytest.approx(theirs, abs=2e-3)


def test_the_spelling_is_tried_before_the_lower_case(tmp_path):
    path = save(tmp_path / "v", ["él", "Él", "Paris"], np.eye(3))
    text = "".join(f"{word} A\n\n" for word in ("él", "Él", "ÉL", "Paris", "paris"))
    lower, title, upper, paris, small_paris = (parts[1] for parts in features(text, word_vectors=path))
    assert upper == lower != title
    assert small_paris == paris


def test_the_model_tags_unseen_words_by_vectors_that_it_keeps(tmp_path):
    random = np.random.default_rng(1)
    words, kinds = ["".join(random.choice(list("abcdefgh"), 9)) for _ in range(300)], random.integers(2, size=300)
    path = save(tmp_path / "v", words, random.normal(size=(300, 8)) + 3 * kinds[:, None] - 1.5)
    rows = [f"{word} {'AB'[kind]}\n\n" for word, kind in zip(words, kinds)]
    model = train("".join(rows[:200]), search_task="sequence", format="conll", word_vectors=path, passes=3)
    (tmp_path / "v").unlink()
    answers = [line.split() for line in predict(model, "".join(rows[200:])).splitlines() if line]
    assert np.mean([gold == answer for _, gold, answer in answers]) > 0.95


def test_convert_writes_the_values(l2s, tmp_path):
    path = save(tmp_path / "v", ["a", "b", "c"], np.random.default_rng(2).normal(size=(3, 2)))
    line = l2s("convert --format conll --named_labels A --word_vectors v", stdin="a A\n").stdout.splitlines()[0]
    written = [float(feature.split(":")[1]) for feature in line.split("|e")[1].split()]
    assert written == pytest.approx([*next(features("a A\n", word_vectors=path))[1].values()], rel=1e-5)
