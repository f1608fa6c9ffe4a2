import numpy as np
import pytest

from l2s_cli.formats.vector_file import WordVectors, read_vectors
from tests.support import source

WORDS = ["she", "he", "mary", "john", "aunt", "queen", "king", "Queen", "King", "nurse", "pilot", "blank"]


@pytest.fixture
def vectors(tmp_path):
    values = np.random.default_rng(0).normal(size=(len(WORDS), 6)).astype(np.float32)
    values[-1] = 0
    (tmp_path / "v").write_text("".join(WordVectors(WORDS, values, has_header=True).lines()))
    (tmp_path / "define").write_text("she he\nMary John\ngal guy\n")
    (tmp_path / "keep").write_text('["aunt"]')
    (tmp_path / "pairs").write_text("king queen\n")
    return dict(zip(WORDS, values[:-1] / np.linalg.norm(values[:-1], axis=1, keepdims=True)))


def test_words_are_neutralised_and_equalised_as_the_formulas_say(l2s, vectors):
    done = l2s("debias v --define define --keep keep --equalize pairs")
    written = read_vectors(source(done.stdout))
    assert (written.words, written.has_header) == (WORDS, True)
    after, pairs = dict(zip(WORDS, written.values)), [("she", "he"), ("mary", "john")]
    centred = [vectors[word] - (vectors[pair[0]] + vectors[pair[1]]) / 2 for pair in pairs for word in pair]
    along = np.linalg.eigh(np.cov(np.transpose(centred)))[1][:, -1]
    for word in ("she", "john", "aunt"):
        assert after[word] == pytest.approx(vectors[word], abs=1e-5)
    for word in ("nurse", "pilot"):
        rest = vectors[word] - (vectors[word] @ along) * along
        assert after[word] == pytest.approx(rest / np.linalg.norm(rest), abs=1e-5)
    for one, other in (("king", "queen"), ("King", "Queen")):
        mean = (vectors[one] + vectors[other]) / 2
        assert (after[one] + after[other]) / 2 == pytest.approx(mean - (mean @ along) * along, abs=1e-5)
        assert np.linalg.norm([after[one], after[other]], axis=1) == pytest.approx(1, abs=1e-5)
        assert after["nurse"] @ after[one] == pytest.approx(after["nurse"] @ after[other], abs=1e-5)
        assert ((after[one] - after[other]) @ along) * ((vectors[one] - vectors[other]) @ along) > 0
    assert not after["blank"].any()
    report = " ".join(done.stderr.split())
    bias = (abs(vectors["nurse"] @ along) + abs(vectors["pilot"] @ along)) / 3
    assert "--define entries found 2 of 3" in report
    assert f"before {bias:.4f} mean |projection| after 0.0000" in report


def test_lists_that_would_do_nothing_are_refused(l2s, vectors, tmp_path):
    (tmp_path / "none").write_text("ella él\n")
    (tmp_path / "same").write_text("she she\n")
    assert "--define" in l2s("debias v", fails=True).stderr
    assert "--equalize: the vectors have none" in l2s("debias v --define define --equalize none", fails=True).stderr
    assert "no direction" in l2s("debias v --define same", fails=True).stderr
