"""The same seed, data and options give the same model, however the work is cut up."""

import pytest

from l2s_cli.formats import source as sources
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime import batching, dataset, model_file, runner
from l2s_cli.runtime.batching import Batching
from l2s_cli.runtime.dataset import BlockStore, Dataset
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.passes import Passes
from l2s_cli.runtime.runner import Runner
from scripts.kinds import KINDS
from scripts.save_models import FOLDER
from tests.support import DATA, predict, run, source, train

TAGGING, TOPICS, SENTIMENT = ((DATA / f"{name}.train.vw").read_text() for name in ("tagging", "topics", "sentiment"))
JOBS = {
    "logistic": (SENTIMENT, {"loss_function": "logistic", "link": "logistic"}),
    "regularised": (SENTIMENT, {"sgd": True, "l1": 1e-4, "l2": 1e-3, "decay_learning_rate": 0.5}),
    "oaa": (TOPICS, {"oaa": 4}),
    "sequence": (TAGGING, {"search_task": "sequence", "search": 9}),
    "beam": (TAGGING, {"search_task": "sequence", "search_beam": 3}),
    "searn": (TAGGING, {"search_task": "sequence", "search_algorithm": "searn", "search_reduction": "csoaa"}),
}
each_job = pytest.mark.parametrize(("text", "options"), JOBS.values(), ids=JOBS)


def saved(model):
    return model_file.encode(model.contents())


def train_on(model, data, count, after_batch=lambda batch: None):
    model.start(True, data)
    passes = Passes(model.last, count, validates=False, has_dev=False)
    while not passes.finished:
        trained, _ = Runner(model.last, after_batch, scored=True).train(Batching(model.last, False).batches(data))
        passes.end(trained)


@each_job
def test_chunk_size_and_spilling_to_disk_change_nothing(text, options, monkeypatch):
    monkeypatch.setattr(batching, "WINDOW", 50)
    whole, stores = train(text, passes=3, **options), []

    def small_store(budget, keeps_text):
        stores.append(BlockStore(3 * len(text) + 10_000, keeps_text))
        return stores[-1]

    monkeypatch.setattr(sources, "PIECE", 200)
    monkeypatch.setattr(dataset, "BlockStore", small_store)
    monkeypatch.setattr(Dataset, "release", lambda data: None)
    model = train(text, passes=3, **options)
    assert stores[0].held
    assert stores[0].spilled
    whole.last.curve = model.last.curve = []  # Losses are summed in another order.
    assert saved(model) == saved(whole)


@pytest.mark.parametrize("budget", [0, 1 << 30], ids=["spilled", "held"])
def test_a_store_that_drops_the_text_keeps_tags_and_values(budget, monkeypatch):
    monkeypatch.setattr(sources, "PIECE", 200)
    text = "1 | a b\n-1 | b c\n" * 200 + "1 'first | a\n" + "-1 | c d\n" * 200 + "1 | a:2.5 d:-1\n" * 50

    def predictions(keeps_text):
        model, out = Model({"holdout_off": True, "passes": 2}), Vector(Byte)
        data = Dataset(model.format, [source(text)], True, budget=budget, keeps_text=keeps_text)
        train_on(model, data, 2, lambda batch: model.answers.write(batch, out))
        return out.tobytes().decode(), b"".join(block.text.tobytes() for block in data)

    (lean, left), (full, whole) = predictions(False), predictions(True)
    assert lean == full == run(Model({}), text * 2, training=True)
    assert lean.count(" first\n") == 2
    assert left != whole == text.encode()


@each_job
def test_resuming_from_a_file_equals_uninterrupted_training(text, options, tmp_path):
    path = str(tmp_path / "model")
    model_file.write(path, train(text, passes=2, **options).contents())
    resumed = Model.load(path, {"holdout_off": True, "passes": 2})
    run(resumed, text, training=True)
    assert saved(resumed) == saved(train(text, passes=4, **options))


@each_job
def test_a_model_for_prediction_only_is_smaller_and_predicts_the_same(text, options):
    model = train(text, passes=2, **options)
    small = model.contents(resumable=False)
    assert len(model_file.encode(small)) < len(saved(model))
    assert run(Model({}, small), text, training=False, raw=True) == predict(model, text, raw=True)


@each_job
def test_threads_change_no_prediction(text, options):
    model = train(text, **options)
    many = (text + "\n") * 8
    assert predict(model, many, raw=True, threads=3) == predict(model, many, raw=True, threads=1)


@pytest.mark.parametrize("name", sorted(KINDS))
def test_every_kind_of_model_predicts_on_threads_as_on_one(name, monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_SHARING", 1)
    kind, results = KINDS[name], []
    for threads in (1, 3):
        model = Model.load(str(FOLDER / name / "saved.model"), {"threads": threads})
        results.append(
            (kind.run(model, kind.raw_text.encode() or kind.text(), training=False), model.learner.summary())
        )
    assert model.learner.for_another_thread() is not None
    assert results[0] == results[1]


def test_the_seed_decides_the_shuffle():
    options = {"search_task": "sequence", "passes": 3}
    one, again, other = (predict(train(TAGGING, random_seed=seed, **options), TAGGING, raw=True) for seed in (1, 1, 2))
    assert one == again != other


def test_all_passes_run_when_the_holdout_is_empty(l2s):
    assert "passes used = 10" in l2s("--passes 10", stdin="1 | a\n0 | b\n1 | c\n").stderr


def test_the_best_pass_is_the_one_saved(l2s, tmp_path):
    (tmp_path / "data").write_text("1 | a\n" * 9 + "0 | a\n")  # Every pass makes the held-out example worse.
    assert "passes used = 4" in l2s("data --passes 10 -l 0.05 -f best").stderr
    l2s("data --holdout_after 9 -l 0.05 -f first")
    assert l2s("predict -i best data").stdout == l2s("predict -i first data").stdout
