"""Past each limit of docs/limits.md, a job is refused at once and by name."""

import pytest

from l2s_cli import task
from l2s_cli.errors import DataError
from l2s_cli.formats import source
from tests.peer import ours, refusal, write
from tests.support import predict, train

TAGGER = "--search_task sequence --search"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("options", ["--oaa 1000000 -b 32", f"{TAGGER} 100000 --search_reduction csoaa"])
def test_classes_that_memory_cannot_hold_are_refused_with_bits_that_fit(options, monkeypatch):
    monkeypatch.setattr("l2s_cli.scorers.linear.table.room", lambda: 256 << 20)
    write("1 | a\n2 | b\n")
    assert "which is the limit; use fewer classes, or -b 23 " in refusal(f"-d data {options}")
    ours(f"-d data {options.removesuffix(' -b 32')} -b 23")


def test_many_bits_alone_cost_nothing(monkeypatch):
    monkeypatch.setattr("l2s_cli.scorers.linear.table.room", lambda: 256 << 20)
    write("1 | a\n2 | b\n")
    ours("-d data -b 32 --oaa 100")


def test_more_classes_than_the_limit():
    write("1 | a\n")
    assert "to 1000000" in refusal("-d data --oaa 1000001")


@pytest.mark.parametrize("options", ["--wap 6000", f"{TAGGER} 6000 --search_reduction wap"])
def test_all_pairs_of_too_many_choices(options):
    write("\n" + ("1" if "search" in options else " ".join(f"{k}:{k}" for k in range(1, 6000))) + " | a\n")
    assert refusal(f"-d data -b 18 {options}").startswith("l2s: data:2: all pairs of over 5,000 choices")


def test_an_example_of_too_many_lines():
    write("1 | a\n\n" + "1 | a\n" * 2_500_000)
    assert "data:3: the example is longer than 2,000,000 lines" in refusal(f"-d data {TAGGER} 2")


@pytest.mark.parametrize("options", ["", f"{TAGGER} 2"])
def test_a_line_that_never_ends(options, monkeypatch):
    def endless(_):
        yield b"1 | a\n\n1 |"
        while True:
            yield b" a" * (1 << 20)

    monkeypatch.setattr(source.Source, "_bytes", endless)
    write("")
    assert "data:3: the example is longer than 256 MB" in refusal(f"-d data {options}")


def test_a_beam_that_would_replay_for_hours():
    @task(hamming=True)
    def replayed(search, sentence):
        for token in sentence:
            search.output(search.predict(token, reference=token.label))

    model = train("1 | a\n2 | b\n", search_task=replayed, search=2)
    with pytest.raises(DataError, match=r"text:1: a beam would replay .* search\.steps"):
        predict(model, "| a\n" * 200_000, search_beam=4)


def test_a_score_that_overflows_names_its_line():
    write("1 | a\n" + "1 |a x:1e18 |b y:1e18 |c z:1e18\n" * 2)
    assert refusal("-d data --cubic abc").startswith("l2s: data:2: the score is no longer a finite number")
