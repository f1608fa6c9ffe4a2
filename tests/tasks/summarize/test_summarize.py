import itertools
import json
import os
import random
import re
import unicodedata

import pytest
from rouge_score.rouge_scorer import RougeScorer

from l2s_cli.errors import DataError
from l2s_cli.formats.documents import Document
from l2s_cli.formats.labels import Labels
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.summarize.collection import Collections, count_words, references
from l2s_cli.tasks.summarize.reference import Lookahead, worth_of
from l2s_cli.tasks.summarize.summary import Summary
from tests.support import DATA, predict, source, train

TRAIN, TEST = ((DATA / f"summaries.{split}.conllu").read_text() for split in ("train", "test"))
UNPARSED = re.sub(r"\t\d+\t[a-z:]+\t_\t_\n", "\t_\t_\t_\t_\n", TEST)
SCORER = RougeScorer(["rouge2"], use_stemmer=True)


def rouge(summary, wanted):
    return sum(SCORER.score(one, summary)["rouge2"].recall for one in wanted) / len(wanted)


@pytest.fixture(scope="module")
def model():
    return train(TRAIN, search_task="summarize", summary_words=12, passes=10)


def document(words, heads, *comments):
    rows = (f"{at}\t{word}\t_\tX\t_\t_\t{head}\tdep\t_\t_" for at, (word, head) in enumerate(zip(words, heads), 1))
    return "\n".join(["# newdoc", *(f"# {comment}" for comment in comments), *rows, "", ""])


def block_of(text):
    return next(Collections(Labels(), needs_trees=True).read(source(text)))


def empty_summary(words, heads, wanted, budget=100):
    block, sentence = (
        block_of(document(words, heads, *(f"meta::summary = {one}" for one in wanted))),
        Sentence(Labels()),
    )
    sentence.load(block, block.examples[0])
    summary = Summary(budget)
    summary.read(sentence)
    summary.clear()
    return summary


def test_the_command_scores_what_it_prints(l2s):
    l2s("train --search_task summarize --summary_words 12 -f m", DATA / "summaries.train.conllu")
    lines = l2s("predict -i m", stdin=TEST).stdout.splitlines()
    wanted = re.findall(r"summary1 = (.*)", TEST)
    expected = sum(rouge(line, [one]) for line, one in zip(lines, wanted, strict=True)) / len(lines)
    scores = json.loads(l2s("eval -i m --json", stdin=TEST).stdout)
    assert scores["rouge_2"] / 100 == pytest.approx(expected) == 1 - scores["loss"]
    assert expected > 0.3


@pytest.mark.parametrize("seed", range(10))
def test_running_recall_agrees_with_rouge_score(seed):
    draw, vocabulary = random.Random(seed), ["a", "b", "runs", "running", "a-b", "é"]
    words, wanted = draw.choices(vocabulary, k=12), [" ".join(draw.choices(vocabulary, k=9)) for _ in range(3)]
    summary = empty_summary(words, [0] + [1] * 11, wanted)
    for unit in draw.choices(range(12), k=40):
        (summary.remove if summary.has(unit) else summary.add)(unit)
        assert summary.recall == pytest.approx(rouge(" ".join(words[at] for at in summary.words), wanted), abs=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_the_reference_finds_the_best_growth_of_a_small_tree(seed):
    draw = random.Random(seed)
    words, wanted = draw.choices("abc", k=4), [" ".join(draw.choices("abc", k=6))]
    heads = [0, *(draw.randint(1, at) for at in range(1, 4))]
    growths = [(0, *rest) for size in range(4) for rest in itertools.combinations((1, 2, 3), size)]
    closed = [kept for kept in growths if all(heads[at] - 1 in kept for at in kept[1:])]
    best = max(5 * rouge(" ".join(words[at] for at in kept), wanted) / (len(kept) + 1) for kept in closed)
    summary = empty_summary(words, heads, wanted)
    assert worth_of(Lookahead(), summary, 0) == pytest.approx(best)
    assert (summary.size, summary.recall, len(summary.words)) == (0, 0, 0)


@pytest.mark.parametrize("budget", [1, 2, 5, 9, 500])
def test_a_vine_keeps_to_the_budget_and_holds_each_word_s_head(model, budget):
    draw = random.Random(budget)
    heads = [0, *(draw.randint(1, at) for at in range(1, 20))]
    text = document([f"w{at}" for at in range(1, 21)], heads)
    text = re.sub("dep", lambda _: draw.choice(["det", "obl"]), text)
    kept = [int(word[1:]) for word in predict(model, text, summary_words=budget).split()]
    assert kept == sorted(set(kept))
    assert 0 < len(kept) <= budget
    assert budget < 20 or len(kept) == 20
    assert {heads[word - 1] for word in kept} <= {0, *kept}


def test_extraction_needs_no_trees_and_cuts_one_sentence_at_most():
    extractor = train(TRAIN, search_task="summarize", summary_words=12, summary_method="extract")
    lines = predict(extractor, UNPARSED).splitlines()
    assert list(map(count_words, lines)) == [12, 12]
    sentences = [" ".join(re.findall(r"^\d+\t(\S+)", part, re.MULTILINE)) for part in TEST.split("\n\n")]
    for line in lines:
        for sentence in sentences:
            line = line.replace(sentence, "")
        assert any(sentence.startswith(line.strip()) for sentence in sentences)


def test_predictions_ignore_the_references(model):
    assert predict(model, re.sub("# meta::summary.*\n", "", TEST)) == predict(model, TEST)
    assert predict(model, re.sub("(summary1 =).*", r"\1 We waited patiently", TEST)) == predict(model, TEST)


def test_the_query_steers_the_summary():
    def about(topic, *comments):
        return document(["x", "red", "fox", "blue", "jay"], [0, 3, 1, 5, 1], f"meta::query = {topic} news", *comments)

    text = "".join(about(topic, f"meta::summary = {topic}") for topic in ("red fox", "blue jay")) * 20
    learned = train(text, search_task="summarize", summary_words=3, learning_rate=0.05)
    assert predict(learned, about("blue jay") + about("Red fox")) == "x blue jay\nx red fox\n"


def test_decomposed_accents_score_as_composed_ones_and_are_written_as_given(model):
    test = document(["Zoë", "aimé", "café", "été"], [2, 0, 2, 2], "query = café", "meta::summary = aimé café")
    decomposed = unicodedata.normalize("NFD", test)
    assert predict(model, decomposed, raw=True) == predict(model, test, raw=True)
    assert predict(model, decomposed) == unicodedata.normalize("NFD", predict(model, test))


def test_only_references_need_nltk_and_its_absence_is_one_line(l2s, tmp_path):
    l2s("train --search_task summarize -f m", DATA / "summaries.train.conllu")
    (tmp_path / "nltk.py").write_text("raise ImportError")
    without = {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, DATA.parent)))}
    assert l2s("predict -i m", stdin=re.sub("# meta::summary.*\n", "", TEST), env=without).stdout
    failed = l2s("eval -i m --quiet", stdin=TEST, env=without, fails=True)
    assert failed.stderr.endswith("pip install 'l2s-cli[rouge]'\n")
    assert failed.stderr.count("\n") == 1


def test_only_human_summaries_are_references():
    given = ["(human) a b", "(gpt4o) c d", "(human2) e f", "(gpt4o; postedited) g h", "i (j) k"]
    block = block_of(document("a", [0], *(f"meta::summary{at} = {one}" for at, one in enumerate(given))))
    assert [one.strip() for one in references(Document(block, 0, 1))] == ["a b", "e f", "i (j) k"]


@pytest.mark.parametrize("options", [{"search_beam": 3}, {"search_algorithm": "searn"}])
def test_other_searches_work(options):
    learned = train(TRAIN, search_task="summarize", summary_words=8, passes=2, **options)
    assert [0 < count_words(line) <= 8 for line in predict(learned, TEST).splitlines()] == [True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (UNPARSED, "text:3: 'The' has no head; parse the text"),
        (document("ab", [2, 1]), "text:3: the heads above 'b' form a cycle"),
        (document("a", [0]) + document("ab", [0, 7]), "text:6: the head of 'b' is beyond the sentence"),
        (document("", []) + document("a", [0]), "text:1: the document has no words"),
        (document("a", [0]), "no document has a human '# meta::summary"),
    ],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(DataError, match=re.escape(message)):
        train(text, search_task="summarize")


def test_decomposed_accents_read_as_composed_ones_and_are_written_as_given(model):
    text = document(["Zoë", "visits", "Orléans"], [2, 0, 2], "query = Orléans")
    decomposed = unicodedata.normalize("NFD", text)
    assert block_of(decomposed).text.tobytes() == block_of(text).text.tobytes()
    assert predict(model, decomposed) == unicodedata.normalize("NFD", predict(model, text)) != predict(model, text)
