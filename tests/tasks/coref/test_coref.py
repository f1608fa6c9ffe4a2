import json
import re
import sys

import pytest

from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats import source as sources
from l2s_cli.formats.documents import Document
from l2s_cli.formats.labels import Labels
from l2s_cli.tasks.coref.annotation import MentionReader, gold_spans, numbered
from l2s_cli.tasks.coref.scores import Coreference
from tests.support import DATA, predict, source, train

TRAIN, TEST = ((DATA / f"coref.{split}.conll").read_text() for split in ("train", "test"))


@pytest.fixture(scope="module")
def model():
    return train(TRAIN, search_task="coref", passes=5)


def columns(text):
    """A document from `word:brackets` pairs."""
    pairs = (item.partition(":") for item in text.split())
    rows = [f"d 0 {place} {word} {cell or '-'}\n" for place, (word, _, cell) in enumerate(pairs)]
    return "".join(["#begin document (d); part 0\n", *rows, "\n#end document\n"])


def conllu(text):
    pairs = (item.partition(":") for item in text.split())
    rows = [f"{place}\t{word}" + "\t_" * 7 + f"\t{misc or '_'}\n" for place, (word, _, misc) in enumerate(pairs, 1)]
    return "".join(["# newdoc id = d\n", *rows, "\n"])


def spans(text, **options):
    blocks = MentionReader(Labels()).read(source(text), **options)
    return [gold_spans(Document(block, at, at + 1)) for block in blocks for at in range(len(block.examples))]


def entities(text):
    return list(map(numbered, spans(text)))


def conll_f1(answers):
    metric = Coreference(Labels())
    for gold, answer in zip(entities(TEST), answers, strict=True):
        metric.add_document(gold, answer)
    return metric.results()["conll_f1"]


def test_the_command_trains_predicts_and_scores(l2s):
    l2s("train --search_task coref --passes 5 --holdout_off -f m", DATA / "coref.train.conll")
    assert json.loads(l2s("eval -i m --json", DATA / "coref.test.conll").stdout)["conll_f1"] > 85
    answer = l2s("predict -i m", stdin=TEST).stdout
    assert re.sub(r"\t[(\d][^\t]*\n", "", answer) == re.sub(r"\t[(\d][^\t]*\n", "", TEST)
    assert [[span[:2] for span in one] for one in spans(answer)] == [[span[:2] for span in one] for one in spans(TEST)]


@pytest.mark.parametrize(
    "options",
    [
        *({"coref_model": name} for name in ("latent", "probabilistic", "pairwise", "all_links")),
        {"coref_gamma": 0.2},
        {"coref_model": "latent", "search_beam": 3},
        {"coref_model": "latent", "search_algorithm": "lols"},
    ],
)
def test_each_model_resolves_unseen_documents(options):
    answers = entities(predict(train(TRAIN, search_task="coref", passes=20, **options), TEST))
    apart, together = [range(len(one)) for one in answers], [[1] * len(one) for one in answers]
    assert conll_f1(answers) > 85 > 30 + max(conll_f1(apart), conll_f1(together))


def test_predictions_ignore_the_gold_entities(model):
    blind = re.sub(r"(?<=\()\d+|\d+(?=\))(?!\);)", "7", TEST)
    assert entities(blind) != entities(TEST)
    assert predict(model, blind) == predict(model, TEST)


def test_conllu_keeps_all_but_what_described_the_old_entities(model):
    first = "Ann:Entity=(5-person-2-link:sgl Lee:Entity=5)|SpaceAfter=No"
    gold = conllu(f"{first} saw Ann:Bridge=5<9|Entity=(9-person-1 Lee:Entity=9)")
    expected = conllu("Ann:Entity=(1-person-2 Lee:Entity=1)|SpaceAfter=No saw Ann:Entity=(1-person-1 Lee:Entity=1)")
    assert predict(model, gold) == expected


@pytest.mark.parametrize("document", [columns("Zoe\u0308:(1) left"), conllu("Zoe\u0308:Entity=(1)|Gloss=e\u0301 left")])
def test_decomposed_accents_and_a_closing_comment_come_back(model, document):
    assert predict(model, f"{document}# the end\n") == f"{document}# the end\n"


def test_only_scoring_needs_scipy(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert spans(predict(train(TRAIN, search_task="coref"), TEST))
    with pytest.raises(OptionError, match=re.escape("pip install 'l2s-cli[coref]'")):
        model.answers.metric()


def test_named_entities_stay_unique_in_the_file(model):
    names = re.findall(r"Entity=\((\w+)-person\)", predict(model, conllu("Ann:Entity=(e1-person)") * 2))
    assert len(set(names)) == 2


@pytest.mark.parametrize(
    "text",
    [
        columns("the:(1 man:(2 man:1) man:2)"),
        columns("man:(1 man:1)|(2 man:2)"),
        conllu("man:Entity=(1 man:Entity=1)(2 man:Entity=2)"),
        conllu("man:Entity=(1(2(3) man:Entity=2) man:Entity=(4)1)"),
    ],
)
def test_overlapping_mentions_keep_their_boundaries(text):
    eager = train(columns("the:(1 man:1) the:(1 man:1) man:(1) man:(1)"), search_task="coref", passes=10)
    assert [span[:2] for span in spans(predict(eager, text))[0]] == [span[:2] for span in spans(text)[0]]


def test_cannot_link_looks_at_the_whole_cluster():
    text = columns("he:(1) Sam:(1) she:(1) Sam:(1) he:(1) Sam:(1) she:(1)")
    eager = train(text, search_task="coref", passes=20, coref_no_constraints=True)
    assert entities(predict(eager, text)) == [[1] * 7]
    (answer,) = entities(predict(eager, text, coref_no_constraints=False))
    assert {answer[0], answer[4]}.isdisjoint({answer[2], answer[6]})


def test_must_link_joins_full_names():
    text = columns("Ann:(1 Lee:1) met Ann:(2 Lee:2)")
    shy = train(text, search_task="coref", passes=20, coref_no_constraints=True)
    assert entities(predict(shy, text)) == [[1, 2]]
    assert entities(predict(shy, text, coref_no_constraints=False)) == [[1, 1]]


def test_candidates_are_bounded_and_still_reach_far_names(model):
    text = columns(" ".join(["Zed:(0)", *(f"thing{at}:({at})" for at in range(1, 600)), "Zed:(0)"]))
    last = predict(model, text, raw=True).strip().split("\n")[-1].split()
    assert len(last) < 200
    assert any(score.startswith("1:") for score in last)


def test_reading_does_not_depend_on_where_pieces_end(monkeypatch):
    text = "# a note\n\n" + TEST + conllu("Ann:Entity=(1)") + "# above\n" + conllu("he:Entity=(1) he:Entity=(1)")
    whole = spans(text)
    assert len(whole) == 4
    for size in (16, 23, 50):
        monkeypatch.setattr(sources, "PIECE", size)
        assert spans(text) == whole


def test_untidy_files_and_documents_without_mentions(model):
    assert predict(model, "\ufeff" + TEST.replace("\n\n", "\n \n\n").replace("\n", " \r\n")) == predict(model, TEST)
    assert predict(model, columns("no one here")) == columns("no one here")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (columns("a b:(1 c"), "text:3: a mention of entity 1 opens here and is never closed"),
        (columns("a b:1)"), "text:3: a mention of entity 1 closes here"),
        (columns("a b:(x)"), "text:3: '(x)' is not coreference"),
        (columns("a b:(1)").replace("#end document\n", ""), "text:3: the document has no '#end document'"),
        (columns("a b").replace("1 b -", "1"), "text:3: 'd 0 1' has too few columns"),
        (columns("a") + columns(""), "text:5: the document has no words"),
        (conllu("a b:Entity=(e1[1/2]-x)"), "text:3: '(e1[1/2]-x)' is part of a mention with gaps"),
        (conllu("a b").replace("2\tb", "1.1" + "\t_" * 8 + "\tEntity=(1)\n2\tb"), "text:3: Entity= stands on an empty"),
        (conllu("a") + conllu("a b:Entity=(1-x"), "text:6: a mention of entity 1 opens"),
    ],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(DataError, match=re.escape(message)):
        spans(text)


def test_a_bad_document_is_skipped_whole():
    good, bad, errors = columns("a:(1) b:(1)"), columns("a:(1) b:(2"), []
    assert spans((good + bad) * 2 + good, on_error=errors.append) == spans(good * 3)
    assert [str(error).split(":")[1] for error in errors] == ["8", "18"]


def test_classes_are_refused():
    with pytest.raises(OptionError, match="--search"):
        train(TRAIN, search_task="coref", search=3)


def test_litbank(l2s, shared):
    l2s("train --search_task coref -f m", shared / "corpora/litbank/litbank-train.conll.gz")
    assert json.loads(l2s("eval -i m --json", shared / "corpora/litbank/litbank-test.conll.gz").stdout)["conll_f1"] > 75
