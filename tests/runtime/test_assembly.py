"""A treebank with no task gives one model of stages, which takes text, CoNLL-U or words."""

import json
import re
import subprocess
import sys
import unicodedata

import pytest

from l2s_cli import Estimator
from l2s_cli.errors import DataError, OptionError
from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
from tests.conftest import ROOT
from tests.treebanks import english, faults, forms, official, restored, rows

GOLD, TEXT = english(12, seed=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assembly")
    (folder / "train.conllu").write_text(english(120)[0])
    Estimator().fit(folder / "train.conllu").save(folder / "model")
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return Estimator.load(folder / "model")


def tasks(path):
    return [stage["options"]["search_task"] for stage in model_file.read(str(path))["stages"]]


def with_columns(conllu, **values):
    """The same, with one value for every word in each of some columns."""
    names = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
    lines = (line.split("\t") for line in conllu.split("\n"))
    return "\n".join(
        "\t".join(values.get(name, cell) for name, cell in zip(names, row)) if row[0].isdigit() else "\t".join(row)
        for row in lines
    )


def analysis(conllu):
    return [row[:8] for row in rows(conllu)]


def test_from_a_treebank_to_the_trees_of_a_text(l2s, folder, tmp_path):
    trained = l2s("train -f model", folder / "train.conllu")
    assert all(f"the {name} is trained" in trained.stderr for name in ("tokenizer", "tagger", "lemmatizer", "parser"))
    assert (tmp_path / "model").read_bytes() == (folder / "model").read_bytes()
    (tmp_path / "a.txt").write_text(TEXT)
    found = l2s("predict -i model a.txt a.txt").stdout
    assert analysis(found) == analysis(GOLD) * 2
    assert faults(found) == []
    assert restored(found) == TEXT * 2


def test_each_stage_has_its_own_passes_unless_they_are_given(folder):
    def passes(**given):
        return [options["passes"] for options in Model(given, None, [str(folder / "train.conllu")]).plan.values()]

    assert [stage["passes"] for stage in model_file.read(str(folder / "model"))["stages"]] == passes()
    assert passes(passes=7) == [7] * 4


def test_eval_equals_the_official_scorer(l2s, folder, model):
    hard = GOLD.replace("the", "t.he", 6).replace("Ann", "can't").replace("PUNCT", "SYM", 2).replace("obj", "obl", 3)
    text = TEXT.replace("the", "t.he", 2).replace("Ann", "can't")
    scores = json.loads(l2s("eval --json --format conllu -i", folder / "model", stdin=hard).stdout)
    assert scores.pop("gold words") == sum(map(len, forms(hard)))
    assert scores == pytest.approx(official(hard, model.predict_text([text])))
    assert scores["las"] < scores["words"] < 100


def test_given_words_are_kept_and_gold_columns_are_not_read(model):
    blank = with_columns(GOLD, lemma="_", upos="_", xpos="_", feats="_", head="_", deprel="_")
    wrong = with_columns(GOLD, lemma="x", upos="SYM", xpos="x", feats="Foreign=Yes", head="0", deprel="dep")
    assert model.predict_text([blank]) == model.predict_text([wrong]) == GOLD


def test_a_word_on_each_line(l2s, folder):
    found = l2s("predict --format conll -i", folder / "model", stdin="Ann\ndidn't\ngo.\n\nBob\n").stdout
    assert forms(found) == [["Ann", "didn't", "go."], ["Bob"]]
    assert all(row[6].isdigit() for row in rows(found))


@pytest.mark.parametrize(
    ("blanked", "expected"),
    [
        (["lemma"], ["tokenizer", "morph_tagger", "dep_parser"]),
        (["head", "deprel", "xpos"], ["tokenizer", "morph_tagger", "lemmatizer"]),
        (["lemma", "upos", "xpos", "feats", "head", "deprel"], ["tokenizer"]),
    ],
)
def test_stages_without_their_columns_are_left_out(tmp_path, blanked, expected):
    (tmp_path / "a.conllu").write_text(with_columns(english(120)[0], **dict.fromkeys(blanked, "_")))
    trained = Estimator().fit(tmp_path / "a.conllu")
    trained.save(tmp_path / "model")
    assert tasks(tmp_path / "model") == expected
    assert analysis(trained.predict_text([TEXT])) == analysis(with_columns(GOLD, **dict.fromkeys(blanked, "_")))
    assert [word.text for word in trained.annotate("Bob didn't").words] == ["Bob", "did", "n't"]


def test_a_treebank_without_its_text_gives_no_tokenizer(tmp_path):
    (tmp_path / "a.conllu").write_text(re.sub("# text.*\n", "", with_columns(english(60)[0], misc="_")))
    trained = Estimator().fit(tmp_path / "a.conllu")
    assert trained.annotate([["Bob", "did", "see", "the", "owl", "."]])[0].words[2].deprel == "root"
    with pytest.raises(OptionError, match="cannot read raw text"):
        trained.annotate("Bob did")


def test_annotate_gives_typed_words_at_their_places(model):
    text = unicodedata.normalize("NFD", "\ufeffZoë couldn't see the cafés.\r\nBob did like the owl.")
    blank, found, last = model.annotate([" \ufeff", text, "Ann"])
    assert (blank.sentences, found.text, len(last.words)) == ([], text, 1)
    first, second = found.sentences
    assert text[second.start : second.end] == "Bob did like the owl."
    assert [text[word.start : word.end] for word in first.words[:3]] == ["Zoe\u0308", "couldn't", "couldn't"]
    word = first.words[5]
    assert (word.text, word.lemma, word.upos, word.xpos) == ("cafés", "café", "NOUN", "NN")
    assert (word.feats, word.head, word.deprel) == ({"Number": "Plur"}, 4, "obj")


def test_annotate_takes_lists_of_words_and_files(model, tmp_path):
    one, empty, other = model.annotate([["Ann", "didn't", "New York."], [], ["#"]])
    assert [word.text for word in one.words + other.words] == ["Ann", "didn't", "New York.", "#"]
    assert empty.words == []
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.conllu").write_text(GOLD)
    assert model.annotate(tmp_path / "a.txt") == [model.annotate(TEXT)]
    assert [text.text for text in model.annotate(tmp_path / "a.conllu")] == re.findall("# text = (.*)", GOLD)
    assert model.predict_single("Ann did see the dog.") == model.annotate("Ann did see the dog.")
    with pytest.raises(DataError, match=r"X\[1\]"):
        model.annotate([["a"], ["b", " "]])


@pytest.mark.parametrize("name", ["names.conllu", "names.conll"])
def test_a_span_model_as_a_further_stage(folder, tmp_path, name):
    data = english(60)[0]
    if name == "names.conll":
        data = "".join(
            f"{words[0]} B-PER\n" + "".join(f"{word} O\n" for word in words[1:]) + "\n" for words in forms(data)
        )
    (tmp_path / name).write_text(data)
    Estimator(initial_regressor=folder / "model", search_task="sequencespan").fit(tmp_path / name).save(
        tmp_path / "both"
    )
    assert tasks(tmp_path / "both") == [*tasks(folder / "model"), "sequencespan"]
    both = Estimator.load(tmp_path / "both")
    _, found = both.annotate(["Bob did see the owl.", "Ann didn't see the dog. Ravi did see the owl."])
    assert [(span.start, span.text, span.label) for span in found.spans] == [(0, "Ann", "PER"), (24, "Ravi", "PER")]
    assert all(0.5 < span.confidence <= 1 for span in found.spans)
    assert found.words[0].deprel == "nsubj"
    assert both.evaluate(tmp_path / name)["f1"] == 100


@pytest.mark.parametrize(
    ("task", "data"),
    [("grammar", "grammar.train.conllu"), ("summarize", "summaries.train.conllu"), ("coref", "coref.train.conll")],
)
def test_other_tasks_read_its_output(model, tmp_path, task, data):
    (tmp_path / "a.conllu").write_text(model.predict_text([TEXT]))
    other = Estimator(search_task=task).fit(ROOT / f"data/{data}")
    assert "the" in other.predict_text(tmp_path / "a.conllu")


def test_a_pipe_is_answered_a_paragraph_at_a_time(folder):
    command = [sys.executable, "-m", "l2s_cli", "predict", "--quiet", "-i", folder / "model"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        for name in ("Ann", "Bob"):
            process.stdin.write(f"{name} did see\nthe dog.\n\n")
            process.stdin.flush()
            assert forms("".join(iter(process.stdout.readline, "\n"))) == [[name, "did", "see", "the", "dog", "."]]
        process.stdin.close()
        assert process.stdout.read() == ""


def test_a_bad_line_saves_nothing_unless_it_is_skipped(l2s, tmp_path):
    (tmp_path / "a.conllu").write_text(english(30)[0].replace("\tPROPN", "", 1))
    assert "a.conllu:4:" in l2s("train a.conllu -f model", fails=True).stderr
    assert not list(tmp_path.glob("model*"))
    assert l2s("train a.conllu -f model --skip_bad_lines").stderr.count("skipped a.conllu:4:") == 1


def test_what_only_its_last_stage_could_do_is_refused(folder):
    model = Estimator.load(folder / "model")
    with pytest.raises(OptionError, match="cannot train on"):
        model.partial_fit(folder / "train.conllu")
    with pytest.raises(OptionError, match="gives no scores"):
        model.predict_marginals([TEXT])
    assert not hasattr(model, "classes_")
