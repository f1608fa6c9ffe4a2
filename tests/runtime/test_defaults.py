"""What a new model takes from its training data, when no option says."""

import pytest

from l2s_cli import Estimator
from l2s_cli.errors import DataError, OptionError
from l2s_cli.runtime import jobs
from l2s_cli.runtime.model import Model
from scripts.experiments import extraction
from tests.support import DATA, source

NAMES = DATA / "names.train.conll"
WORDS = [["Ann", "Lee", "sings"], ["Bob", "runs"], ["see", "Ann"]]
TAGS = [["B-PER", "I-PER", "O"], ["B-PER", "O"], ["O", "B-PER"]]


def chosen(labels, **options):
    text = "".join(f"w{number} {label}\n" for number, label in enumerate(labels.split()))
    return Model({"format": "conll"} | options, None, (), [source(text)]).last.chosen


@pytest.mark.parametrize("labels", ["O B-PER I-PER", "B-X B-Y", "O PER_B", "B M E S", "B I O", "O PER LOC"])
def test_span_tags_choose_spans(labels):
    assert chosen(labels)["search_task"] == "sequencespan"


@pytest.mark.parametrize("labels", ["NOUN VERB", "N O S V", "S M L", "1 2 3", "NN VB V-I JJ DT", "O"])
def test_other_labels_choose_tags(labels):
    assert chosen(labels)["search_task"] == "sequence"


def test_a_mistyped_tag_is_reported_and_does_not_change_the_task(tmp_path):
    (path := tmp_path / "ner.conll").write_text("Ann B-PER\nLee I-PER\nsings 0\nwell O\n")
    with pytest.raises(DataError, match=r"ner\.conll:3: the label '0' is not a span tag"):
        Estimator().fit(path)


@pytest.mark.parametrize(
    "options", [{"search_beam": 1}, {"search_algorithm": "dagger"}, {"search_span_loss": "f1"}, {"sgd": True}]
)
def test_an_option_of_search_selects_search(options):
    assert "structured" not in chosen("O B-PER", **options)


def test_given_options_win():
    given = {"search_task": "sequence", "structured": "svm", "passes": 2, "holdout_period": 5}
    assert not chosen("O B-PER", **given).keys() & {*given, "holdout_off"}


def test_hundreds_of_labels_choose_search():
    assert "structured" not in chosen(" ".join(f"t{number}" for number in range(300)))


def test_vw_text_and_saved_models_choose_nothing():
    assert Model({"search_task": "sequence"}, None, [str(DATA / "tagging.train.vw")]).last.chosen == {}
    model, lines = Model({}, None, [str(NAMES)]), []
    job = jobs.train(model, [str(NAMES)], report=lines.append)
    assert "--search_task sequencespan --structured crf" in lines[0]
    assert job.passes.trained.examples == 30 * job.passes.done > 30
    assert jobs.train(Model({}, job.contents, [str(NAMES)]), [str(NAMES)]).passes.done == 1


@pytest.mark.parametrize("token", [str, lambda word: {"word": word}])
def test_python_lists_need_no_options(token):
    sentences = [list(map(token, words)) for words in WORDS]
    assert Estimator().fit(sentences, TAGS).predict(sentences) == TAGS


def test_the_default_model_ranks_its_answers_and_says_how_sure_it_is(tmp_path):
    model = Estimator().fit(WORDS, TAGS)
    (marginals,) = model.predict_marginals(WORDS[1:2])
    (ranked,) = model.set_params(search_kbest=50, search_beam=50).predict_best(WORDS[1:2])
    answers, scores = zip(*ranked)
    assert answers[0] == TAGS[1]
    assert sorted(map(" ".join, answers)) == ["B-PER B-PER", "B-PER I-PER", "B-PER O", "O B-PER", "O O"]
    assert list(scores) == sorted(scores, reverse=True)
    model.save(tmp_path / "m")
    jobs.predict(Model.load(str(tmp_path / "m"), {"search_confidence": str(tmp_path / "c")}), [source("Bob\nruns\n")])
    confidences = list(map(float, (tmp_path / "c").read_text().split()))
    assert confidences == pytest.approx([marginals[0]["B-PER"], marginals[1]["O"]], abs=1e-3)


def test_a_word_that_began_a_span_is_known_at_the_end_of_one():
    options = {"format": "conll", "base_templates": "none", "template": "word", "noconstant": True}
    model = Estimator(**options).fit([["a", "x"], ["b", "x"]] * 5, [["B-A", "I-A"], ["B-B", "I-B"]] * 5)
    assert model.predict([["x", "a"], ["x", "b"]]) == [["B-A", "I-A"], ["B-B", "I-B"]]
    sure = model.predict_marginals([["new", "a"]])[0][1]
    assert sure["I-A"] > 2 * sure["I-B"]


def test_the_cost_of_a_miss_raises_recall():
    found = [Estimator(crf_miss_cost=cost).fit(NAMES).predict([["a", "new", "Word", "here"]] * 2) for cost in (0, 50)]
    assert found[0][0].count("O") > found[1][0].count("O")


def test_the_defaults_keep_their_accuracy_on_small_data(shared):
    """The manual's rows for 200 sentences, each against CRFsuite's."""
    scores = {}
    for name in extraction.SMALL:
        model = Estimator().fit(*extraction.read(shared / "corpora", name, "train", 200))
        words, gold = extraction.read(shared / "corpora", name, "test")
        scores[name] = extraction.f1(gold, model.predict(words))
    crfsuite = dict(zip(extraction.SMALL, (82.8, 76.1, 54.9, 55.8, 3.5, 23.3)))
    assert all(scores[name] > crfsuite[name] for name in scores), scores
    assert sum(scores.values()) / len(scores) > 55.7


def test_k_best_is_refused_in_training():
    with pytest.raises(OptionError, match="--search_kbest has no effect"):
        jobs.train(Model({"search_kbest": 2}, None, [str(NAMES)]), [str(NAMES)])
