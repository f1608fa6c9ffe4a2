"""Texts with offsets in, spans out."""

import json
import math
import unicodedata

import numpy as np
import pytest

from l2s_cli import DataError, Estimator, OptionError, task
from l2s_cli.inference.calibration import Calibration
from tests.support import DATA

TRAIN, TEST = DATA / "notes.train.jsonl", DATA / "notes.test.jsonl"
RECORDS = [json.loads(line) for line in TRAIN.read_text(encoding="utf-8").splitlines()]
TEXTS, SPANS = [one["text"] for one in RECORDS], [one["spans"] for one in RECORDS]


@pytest.fixture(scope="module")
def notes():
    return Estimator().fit(TRAIN)


def places(text):
    return [(span.start, span.end, span.label) for span in text.spans]


def answers(model, path, content):
    path.write_bytes(content.encode())
    return [json.loads(line) for line in model.predict_text(path).split("\n")[:-1]]


def test_spans_count_the_user_s_own_characters(notes):
    text = unicodedata.normalize("NFD", "😀 Déjà vu.\r\nLucas Silva  works in São Paulo. \ud83d")
    found = notes.annotate(text)
    assert [unicodedata.normalize("NFC", span.text) for span in found.spans][-2:] == ["Lucas Silva", "São Paulo"]
    assert all(text[one.start : one.end] == one.text for one in [*found.spans, *found.words])
    assert [len(sentence.words) for sentence in found.sentences] == [4, 7, 1]


def test_every_way_to_give_the_data_trains_the_same_model(notes, tmp_path):
    (array := tmp_path / "array.json").write_bytes(b"\xef\xbb\xbf" + json.dumps(RECORDS, indent=1).encode())
    (flat := tmp_path / "flat.json").write_text(json.dumps(RECORDS))
    for data in ([TEXTS, SPANS], [RECORDS], [array], [flat]):
        assert Estimator().fit(*data).annotate(TEST) == notes.annotate(TEST)


def test_workers_share_a_json_array(tmp_path):
    (array := tmp_path / "array.json").write_text(json.dumps(RECORDS, indent=1))
    assert Estimator(workers=2).fit(array).score(TEST) > 0.8


def test_evaluate_scores_offsets(notes):
    gold = [json.loads(line) for line in TEST.read_text(encoding="utf-8").splitlines()]
    gold[0]["spans"][0][1] -= 1  # Inside a word, so no prediction can match it.
    wanted = {(at, *span) for at, one in enumerate(gold) for span in one["spans"]}
    found = {(at, *span) for at, text in enumerate(notes.annotate(gold)) for span in places(text)}
    f1 = notes.evaluate(gold)["f1"]
    assert f1 == pytest.approx(200 * len(wanted & found) / (len(wanted) + len(found)))
    assert 80 < f1 < 100


def test_each_line_gets_one_answer_and_keeps_its_keys(notes, tmp_path):
    lines = [*TEXTS * 3, "", " ", "# a note", "[1] Oslo"]
    assert [one["text"] for one in answers(notes, tmp_path / "new.txt", "\r\n".join(lines))] == lines
    (one,) = answers(notes, tmp_path / "new.jsonl", '{"id": [7], "text": "Tom Becker left \\ud83d"}\n\n')
    assert one["id"] == [7]
    assert list(one["spans"][0]) == ["start", "end", "label", "text", "confidence"]


def test_a_long_text_is_one_answer_on_any_number_of_threads(notes):
    text = " ".join(TEXTS * 3)
    alone, shared = (Estimator(threads=count).fit(TRAIN).annotate([text, "a " * 5000]) for count in (1, 3))
    assert alone == shared
    assert len(shared) == 2
    assert len(shared[0].spans) > 2.5 * sum(map(len, SPANS))


@pytest.mark.parametrize("options", [{}, {"search_rollout": "none"}, {"search_beam": 3}, {"structured": "svm"}])
def test_no_span_of_training_is_lost(options):
    examples = {
        "the University of Texas won": [(4, 23, "ORG"), (18, 23, "LOC")],
        "a New Yorker spoke": [(2, 10, "LOC")],
        "we read Stop. Go Now. today": [(8, 21, "WORK OF ART")],
        "red green blue": [(0, 9, "A"), (4, 14, "B")],
        "GeorgiaTech": [(0, 7, "LOC"), (7, 11, "ORG")],
    }
    model = Estimator(**options).fit(list(examples) * 5, list(examples.values()) * 5)
    found = model.annotate(list(examples))
    assert list(map(places, found)) == list(examples.values())
    assert all(0 < span.confidence <= 1 for text in found for span in text.spans)


@pytest.mark.parametrize("bio", [False, True])
def test_a_span_s_probability_is_that_of_all_the_paths_that_hold_it(bio):
    sentences = [["a", "b", "c"], ["b", "a"], ["c", "b", "b"]]
    tags = [["B-X", "I-X", "O"], ["O", "B-X"], ["B-X", "I-X", "I-X"]]
    model = Estimator(structured="crf", passes=2, search_span_bio=bio).fit(sentences, tags)
    spans = model.annotate("a b b c").spans
    calibration = Calibration(*model._state.contents()["stages"][-1]["learner"]["calibration"])
    (paths,) = model.set_params(search_kbest=100).predict_best([["a", "b", "b", "c"]])
    assert spans
    for span in spans:
        first, stop = span.start // 2, span.end // 2 + 1
        holding = [
            math.exp(score)
            for path, score in paths
            if path[first:stop] == ["B-X"] + ["I-X"] * (stop - first - 1) and path[stop : stop + 1] != ["I-X"]
        ]
        share = sum(holding) / sum(math.exp(score) for _, score in paths)
        assert span.confidence == pytest.approx(calibration.apply(np.array([share]))[0], abs=1e-3)


def test_calibration_finds_the_map_that_made_the_data():
    draw = np.random.default_rng(0)
    probabilities = 1 / (1 + np.exp(-draw.normal(2, 4, 20_000)))
    are_right = draw.random(20_000) < Calibration(0.3, -0.7).apply(probabilities)
    assert Calibration.fitted(probabilities, are_right) == pytest.approx((0.3, -0.7), abs=0.05)
    assert Calibration.fitted(np.zeros(0), np.zeros(0, bool)) == Calibration()


@pytest.mark.parametrize("options", [{}, {"holdout_period": 3, "early_terminate": 1}, {"search_beam": 1}])
def test_confidences_show_how_often_labels_are_a_toss_up(options):
    draw = np.random.default_rng(0)
    texts = [f"we saw w{number} there" for number in range(1000, 1600)]
    spans = [[(7, 12, str(label))] for _ in range(60) for label in draw.permutation(list("AAAAAAABBB"))]
    found = Estimator(**options).fit(texts[:400], spans[:400]).annotate(texts[400:])
    pairs = [(text.spans[0].confidence, places(text) == gold) for text, gold in zip(found, spans[400:])]
    confidence, precision = np.mean(pairs, 0)
    assert confidence == pytest.approx(precision, abs=0.1)


def test_a_model_of_columns_reads_text_and_one_of_texts_reads_words(notes):
    model = Estimator().fit([["Ann", "left", "Reno,", "NV"]] * 5, [["U-PER", "O", "B-LOC", "L-LOC"]] * 5)
    assert places(model.annotate("Ann left Reno, NV")) == [(0, 3, "PER"), (9, 17, "LOC")]
    assert model.score(["Ann left Reno, NV"], [[(0, 3, "PER"), (9, 17, "LOC")]]) == 1
    assert notes.predict([["Tom", "Becker", "left"]]) == [["B-PERSON", "I-PERSON", "O"]]
    assert notes.predict_single("Tom Becker left")[0].text == "Tom Becker"


def test_a_model_that_reads_other_columns_refuses_text(tmp_path):
    (tmp_path / "tagged.conll").write_text("Ann NNP B-PER\nleft VBD O\n")
    model = Estimator().fit(tmp_path / "tagged.conll")
    with pytest.raises(OptionError, match="col2 beside each word"):
        model.annotate("Ann left")


def test_numbered_tags_need_their_names():
    records = [{"tokens": ["Ann", "Lee", "left", "."], "pos_tags": [9, 9, 3, 1], "ner_tags": [1, 2, 0, -100]}] * 5
    with pytest.raises(DataError, match="named_labels"):
        Estimator().fit(records)
    model = Estimator(named_labels="O,B-PER,I-PER").fit(records)
    assert places(model.annotate("Ann Lee left")) == [(0, 7, "PER")]
    assert model.score(records) == 1


def test_more_texts_may_bring_new_labels():
    model = Estimator().fit(TEXTS, SPANS)
    model.partial_fit(["It costs 20 euros."] * 500, [[(9, 17, "PRICE")]] * 500)
    assert places(model.annotate("It costs 20 euros.")) == [(9, 17, "PRICE")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"text": "a", "spans": []}\n\n{"text": "b",\n', r"bad.jsonl:3: not valid JSON"),
        (b'[\n{"text": "a", "spans": []},\n{"text": "b",\n "spans": [[0, 5, "X"]]}]', r"bad.jsonl:3: .* outside"),
        (b'{"text": "caf\xe9", "spans": []}', r"bad.jsonl:1: .*--encoding"),
        (b"Ann B-PER\n", r"bad.jsonl:1: not valid JSON"),
        (b'{"text": "a"}', "no text has labels"),
    ],
)
def test_bad_input_is_named_by_file_and_line(tmp_path, content, message):
    (tmp_path / "bad.jsonl").write_bytes(content)
    with pytest.raises(DataError, match=message):
        Estimator().fit(tmp_path / "bad.jsonl")


def test_pairs_of_a_text_and_its_entities_train_as_its_spans_do():
    pairs = [(text, {"entities": spans}) for text, spans in zip(TEXTS[:20], SPANS)]
    assert Estimator().fit(pairs).predict(TEXTS[20:30]) == Estimator().fit(TEXTS[:20], SPANS[:20]).predict(TEXTS[20:30])


@pytest.mark.parametrize("more", [[], [[]], [["owls"]]])
def test_words_with_a_number_each_train_a_tagger(more):
    words = [["owls", "hunt"], ["hunt", "owls"], *more] * 4
    numbers = [[int(word == "hunt") for word in sentence] for sentence in words]
    assert Estimator().fit(words, numbers).predict(words) == numbers


def test_texts_and_spans_may_come_in_pairs_and_as_a_dev_set():
    texts, spans = ["It rained.", "Ann is in Oslo."] * 4, [[], [(10, 14, "LOC")]] * 4
    pairs = list(zip(texts, spans))
    for dev in ((texts, spans), pairs):
        model = Estimator(dev=dev).fit(pairs)
        assert model.inspect()["curve"][-1]["dev f1"] == 100


def test_a_task_of_objects_is_given_spans_as_they_are_and_stays_in_the_interpreter(capsys):
    seen = []

    @task(labels=2)
    def own(search, example, gold):
        seen.append((example, gold))
        search.loss(search.predict(reference=1) != 1)

    model = Estimator(search_task=own, search_interpret=True).fit(["abc"], [[(0, 1, "NP")]])
    assert ("abc", [(0, 1, "NP")]) in seen
    model.predict(["new"])
    assert seen[-1] == ("new", None)
    assert "interpreter" not in capsys.readouterr().err
