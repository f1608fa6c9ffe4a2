import json
import re

import pytest

from l2s_cli.errors import DataError
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.evaluation import evaluate
from tests.support import DATA, predict, source, train

TRAIN, TEST = ((DATA / f"pages.{part}.vw").read_text() for part in ("train", "test"))


def trained(text=TRAIN, **options):
    return train(text, search_task="graph", passes=8, **options)


def scores(model, text=TEST):
    copy = model.for_prediction()
    return evaluate(copy, Dataset(copy.format, [source(text)], False)).results()


@pytest.mark.parametrize("options", [{}, {"search_graph_separate_learners": True}, {"search_beam": 3}], ids=str)
def test_neighbours_labels_help(options):
    alone = scores(trained(search_graph_no_structure=True))
    assert scores(trained(**options))["accuracy"] > alone["accuracy"] + 10


def test_the_metric_counts_the_nodes_that_predict_writes():
    model, gold = trained(), re.findall(r"(?m)^([a-z]+) ", TEST)
    right = sum(label == answer for label, answer in zip(gold, predict(model, TEST).split(), strict=True))
    assert (scores(model)["accuracy"], scores(model)["nodes"]) == (pytest.approx(100 * right / len(gold)), len(gold))


def test_joined_files_and_their_line_ends_read_as_clean_ones():
    model, untidy = trained(), "\ufeff" + (TEST.strip() + "\n\n").replace("\n", "\r\r\n")
    assert predict(model, untidy * 2, raw=True) == predict(model, TEST, raw=True) * 2


def test_a_comment_is_refused_at_its_line_and_never_taken_for_a_node():
    with pytest.raises(DataError, match=r"text:1: .* remove titles and comments"):
        predict(trained(), "# the first site\n" + TEST)


def test_predictions_need_no_labels_and_edges_may_have_spaces():
    model, blind = trained(), re.sub(r"(?m)^[a-z]+ ", "", TEST)
    assert predict(model, blind.replace(",", " ")) == predict(model, TEST)
    with pytest.raises(DataError, match="nothing to score"):
        scores(model, blind)


def test_a_second_sweep_carries_a_label_back_along_a_chain():
    def chain(label, length):
        nodes = [f"{label} | plain"] * (length - 1) + [f"{label} | says_{label}"]
        return "\n".join([*nodes, *(f"{node},{node + 1} | link" for node in range(1, length))]) + "\n\n"

    text, test = (chain("a", 2) + chain("b", 2)) * 30, chain("a", 2) + chain("b", 2)
    assert scores(trained(text), test)["accuracy"] == 100
    assert scores(trained(text, search_graph_num_loops=1), test)["accuracy"] == 75


def test_only_a_directed_graph_tells_sources_from_targets():
    text = "from | n\nto | n\nto | n\n1,0,2,3 | e\n\nto | n\nfrom | n\nfrom | n\n2,3,1 | e\n\n" * 20
    assert scores(trained(text, search_graph_directed=True), text)["accuracy"] == 100
    assert scores(trained(text), text)["accuracy"] < 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a | x\nb | y\n1,3 | e\n", "text:3: .* beyond the last"),
        ("a | x\n1,1 | e\nb | y\n", "text:3: a node comes after"),
    ],
)
def test_a_bad_graph_is_reported_with_its_line(text, message):
    with pytest.raises(DataError, match=message):
        trained(text)


@pytest.mark.parametrize("number", [515, 621])
def test_vws_cases_run_with_no_more_loss_than_vw_has(l2s, vw_cases, tmp_path, number):
    case = next(case for case in json.loads((vw_cases / "cases.json").read_text()) if case["id"] == number)
    (tmp_path / "train-sets").symlink_to(vw_cases / "train-sets")
    loss = re.search(r"average loss = (\S+)", l2s(case["args"]).stderr)[1]
    assert float(loss) <= 1.1 * case["vw_average_loss"]
