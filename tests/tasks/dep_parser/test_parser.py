"""The parser as its users meet it."""

import gzip
import itertools
import random

import pytest

from l2s_cli.errors import DataError
from l2s_cli.formats.conllu import DEPREL, FEATS, HEAD, LEMMA, UPOS, XPOS
from l2s_cli.sdk import Labels, Settings
from l2s_cli.sdk.formats import Conllu, VwTrees
from tests.support import DATA, predict, source, train
from tests.tasks.dep_parser.trees import ancestors, is_projective, is_tree

TRAIN, TEST = ((DATA / f"parsing.{split}.conllu").read_text() for split in ("train", "test"))
CONLLU = {"search_task": "dep_parser", "format": "conllu", "passes": 15}
VW = {"search_task": "dep_parser", "passes": 30}
VW_TREES = (
    "2,2 |w the |p dt\n3,5 |w dog |p nn\n0,8 |w barks |p vb\n3,4 |w . |p .\n\n0,8 |w go |p vb\n1,7 |w home |p nn\n\n"
)


def sentences(text):
    return [[row.split("\t") for row in rows.split("\n") if row[0] != "#"] for rows in text.strip().split("\n\n")]


def heads(sentence):
    return [int(row[HEAD]) for row in sentence]


def las(gold, predicted):
    pairs = [pair for both in zip(sentences(gold), sentences(predicted)) for pair in zip(*both)]
    return sum(one[HEAD : DEPREL + 1] == other[HEAD : DEPREL + 1] for one, other in pairs) / len(pairs)


def rewritten(text, values):
    """The text with some columns set, each to a string or by a function of the row."""
    rows = [line.split("\t") for line in text.split("\n")]
    for row in rows:
        for column, value in values.items() if len(row) > 1 else ():
            row[column] = value(row) if callable(value) else value
    return "\n".join(map("\t".join, rows))


def random_trees(seed, count, longest):
    """Random words with random trees, most of which have crossing arcs."""
    draw, text = random.Random(seed), ""
    for _ in range(count):
        size = draw.randint(1, longest)
        order = draw.sample(range(1, size + 1), size)
        head = {word: draw.choice(order[:place]) if place else 0 for place, word in enumerate(order)}
        for word in range(1, size + 1):
            relation = draw.choice("abc") if head[word] else "root"
            text += f"{word}\tw{draw.randrange(9)}\t_\tT{draw.randrange(4)}\t_\t_\t{head[word]}\t{relation}\t_\t_\n"
        text += "\n"
    return text


@pytest.fixture(scope="module")
def model():
    return train(TRAIN, **CONLLU)


@pytest.mark.parametrize("system", ["hybrid", "eager"])
@pytest.mark.parametrize("beam", [1, 4])
def test_it_fits_its_data_crossing_arcs_included_and_generalises(system, beam):
    model = train(TRAIN, **CONLLU, transition_system=system, search_beam=beam)
    parsed = predict(model, TRAIN)
    assert not all(is_projective(heads(sentence)) for sentence in sentences(parsed))
    assert las(TRAIN, parsed) > 0.98
    assert las(TEST, predict(model, TEST)) > 0.85


@pytest.mark.parametrize("system", ["hybrid", "eager"])
@pytest.mark.parametrize("beam", [1, 3])
def test_the_answer_is_always_a_tree_whose_root_alone_is_called_root(system, beam):
    model = train(random_trees(0, 40, 12), **CONLLU | {"passes": 2}, transition_system=system)
    for sentence in sentences(predict(model, random_trees(1, 30, 130), search_beam=beam)):
        assert is_tree(heads(sentence))
        assert all((row[HEAD] == "0") == (row[DEPREL] == "root") for row in sentence)


@pytest.mark.parametrize("algorithm", ["searn", "dagger", "lols"])
def test_other_algorithms_train_it(algorithm):
    assert las(TEST, predict(train(TRAIN, **CONLLU, search_algorithm=algorithm), TEST)) > 0.85


def test_a_prediction_does_not_depend_on_the_gold_tree(model):
    parsed = predict(model, TEST)
    assert predict(model, rewritten(TEST, {HEAD: "_", DEPREL: "_"})) == parsed
    assert predict(model, rewritten(TEST, {HEAD: "0", DEPREL: "unheard_of"})) == parsed


DETAILS = {XPOS: lambda row: row[UPOS] + row[1][-1], FEATS: lambda row: f"Case={row[DEPREL]}|Number=Sing"}


def test_details_are_used_where_given_and_not_needed():
    model = train(rewritten(TRAIN, DETAILS), **CONLLU | {"passes": 30})
    assert las(TEST, predict(model, rewritten(TEST, DETAILS))) > 0.9
    assert las(TEST, predict(model, rewritten(TEST, {LEMMA: "_"}))) > 0.8


def test_morphology_can_decide_a_relation():
    def clause(case, relation):
        return f"1\tit\t_\tNOUN\t_\tCase={case}\t2\t{relation}\t_\t_\n2\tv\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"

    text = clause("Nom", "nsubj") + clause("Acc", "obj")
    assert predict(train(text * 5, **CONLLU), text) == text


def test_columns_that_training_never_saw_are_ignored(model):
    plain, detailed = (sentences(predict(model, text)) for text in (TEST, rewritten(TEST, DETAILS)))
    assert list(map(heads, plain)) == list(map(heads, detailed))


def test_untagged_input_gets_a_tree_and_a_warning(model, capsys):
    with pytest.warns(UserWarning, match="nothing is given for UPOS") as warned:
        assert all(is_tree(heads(sentence)) for sentence in sentences(predict(model, rewritten(TEST, {UPOS: "_"}))))
    assert (len(warned), capsys.readouterr().err) == (1, "")


def test_words_without_a_head_do_not_stop_the_others_training():
    partial = rewritten(TRAIN, {HEAD: lambda row: "_" if row[UPOS] == "ADV" else row[HEAD]})
    assert las(TEST, predict(train(partial, **CONLLU), TEST)) > 0.85


@pytest.mark.parametrize("beam", [1, 2])
def test_a_sentence_may_have_any_length(model, beam):
    text = "".join(f"{word}\tdog\t_\tNOUN\t_\t_\t_\t_\t_\t_\n" for word in range(1, 20_001))
    assert heads(sentences(predict(model, text, search_beam=beam))[0]).count(0) == 1


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Bees N 2 Sb", "hum V 0 Pred", "! Z 0 AuxK"], [2, 0, 2]),
        (["« Z 0 AuxG", "Run V 0 Pred", "» Z 0 AuxG"], [2, 0, 2]),
        (["Well I 0 root", "bees N 3 nsubj", "hum V 0 root", ". Z 0 root"], [3, 3, 0, 3]),
        (["you N 2 nsubj", "see V 0 parataxis", "go V 0 root"], [2, 3, 0]),
    ],
)
@pytest.mark.parametrize("system", ["hybrid", "eager"])
def test_of_several_roots_the_main_one_stays(rows, expected, system):
    text = "".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(at, *row.split()) for at, row in enumerate(rows, 1))
    (parsed,) = sentences(predict(train(f"{text}\n" * 5, **CONLLU, transition_system=system), text))
    assert heads(parsed) == expected


@pytest.mark.parametrize("text", [VW_TREES, VW_TREES.replace(",", " ")])
@pytest.mark.parametrize("options", [{}, {"root_label": "8", "transition_system": "1"}, {"search": 3, "num_label": 8}])
def test_vw_text(text, options):
    assert predict(train(text, **VW, **options), text) == "2:2\n3:5\n0:8\n3:4\n\n0:8\n1:7\n\n"


def test_any_feature_of_a_vw_line_counts():
    text = "2,1 |w a |p x |e one\n0,3 |w b |p y\n\n2,2 |w a |p x |e two\n0,3 |w b |p y\n\n"
    assert predict(train(text, **VW), text) == "2:1\n0:3\n\n2:2\n0:3\n\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1 | a\n3,1 | b\n", "text:2: the head of 'b' is beyond the sentence"),
        ("0,1 | a\n3,1 | b\n2,1 | c\n", "text:[23]: .* cycle"),
        ("0,1 | a\n1,13 | b\n", "text:2: .*--num_label"),
        ("0 | a\n", "text:1: a label is head,relation"),
    ],
)
def test_bad_vw_trees(text, message):
    with pytest.raises(DataError, match=message):
        train(text, **VW)


@pytest.mark.parametrize("option", ["--one_learner", "--cost_to_go", "--root_label 13"])
def test_refused_options(l2s, option):
    error = l2s(f"--search_task dep_parser --num_label 12 {option}", stdin=VW_TREES, fails=True).stderr
    assert error.startswith(f"l2s: {option.split()[0]} ")


def test_tagging_pipes_into_parsing(l2s):
    l2s(
        "train --search_task sequence --label_column upos --passes 9 --holdout_off -f tags",
        DATA / "parsing.train.conllu",
    )
    l2s("train --search_task dep_parser --passes 15 --holdout_off -f trees", DATA / "parsing.train.conllu")
    for text, least in ((TRAIN, 0.9), (TEST, 0.5)):  # So small a treebank leaves most test words unseen.
        words = rewritten(text, dict.fromkeys((LEMMA, UPOS, HEAD, DEPREL), "_"))
        assert las(text, l2s("predict -i trees", stdin=l2s("predict -i tags", stdin=words).stdout).stdout) > least


def test_a_cycle_is_refused_in_either_format_and_a_tree_never_is():
    for tree in itertools.product(range(5), repeat=4):
        errors, on_cycles = [], [word for word in range(1, 5) if word in ancestors(tree, word)]
        rows = "".join(f"{word}\tw\t_\t_\t_\t_\t{head}\tx\t_\t_\n" for word, head in enumerate(tree, 1))
        list(Conllu(Labels(), gold=["head"]).read(source(rows), errors.append))
        list(VwTrees(Settings({}), Labels(1)).read(source("".join(f"{head},1 | w\n" for head in tree)), errors.append))
        assert len(errors) == (2 if on_cycles else 0)
        assert all(int(str(error).split(":")[1]) in on_cycles for error in errors)


def test_the_sample_that_comes_with_vw(vw_cases):
    text = gzip.decompress((vw_cases / "train-sets/wsj_small.dparser.vw.gz").read_bytes()).decode()
    expected = [line.split()[0].replace(",", ":") for line in text.splitlines() if line.strip()]
    lines = predict(train(text, **VW, search=12), text).splitlines()
    assert [line for line in lines if not line.startswith(" ")] == expected
