import errno
import os
import random

import numpy as np
import pytest

from l2s_cli.errors import ModelError
from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
from tests.support import DATA, train


@pytest.fixture(scope="module")
def data():
    return model_file.encode(train((DATA / "topics.train.vw").read_text(), oaa=4).contents())


def test_damage_anywhere_is_noticed(data, tmp_path):
    path, draw = tmp_path / "model", random.Random(0)
    for at in [*range(64), *(draw.randrange(len(data)) for _ in range(200))]:
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x41]) + data[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ModelError, match="damaged"):
                model_file.read(str(path))


def test_a_counter_that_is_no_number_is_damage():
    contents = train("1 | a b\n").contents()
    contents["stages"][0]["learner"]["weights"]["rule"]["decay"] = None
    with pytest.raises(ModelError, match="damaged"):
        Model({}, contents).start(training=True)


def test_a_vw_model_is_named_as_not_ours(l2s, vw):
    vw("-f vw.model -d", DATA / "sentiment.train.vw")
    assert "not an l2s model" in l2s("predict -i vw.model", fails=True).stderr


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "model").write_bytes(model_file.encode({"version": model_file.VERSION + 1}))
    with pytest.raises(ModelError, match="upgrade"):
        model_file.read(str(tmp_path / "model"))


def test_arrays_and_values_come_back(tmp_path):
    contents = {"a": [{"empty": np.zeros((0, 3), np.float32)}, np.arange(6)[::2]], "b": "é", "c": 0.1}
    (tmp_path / "model").write_bytes(model_file.encode(contents))
    back = model_file.read(str(tmp_path / "model"))
    assert (back["a"][0]["empty"].shape, back["a"][1].tolist(), back["b"], back["c"]) == ((0, 3), [0, 2, 4], "é", 0.1)


def test_the_size_follows_the_features_seen_not_the_bits():
    small, large = (len(model_file.encode(train("1 | a b\n", bit_precision=bits).contents())) for bits in (10, 32))
    assert small == large < 3000


def test_a_full_disk_leaves_the_earlier_model_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "model").write_bytes(earlier := model_file.encode({"earlier": True}))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        model_file.write(str(tmp_path / "model"), {})
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("model", earlier)]


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    (tmp_path / "real").touch(mode=0o640)
    (tmp_path / "link").symlink_to("real")
    model_file.write(str(tmp_path / "link"), {})
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (
        model_file.encode({}),
        0o640,
    )


def test_a_tensor_that_is_read_in_pieces_comes_back_whole_and_is_checked(tmp_path):
    large, path = np.random.default_rng(0).random((700_001, 2)), tmp_path / "model"
    model_file.write(str(path), {"large": large, "empty": np.zeros((0, 3), np.uint16), "flags": np.array([True])})
    read = model_file.read(str(path))
    assert np.array_equal(read["large"], large)
    assert (read["empty"].shape, read["flags"].tolist()) == ((0, 3), [True])
    data = bytearray(path.read_bytes())
    data[-1000] ^= 1
    path.write_bytes(data)
    with pytest.raises(ModelError, match="damaged"):
        model_file.read(str(path))
