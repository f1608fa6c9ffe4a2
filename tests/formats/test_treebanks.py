"""Every kind of CoNLL-U that l2s writes, judged by the official scorer and validator of Universal Dependencies."""

import io
import random
import re
import unicodedata

import pytest
from udtools import udeval
from udtools.validator import Validator

from l2s_cli import Estimator
from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats.conllu import DEPS, FEATS, HEAD, MISC, UPOS
from l2s_cli.runtime import jobs
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.model import Model
from tests.support import predict, source, train

NOUNS = ["owl", "café", "river", "lamp", "violin", "cloud", "garden", "fox"]
NAMES = ["Ines", "Tomas", "Oslo", "Zoë"]
VERBS = ["see", "like", "paint", "find"]
TAGGER = {"search_task": "sequence", "format": "conllu", "passes": 8}
SPANS = TAGGER | {"search_task": "sequencespan", "label_column": "misc"}
PARSER = TAGGER | {"search_task": "dep_parser"}


def sentence(draw, noise):
    """Rows from FORM to DEPREL. With `noise`, some annotations are ones that no model could foresee."""
    if draw.random() < 0.15:
        return [["Hello", "hello", "INTJ", "UH", "_", 0, "root"], ["!", "!", "PUNCT", "_", "_", 1, "punct"]]
    name, verb, noun, plural = draw.choice(NAMES), draw.choice(VERBS), draw.choice(NOUNS), draw.random() < 0.5
    rows = [
        [name, name, "PROPN", "NNP", "Number=Sing", 2, "nsubj"],
        [f"{verb}s", verb, "VERB", "VBZ", "Person=3|Tense=Pres", 0, "root"],
        ["the", "the", "DET", "DT", "_", 4, "det"],
        [f"{noun}s" if plural else noun, noun, "NOUN", "NN", f"Number={'Plur' if plural else 'Sing'}", 2, "obj"],
        [".", ".", "PUNCT", "_", "_", 2, "punct"],
    ]
    odd = [(1, "_"), (1, "odd"), (2, "X"), (3, "_"), (4, "Style=Arch"), (4, "Number=Sing|Typo=Yes"), (6, "obj:lvc")]
    for row in rows:
        column, value = draw.choice(odd)
        if draw.random() < noise and row[5]:
            row[column] = value
    if draw.random() < noise:
        rows[-1][5] = 4
    return rows


def treebank(seed, count=40, noise=0.0, misc=lambda row: "_"):
    draw, text = random.Random(seed), ""
    for number in range(count):
        rows = sentence(draw, noise)
        text += f"# sent_id = s{number}\n# text = {' '.join(row[0] for row in rows)}\n"
        for at, row in enumerate(rows, 1):
            text += "\t".join(map(str, [at, *row, f"{row[5]}:{row[6]}", misc(row)])) + "\n"
        text += "\n"
    return text


def edited(text, change):
    """The text with each word's row, as a list, passed through a function."""
    return "\n".join("\t".join(change(line.split("\t"))) if line[:1].isdigit() else line for line in text.split("\n"))


def emptied(text, *columns):
    return edited(text, lambda row: ["_" if at in columns else cell for at, cell in enumerate(row)])


def faults(text, coref=False):
    """What the validator finds at level 2, which covers the format and the shape of trees."""
    state = Validator(lang="ud", level=2, check_coref=coref, output=None).validate_file_handle(io.StringIO(text))
    return sorted({incident.testid for incident in state.error_tracker})


def official(gold, predicted):
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "text", {}) for text in (gold, predicted)))
    return {name: pytest.approx(100 * score.f1) for name, score in scores.items()}


def scores(model, text):
    loaded = Model({}, model.contents())
    jobs.predict(loaded, [source(text)], [evaluation := Evaluation(loaded)])
    return evaluation.results()


def test_the_validator_passes_the_data_and_can_fail():
    assert faults(treebank(0, noise=0.3)) == []
    assert faults(edited(treebank(0), lambda row: [*row[:HEAD], "0", *row[HEAD + 1 :]]))


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        ("upos", {"accuracy": "UPOS"}),
        ("xpos", {"accuracy": "XPOS"}),
        ("feats", {"accuracy": "UFeats"}),
        ("lemma", {"accuracy": "Lemmas"}),
        ("upos,xpos,feats", {"accuracy": "AllTags", "upos": "UPOS", "xpos": "XPOS", "feats": "UFeats"}),
        ("lemma,feats", {"lemma": "Lemmas", "feats": "UFeats"}),
        ("deprel", {"accuracy": "LAS"}),
    ],
)
def test_a_tagger_writes_valid_text_and_is_scored_as_by_udeval(columns, names):
    model, gold = train(treebank(0), **TAGGER, label_column=columns), treebank(1, noise=0.3)
    predicted, ours = predict(model, gold), scores(model, gold)
    theirs = official(gold, predicted)
    assert faults(predicted) == []
    assert 30 < ours["accuracy"] < 100
    assert {name: ours[name] for name in names} == {name: theirs[other] for name, other in names.items()}


def test_a_parser_clears_deps_and_is_scored_as_by_udeval():
    model, gold = train(treebank(0), **PARSER), treebank(1, noise=0.3)
    predicted, ours = predict(model, gold), scores(model, gold)
    theirs = official(gold, predicted)
    assert faults(predicted) == []
    assert (ours["uas"], ours["las"], 0) == (theirs["UAS"], theirs["LAS"], theirs["ELAS"])
    assert 50 < ours["las"] < 100
    assert predict(model, treebank(2)) == emptied(treebank(2), DEPS)


def test_an_empty_node_stays_but_loses_its_old_edges():
    node = "2.1\tsees\tsee\tVERB\t_\t_\t_\t_\t{}\tCopyOf=2\n3\t".format
    text = treebank(3, 1).replace("\n3\t", "\n" + node("2:conj"))
    assert node("_") in predict(train(treebank(0), **PARSER), text)
    assert node("2:conj") in predict(train(treebank(0), **TAGGER), text)


@pytest.mark.parametrize(("column", "place"), [("feats", FEATS), ("xpos", UPOS + 1), ("misc", MISC)])
def test_an_underscore_is_a_value_where_the_sentence_fills_the_column(column, place):
    def text(seed):
        return treebank(seed, 120, misc=lambda row: "Class=Open" if row[2] in ("NOUN", "INTJ") else "_")

    unannotated = emptied(text(2), place) * 3
    model = train(text(0) + unannotated, **TAGGER, label_column=column)
    filled = re.sub(r"(#.*\n)+1\tHello.*\n.*\n\n", "", text(1))
    assert predict(model, emptied(filled, place)) == filled


def test_a_word_with_no_upos_is_only_unlabelled():
    partial = edited(treebank(0), lambda row: [*row[:UPOS], "_" if row[1] == "the" else row[UPOS], *row[UPOS + 1 :]])
    assert "_" not in train(partial, **TAGGER).format.labels.names()


@pytest.mark.parametrize("options", [TAGGER, PARSER])
def test_comments_after_the_last_sentence_are_kept(options):
    text = emptied(treebank(1, 3), DEPS) + "# checked = yes\n# by = Zoë\n"
    assert predict(train(treebank(0), **options), text) == text


def test_they_follow_the_last_of_the_best_answers():
    predicted = predict(train(treebank(0), **TAGGER), treebank(1, 1) + "# the end\n", search_kbest=2)
    assert predicted.endswith("\n\n# the end\n")
    assert predicted.count("# the end") == 1


def test_they_are_kept_from_a_pipe_and_between_files(l2s, tmp_path):
    text = treebank(1, 2) + "# the end\n"
    (tmp_path / "a.conllu").write_text(text), (tmp_path / "train.conllu").write_text(treebank(0))
    l2s("train train.conllu --search_task sequence --passes 8 --holdout_off -f m")
    assert l2s("predict -i m", stdin=text).stdout == text
    assert l2s("predict -i m a.conllu a.conllu").stdout == text * 2


def test_decomposed_accents_come_back_as_written():
    text = unicodedata.normalize("NFD", emptied(treebank(1), DEPS))
    assert predict(train(treebank(0), **PARSER), emptied(text, HEAD, HEAD + 1)) == text


def tagged(spelling, outside, others=""):
    def misc(row):
        tag = {"PROPN": "B-NAME", "DET": "B-THING", "NOUN": "I-THING"}.get(row[2], outside)
        return "|".join(filter(None, [others and f"Gloss={row[1]}", tag and spelling + tag, others])) or "_"

    return misc


@pytest.mark.parametrize(
    "misc",
    [tagged("NE=", "O"), tagged("name=", ""), tagged("name=", "", "Lang=en"), tagged("", "O"), tagged("NE=", "_")],
)
def test_spans_in_misc_are_answered_in_kind(misc):
    model, gold = train(treebank(0, misc=misc), **SPANS), treebank(1, misc=misc)
    assert predict(model, gold.replace("B-NAME", "B-THING")) == gold
    assert faults(gold) == []
    assert scores(model, gold)["f1"] == 100


def test_a_span_is_added_to_the_items_that_a_word_has():
    model = train(treebank(0, misc=tagged("NE=", "")), **SPANS)
    predicted = predict(model, treebank(1, misc=lambda row: "Lang=en"))
    assert predicted == treebank(1, misc=lambda row: f"Lang=en|{tagged('NE=', '')(row)}".removesuffix("|_"))


def test_a_sentence_with_no_span_counts_where_o_is_left_out():
    model = train(treebank(0, misc=tagged("NE=", "")), **SPANS)
    assert scores(model, treebank(1, misc=tagged("NE=", "")) + treebank(1))["precision"] == 50


def test_an_item_of_misc_can_be_named():
    text = treebank(0, misc=lambda row: f"Chunk=B-{row[2]}|NE={tagged('', 'O')(row)}")
    with pytest.raises(OptionError, match="under NE and Chunk; choose, as in --label_column misc:NE"):
        train(text, **SPANS)
    for options in (SPANS, TAGGER):
        assert predict(train(text, **options | {"label_column": "misc:NE"}), text.replace("B-NAME", "O")) == text


def plus(text, columns):
    """The text as CoNLL-U Plus, with a column MY:NAME of span tags."""
    usual = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC", "MY:NAME"]
    places = [usual.index(name) for name in columns.split()]
    rows = edited(text, lambda row: [[*row, tagged("", "*")(row[1:])][place] for place in places])
    return f"# global.columns = {columns}\n{rows}"


WIDE = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC MY:NAME"


@pytest.mark.parametrize("columns", [WIDE, "ID DEPS MY:NAME DEPREL FORM UPOS HEAD"])
def test_conllu_plus_is_read_by_its_header(columns):
    training, gold = plus(treebank(0), columns), treebank(1)
    tagger, parser = train(training, **TAGGER), train(training, **PARSER)
    assert predict(tagger, plus(gold, columns).replace("\tVERB\t", "\t_\t")) == plus(gold, columns)
    assert predict(parser, plus(emptied(gold, HEAD, HEAD + 1), columns)) == plus(emptied(gold, DEPS), columns)
    assert predict(tagger, emptied(gold, UPOS)) == gold
    spans = train(training, **SPANS | {"label_column": "my:name"})
    assert predict(spans, plus(gold, columns).replace("B-NAME", "*")) == plus(gold, columns)


def test_each_file_has_its_own_columns():
    loaded, texts = Model({}, train(treebank(0), **TAGGER).contents()), [plus(treebank(1), "ID UPOS FORM"), treebank(1)]
    jobs.predict(loaded, map(source, texts * 2), [evaluation := Evaluation(loaded)])
    assert evaluation.results()["accuracy"] == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (plus(treebank(0), WIDE).partition("\n")[2], "text:3: .* more than the 10 columns .* '# global.columns"),
        (plus(treebank(0), WIDE).replace(" MY:NAME", " MY:NAME MY:MORE"), "text:4: .* '# global.columns' lists"),
        (plus(treebank(0), "ID FORM LEMMA"), "text:1: the file has no column UPOS"),
    ],
    ids=["no header", "too few", "no label"],
)
def test_columns_that_do_not_match_are_named(text, message):
    with pytest.raises(DataError, match=message):
        train(text, **TAGGER)


@pytest.mark.parametrize("options", [TAGGER | {"label_column": "feats"}, SPANS, PARSER])
@pytest.mark.parametrize("columns", [None, WIDE])
def test_python_reads_and_writes_as_the_command_does(options, columns, tmp_path):
    training, gold = (treebank(seed, misc=tagged("NE=", "")) for seed in (0, 1))
    if columns:
        training, gold = plus(training, columns), plus(gold, columns) + "# the end\n"
    (tmp_path / "train").write_text(training), (tmp_path / "test").write_text(gold)
    estimator, model = Estimator(**options, holdout_off=True).fit(tmp_path / "train"), train(training, **options)
    assert estimator.predict_text(tmp_path / "test") == predict(model, gold)


def test_python_answers_words_with_an_underscore_and_with_plain_span_tags(tmp_path):
    (tmp_path / "train").write_text(treebank(0, misc=tagged("NE=", "")))
    feats, spans = (
        Estimator(**options, holdout_off=True).fit(tmp_path / "train").predict([["Ines", "sees", "the", "owl", "."]])
        for options in (TAGGER | {"label_column": "feats"}, SPANS)
    )
    assert feats == [["Number=Sing", "Person=3|Tense=Pres", "_", "Number=Sing", "_"]]
    assert spans == [["B-NAME", "O", "B-THING", "I-THING", "O"]]


def with_entities(seed, declared, fields):
    """Documents of four sentences, in which a name or a noun always stands for the same entity."""
    documents = []
    for document in range(seed, seed + 6):
        text = f"# newdoc id = d{document}\n# global.Entity = {declared}\n"
        for block in treebank(document, 4).replace("sent_id = ", f"sent_id = d{document}").split("\n\n")[:-1]:
            rows = [line.split("\t") for line in block.split("\n")]
            if len(rows) > 4:
                name, noun = (f"e{document}x{[*NAMES, *NOUNS].index(rows[at][2])}" for at in (2, 5))
                rows[2][MISC] = f"Entity=({name}-{fields('person', 1)})"
                rows[4][MISC], rows[5][MISC] = f"Entity=({noun}-{fields('object', 2)}", f"Entity={noun})"
            text += "\n".join(map("\t".join, rows)) + "\n\n"
        documents.append(text)
    return "".join(documents)


@pytest.mark.parametrize(
    ("declared", "old", "kept"),
    [
        ("eid-etype-head-other", "{}-{}-infstat:new,minspan:1", "{}-{}-minspan:1"),
        ("eid-etype-head-identity-minspan", "{}-{}-Q1-1", "{}-{}--1"),
    ],
)
def test_coreference_keeps_what_describes_a_mention_and_is_valid(declared, old, kept):
    model = train(with_entities(0, declared, old.format), search_task="coref", passes=10)
    gold = with_entities(10, declared, old.format)
    predicted = predict(model, gold)
    assert faults(predicted, coref=True) == faults(gold, coref=True) == []
    unnamed = re.compile(r"(?<=[(=])[de]\d+[ex]\d+").sub
    assert unnamed("e", predicted) == unnamed("e", with_entities(10, declared, kept.format))


def test_an_entity_whose_mentions_had_different_types_has_none():
    def document(*cells):
        rows = (f"{at}\tit\tit\tPRON\t_\t_\t{at - 1}\t{'dep' if at > 1 else 'root'}\t_\t{cell}\n" for at, cell in cells)
        return f"# newdoc\n# global.Entity = eid-etype-head-other\n# sent_id = a\n# text = it it\n{''.join(rows)}\n"

    model = train(document((1, "Entity=(e1-place-1)"), (2, "Entity=(e1-place-1)")), search_task="coref", passes=10)
    predicted = predict(model, document((1, "Entity=(e1-place-1)"), (2, "Entity=(e2-animal-1)")))
    assert predicted == document((1, "Entity=(d5e1--1)"), (2, "Entity=(d5e1--1)"))
    assert faults(predicted, coref=True) == []
