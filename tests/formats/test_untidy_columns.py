"""Files as people save them, and bad ones, in both column formats and through the command."""

import gzip
import re
from pathlib import Path

import pytest

from l2s_cli.formats.conllu import Conllu
from l2s_cli.formats.labels import Labels
from tests.peer import ours, refusal, write
from tests.support import source

WORDS = [("España", "1"), ("#", "2"), ("|", "3"), ("_", "2"), (":", "1")]
ROWS = {
    "conll": "".join(f"{word}\t{label}\n" for word, label in WORDS),
    "conllu": "".join(f"{n}\t{word}\t_\t{label}" + "\t_" * 6 + "\n" for n, (word, label) in enumerate(WORDS, 1)),
}
UNTIDY = {
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no final newline": str.rstrip,
    "separators of blanks": lambda text: text.replace("\n\n", "\n\t\t \n\n"),
    "spaces": lambda text: text.replace("\t", " "),
    "gzip": lambda text: gzip.compress(text.encode()),
    "spelled classes": lambda text: text.replace("\t2", "\t2.0").replace("\t1", "\t+1"),
}


@pytest.fixture(params=ROWS)
def case(request, tmp_path, monkeypatch):
    """Three sentences, and a command that trains on the file `data`."""
    monkeypatch.chdir(tmp_path)
    return (ROWS[request.param] + "\n") * 3, f"-d data --format {request.param} --search 3 --search_task sequence"


def scores(command, text):
    write(text)
    return ours(f"{command} -r -").stdout


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file_gives_the_clean_scores(case, kind):
    text, command = case
    assert scores(command, UNTIDY[kind](text)) == scores(command, text)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(case, encoding):
    text, command = case
    write(text.encode(encoding))
    assert re.match(r"l2s: data:1: .*--encoding", refusal(command))
    assert scores(f"{command} --encoding {encoding}", text.encode(encoding)) == scores(command, text)


@pytest.mark.parametrize(
    ("label", "cause"), [("9", "1 to 3"), ("NOUN", "1 to 3"), ("1,5", "decimal comma"), ("nan", "not a finite number")]
)
def test_a_bad_class_is_named_or_skipped(case, label, cause):
    text, command = case
    rest = scores(command, text.partition("\n\n")[2])
    write(text.replace("|\t3", f"|\t{label}", 1).replace("|\t_\t3", f"|\t_\t{label}", 1))
    assert re.match(rf"l2s: data:3: .*{cause}", refusal(command))
    done = ours(f"{command} --skip_bad_lines -r -")
    assert (done.stdout, "skipped = 1\n" in done.stderr) == (rest, True)


def test_no_data_and_no_labels_are_refused_and_missing_labels_counted(case):
    text, command = case
    write("")
    assert "no examples" in refusal(command)
    write(re.sub(r"\t\d", "\t_", text))
    assert "nothing to learn" in refusal(command)
    write(text.replace("\t3", "\t_"))
    assert "tokens without a label = 3\n" in ours(command).stderr


def test_columns_taken_for_vw_text_point_to_the_format_option(case):
    text, _ = case
    write(text.replace("|", "bar"))
    assert "--format conll" in refusal("-d data --search 3 --search_task sequence")


def test_raw_predictions_score_each_action_of_each_decision(case):
    text, command = case
    assert re.fullmatch(r"((1:\S+ 2:\S+ 3:\S+\n){5}\n){3}", scores(command, text))


def test_classes_from_zero_come_back_from_zero(case):
    text, command = case
    text = text.replace("\t1", "\t0").replace("\t3", "\t1")
    write(text)
    ours(f"{command} --passes 5 --holdout_off -f model")
    answered = ours("predict -i model data").stdout
    assert answered == (text if "conllu" in command else re.sub(r"(\t\d)", r"\1\1", text))
    assert Path("data").read_text() == text


def test_a_long_run_of_comments_stays_with_the_sentence_after_it():
    blocks = Conllu(Labels(), ["upos"]).read(source("# note\n\n" * 200_000 + ROWS["conllu"]))
    ((_, _, start, stop),) = [example for block in blocks for example in block.examples.array().tolist()]
    assert stop - start > 1_600_000


def test_a_txt_file_in_the_wrong_format_is_told_the_right_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("Ada B-PER\r\nwrote O\r\n\r\n" * 3, "columns.txt")
    assert "give --format conll" in refusal("train columns.txt")
    ours("train columns.txt --format conll -f model")
    write("Ada wrote a program.\n", "prose.txt")
    assert "give --format text" in refusal("predict -i model prose.txt")
    assert '"label": "PER"' in ours("predict -i model prose.txt --format text").stdout
