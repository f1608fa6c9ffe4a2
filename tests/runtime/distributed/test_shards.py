import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from l2s_cli.errors import DataError
from l2s_cli.formats import vw_labels
from l2s_cli.formats.format import stop_at
from l2s_cli.formats.source import Source
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Settings
from l2s_cli.runtime.distributed.shards import Shard


def opened(path, multiline, number, shards, rounds):
    shard = Shard(
        VwText(Settings({}), vw_labels.REAL, multiline=multiline), [Source(str(path))], number, shards, rounds
    )
    shard.open(stop_at, rereads=True)
    return shard


def labels(shard, round):
    with shard.blocks([round]) as blocks:
        return [
            block.lines.array()["label"][example.first : example.stop].tolist()
            for block in blocks
            for example in block.examples
        ]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    lengths=st.lists(st.integers(1, 4), max_size=12),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    gap=st.sampled_from(["\n\n", "\n \t\n", "\n\n\n"]),
    multiline=st.booleans(),
    compressed=st.booleans(),
    shards=st.integers(1, 3),
    rounds=st.integers(1, 4),
)
def test_every_example_is_in_one_part_whole(tmp_path, lengths, newline, gap, multiline, compressed, shards, rounds):
    examples = [[10 * at + line for line in range(length if multiline else 1)] for at, length in enumerate(lengths)]
    text = gap.join("\n".join(f"{label} | a" for label in example) for example in examples).replace("\n", newline)
    (tmp_path / "data").write_bytes(gzip.compress(text.encode()) if compressed else text.encode())
    crew = [opened(tmp_path / "data", multiline, number, shards, rounds) for number in range(shards)]
    for _ in range(2):
        found = [example for round in range(rounds) for shard in crew for example in labels(shard, round)]
        assert (sorted(found) if compressed else found) == examples


def test_a_bad_line_has_its_number_in_the_whole_file(tmp_path):
    (tmp_path / "data").write_bytes(b"1 | a\r\n" * 89 + b"1,5 | a\r\n" + b"1 | a\r\n" * 10)
    shard = opened(tmp_path / "data", False, 1, 2, 1)
    with pytest.raises(DataError) as raised:
        labels(shard, 0)
    assert str(shard.in_whole_file(raised.value)).startswith(f"{tmp_path}/data:90: '1,5' has a decimal comma")
