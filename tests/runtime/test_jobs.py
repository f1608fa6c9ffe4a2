"""The one `train` and `predict`: their callbacks, the options that they obey, and models of several stages."""

import json
import signal
import stat
import threading

import pytest
from safetensors import safe_open

from l2s_cli.errors import DataError, OptionError
from l2s_cli.runtime import jobs, model_file
from l2s_cli.runtime.callbacks import Callback
from l2s_cli.runtime.dataset import BlockSource
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.model import Model
from tests.conftest import ROOT
from tests.support import Each, predict, run, source, train

COLOURS = "1 | red\n2 | green\n3 | blue\n"


class Diary(Callback):
    def __init__(self):
        self.events = []

    def start(self, job):
        self.events.append("start")

    def after_batch(self, batch):
        self.events.append(len(batch.visits))

    def after_pass(self, job):
        self.events.append(f"pass {job.passes.done}")
        job.stage.notes["passes seen"] = job.stage.notes.get("passes seen", 0) + 1

    def finish(self, job):
        self.events.append("finish")

    def fail(self, job, error):
        self.events.append(type(error))


def test_a_callback_follows_the_job_and_keeps_its_notes_in_the_model(tmp_path):
    path, diary = str(tmp_path / "model"), Diary()
    jobs.train(Model({"oaa": 3, "passes": 2, "final_regressor": path}), [source(COLOURS)], [diary])
    assert diary.events == ["start", 3, "pass 1", 3, "pass 2", "finish"]
    resumed = jobs.train(Model.load(path, {}), [source(COLOURS)], [Diary()])
    assert resumed.contents["stages"][0]["notes"]["passes seen"] == 3


def test_a_callback_hears_of_a_failure():
    diary = Diary()
    with pytest.raises(DataError):
        jobs.train(Model({"oaa": 3}), [source(COLOURS + "4 | grey\n")], [diary])
    assert diary.events == ["start", 3, DataError]


def test_an_option_is_refused_before_any_data_is_read():
    with pytest.raises(OptionError, match="--link has no effect"):
        jobs.train(Model({"csoaa": 0, "link": "logistic"}), [source("a:x | bad\n")])


@pytest.mark.parametrize("learner", [{"oaa": 3}, {}], ids=["oaa", "regression"])
def test_several_passes_name_the_same_features_as_one(learner, tmp_path):
    def names(passes):
        path = tmp_path / f"names{passes}"
        train(COLOURS, passes=passes, invert_hash=str(path), **learner)
        return {line.split(":")[0].split("[")[0] for line in path.read_text().split(":0\n")[-1].splitlines()}

    assert names(3) == names(1) == {"red", "green", "blue", "Constant"}


def test_an_audit_names_the_features_in_every_pass(capfdbinary):
    train(COLOURS, passes=3, audit=True)
    assert capfdbinary.readouterr().out.count(b"\tgreen:") == 3


def test_models_saved_beside_a_private_one_are_private(tmp_path):
    path = tmp_path / "m"
    train(COLOURS, oaa=3, final_regressor=str(path))
    path.chmod(0o600)
    train(COLOURS, oaa=3, final_regressor=str(path), passes=2, save_per_pass=True)
    with pytest.raises(DataError):
        train(COLOURS + "4 | grey\n", oaa=3, final_regressor=str(path))
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert modes == dict.fromkeys(["m", "m.1", "m.2", "m.partial"], 0o600)


def test_running_out_of_memory_saves_what_was_learned(tmp_path):
    def exhaust(batch):
        raise MemoryError

    model = Model({"oaa": 3, "final_regressor": str(tmp_path / "m")})
    with pytest.raises(MemoryError, match="resume with -i"):
        jobs.train(model, [source(COLOURS)], [Each(exhaust)])
    assert run(Model.load(str(tmp_path / "m.partial"), {}), "| blue\n", training=False) == "3\n"


def test_one_more_pass_goes_on_from_a_live_model():
    model = Model({"oaa": 3, "passes": 9})
    for _ in range(2):
        jobs.train(model, [source(COLOURS)], once=True)
    assert model_file.encode(model.contents()) == model_file.encode(train(COLOURS, oaa=3, passes=2).contents())


def treebank(*rows):
    """A sentence for each word, with its UPOS and XPOS."""
    return "".join(f"1\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n\n" for word, upos, xpos in rows)


@pytest.fixture(scope="module")
def two_stages():
    """The first tags UPOS from the word. The second sees nothing but UPOS, and tags XPOS from it."""
    text = treebank(("dog", "NOUN", "NN"), ("barks", "VERB", "VBZ")) * 20
    options = {"search_task": "sequence", "format": "conllu", "passes": 3}
    second = train(text, label_column="xpos", base_templates="none", template="upos", **options)
    return {"stages": train(text, **options).contents()["stages"] + second.contents()["stages"]}


def test_each_stage_reads_the_answers_of_the_one_before(two_stages, tmp_path):
    model_file.write(path := str(tmp_path / "model"), two_stages)
    answer = run(Model.load(path, {}), treebank(("barks", "_", "_"), ("dog", "VERB", "_")), training=False)
    assert answer == treebank(("barks", "VERB", "VBZ"), ("dog", "NOUN", "NN"))


def test_the_last_stage_is_scored_and_trained_on_the_earlier_ones_answers(two_stages):
    model = Model({}, two_stages)
    jobs.predict(model, [source(treebank(("dog", "VERB", "NN")))], [evaluation := Evaluation(model)])
    assert evaluation.results()["accuracy"] == 100
    model = Model({"passes": 5, "holdout_off": True}, two_stages)
    run(model, treebank(("dog", "_", "VBZ"), ("barks", "_", "NN")) * 200, training=True)
    assert model_file.encode(model.contents()["stages"][0]) == model_file.encode(two_stages["stages"][0])
    assert predict(model, treebank(("dog", "_", "_"))) == treebank(("dog", "NOUN", "VBZ"))


def test_format_1_becomes_one_stage_and_is_saved_again_as_format_2(tmp_path):
    old, new = str(ROOT / "tests/saved_models/format-1/oaa/saved.model"), str(tmp_path / "new")
    with safe_open(old, "np") as file:
        before = json.loads(file.metadata()["l2s"])
    model_file.write(new, model_file.read(old))
    with safe_open(new, "np") as file:
        after = json.loads(file.metadata()["l2s"])
    assert (before["version"], after["version"], len(after["stages"])) == (1, 2, 1)
    assert all(after["stages"][0][name] == before[name] for name in ("passes", "examples", "curve"))


def test_format_1_keeps_the_labels_of_python(tmp_path):
    with safe_open(str(ROOT / "tests/saved_models/format-1/oaa/saved.model"), "np") as file:
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        old = json.loads(file.metadata()["l2s"], object_hook=lambda part: arrays.get(part.get("$array"), part))
    model_file.write(path := str(tmp_path / "model"), old | {"python_labels": {"7": 7}})
    assert Model.load(path, {}).last.notes["python_labels"] == {"7": 7}


@pytest.mark.parametrize("job", [jobs.train, jobs.predict])
def test_blocks_from_python_are_made_on_the_callers_thread(job):
    threads, counts = set(), []

    class Rows(BlockSource):
        def blocks(self, format, on_error):
            for _ in range(4):
                threads.add(threading.current_thread())
                yield from format.read(source(COLOURS * 200))

    job(Model({"oaa": 3}), [Rows()], [Each(lambda batch: counts.append(len(batch.visits)))])
    assert (threads, sum(counts)) == ({threading.current_thread()}, 2400)


def test_ctrl_c_while_python_makes_the_blocks_keeps_what_was_learned():
    class Rows(BlockSource):
        def blocks(self, format, on_error):
            yield from format.read(source(COLOURS))
            signal.raise_signal(signal.SIGINT)

    model, before = Model({"oaa": 3}), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        jobs.train(model, [Rows()])
    assert set(threading.enumerate()) <= before
    assert (model.has_learned, predict(model, "| green\n")) == (True, "2\n")
