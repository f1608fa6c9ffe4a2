"""The tagger and the lemmatizer, on a made-up language whose test words training never sees."""

import itertools
import random
import unicodedata

import pytest

from l2s_cli.errors import DataError
from l2s_cli.runtime import jobs
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.model import Model
from l2s_cli.tasks._dictionary import count_folds
from l2s_cli.tasks.morph_tagger.tags import ROOT, TagTree
from tests.support import DATA, predict, run, source, train
from tests.treebanks import english, faults, official, rows

CASES = {"Nom": "", "Acc": "ot", "Dat": "nak", "Ine": "ban"}
LEMMA, UPOS, XPOS, FEATS = 2, 3, 4, 5


def treebank(count, seed):
    """Nouns take a number and a case, which their article agrees with. Participles take ge- and -t."""
    draw, text = random.Random(seed), ""

    def stem():
        return "".join(draw.choice("dlmprsvž") + draw.choice("aeiuü") for _ in range(3))

    for _ in range(count):
        name, noun, verb = stem().title(), stem(), stem()
        case, number = draw.choice(list(CASES)), draw.choice(["Sing", "Plur"])
        words = [
            (name, name, "PROPN", "Np", "_"),
            ("le" if number == "Sing" else "les", "le", "DET", "D", f"Number={number}"),
            (noun + ("k" if number == "Plur" else "") + CASES[case], noun, "NOUN", "N", f"Case={case}|Number={number}"),
            (f"ge{verb}t", f"{verb}n", "VERB", "V", "VerbForm=Part"),
            ("was", "be", "AUX", "V", "Tense=Past"),
        ]
        if draw.random() < 0.5:
            words = [(words[1][0].title(), *words[1][1:]), *words[2:], words[0]]
        for at, word in enumerate(words, 1):
            text += "\t".join([str(at), *word, str(at - 1), "dep" if at > 1 else "root", "_", "_"]) + "\n"
        text += "\n"
    return text


def without(conllu, *columns):
    lines = (line.split("\t") for line in conllu.split("\n"))
    return "\n".join("\t".join("_" if at in columns else cell for at, cell in enumerate(line)) for line in lines)


def trained(task, text, **options):
    return train(text, **{"search_task": task, "format": "conllu", "passes": 6} | options)


def evaluated(model, text):
    loaded = Model({}, model.contents())
    jobs.predict(loaded, [source(text)], [evaluation := Evaluation(loaded)])
    return evaluation.results()


@pytest.fixture(scope="module")
def tagger():
    return trained("morph_tagger", treebank(300, seed=0))


@pytest.fixture(scope="module")
def lemmatizer():
    return trained("lemmatizer", treebank(300, seed=0))


@pytest.mark.parametrize("options", [{}, {"search_beam": 3}])
def test_the_tagger_tags_unseen_words_whatever_the_input_holds(tagger, options):
    gold = treebank(60, seed=1)
    predicted = predict(tagger, without(gold, UPOS, XPOS, FEATS), **options)
    assert official(gold, predicted)["all tags"] > 98  # Some plurals end in -ak, much as datives do.
    assert predict(tagger, gold, **options) == predicted
    assert without(predict(tagger, without(gold, LEMMA), **options), LEMMA) == without(predicted, LEMMA)


def test_a_tag_that_was_seen_once_is_learned_from_its_parts():
    sentences = [sentence + "\n\n" for sentence in treebank(400, seed=0).split("\n\n")[:-1]]
    rare = [sentence for sentence in sentences if "Case=Ine|Number=Plur" in sentence]
    model = trained("morph_tagger", "".join(one for one in sentences if one not in rare[1:]))
    tags = [row[FEATS] for row in rows(predict(model, "".join(rare[1:]))) if row[UPOS] == "NOUN"]
    assert tags.count("Case=Ine|Number=Plur") > 0.8 * len(rare)


def test_each_tag_is_the_one_leaf_that_its_own_values_lead_to():
    draw = random.Random(0)
    features = [
        "|".join(filter(None, one)) or "_" for one in itertools.product(*[["", f"{x}=1", f"{x}=2"] for x in "ABC"])
    ]
    tags = draw.sample(list(itertools.product("NV", "xyz", features)), 70)
    tree = TagTree(tags)
    for tag in range(1, len(tags) + 1):
        branch = tree.branches[ROOT]
        while branch.first_child < branch.stop_child:
            assert tree.holds(branch, tag)
            branch = tree.branches[tree.child(branch, tree.value(tag, branch.attribute))]
        assert [one for one in range(1, len(tags) + 1) if tree.holds(branch, one)] == [branch.tag] == [tag]


def test_folds_are_counted():
    draws = [0, 2**32 - 1, *(random.Random(seed).getrandbits(32) for seed in range(100))]
    assert list(map(count_folds, draws)) == [draw.bit_count() for draw in draws]


def test_the_lemmatizer_edits_unseen_words_whatever_the_input_holds(lemmatizer):
    gold = treebank(60, seed=1)
    predicted = predict(lemmatizer, without(gold, LEMMA))
    assert official(gold, predicted)["lemmas"] > 99
    assert predict(lemmatizer, gold) == predicted
    assert without(predicted, LEMMA) == without(gold, LEMMA)


def test_known_lemmas_come_back_exactly():
    pairs = [("λόγου", "λόγος"), ("ΛΟΓΟΣ", "λόγος"), ("iphones", "iPhone"), ("İzmir'de", "İzmir"), ("usa", "USA")]
    pairs += [("Hà Nội", "Hà Nội"), ("_", "_"), ("𝒳s", "𝒳"), ("x" * 5000 + "s", "x" * 5000), ("went", "go")]
    text = "".join("\t".join(["1", form, lemma, "X", *"_" * 6]) + "\n\n" for form, lemma in pairs)
    model = trained("lemmatizer", text)
    assert predict(model, without(text, LEMMA)) == text
    decomposed = predict(model, unicodedata.normalize("NFD", without(text, LEMMA)))
    assert [row[LEMMA] for row in rows(decomposed)] == [lemma for _, lemma in pairs]


def test_the_lemmatizer_warns_of_input_without_tags(lemmatizer):
    with pytest.warns(UserWarning, match="nothing is given for UPOS"):
        predict(lemmatizer, without(treebank(30, seed=1), UPOS, XPOS, FEATS))


def test_scores_are_the_official_ones():
    known, gold = ((DATA / f"parsing.{split}.conllu").read_text() for split in ("train", "test"))
    for task, ours, theirs in (("morph_tagger", "upos", "upos"), ("lemmatizer", "lemma", "lemmas")):
        model = trained(task, known, passes=1)
        score = official(gold, predict(model, gold))[theirs]
        assert 60 < score < 100
        assert evaluated(model, gold)[ours] == pytest.approx(score)


@pytest.mark.parametrize("task", ["morph_tagger", "lemmatizer"])
def test_comments_and_multiword_tokens_stay(task):
    gold, _ = english(30, seed=1)
    predicted = predict(trained(task, english(100)[0]), gold)
    assert predicted == gold
    assert not faults(predicted)


@pytest.mark.parametrize("task", ["morph_tagger", "lemmatizer"])
def test_a_treebank_without_the_answers_is_refused(task):
    with pytest.raises(DataError, match="nothing to learn from: no word has its"):
        trained(task, without(treebank(5, seed=0), LEMMA, UPOS, XPOS, FEATS))


def test_a_holdout_is_not_flattered_by_the_dictionary():
    """Lemmas are random, so only a dictionary that gave away a held-out word's own entry could get one right."""
    draw = random.Random(0)
    text = "".join("\t".join(["1", f"w{at}", f"l{draw.random()}", "X", *"_" * 6]) + "\n\n" for at in range(200))
    model = trained("lemmatizer", text, holdout_off=False, passes=2)
    assert model.last.curve[-1]["holdout"] == 1


def test_the_tagger_resumes_with_new_tags_and_features(tagger):
    gold, _ = english(150)
    model = Model({"passes": 6, "holdout_off": True}, tagger.contents())
    run(model, gold, training=True)
    assert official(gold, predict(model, gold))["all tags"] > 99
