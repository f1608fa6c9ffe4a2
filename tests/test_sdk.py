"""The public interface for tasks, as an outsider uses it."""

import json
import re
import subprocess
import sys
import unicodedata

import pytest

import l2s_cli
from l2s_cli import DataError, ExampleMetric, Lookup, Struct, Task, TaskError, sdk, sentences, task
from l2s_cli.sdk.records import BadRecord, RecordFormat, Tokens
from l2s_cli.sdk.testing import check_oracle
from l2s_cli.tasks.entity_relation import entity_relation
from tests.conftest import ROOT
from tests.support import predict, source, train

TAGGED = "1 | a\n2 | b\n1 | a\n\n2 | b\n2 | b\n"


def test_the_top_level_offers_the_sdk_and_loads_it_only_when_asked():
    assert all(getattr(l2s_cli, name) is getattr(sdk, name) for name in sdk.__all__)
    assert not hasattr(l2s_cli, "no_such_name")
    code = "import sys; from l2s_cli import DataError, errors; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_a_lookup_is_read_by_compiled_code():
    words = {f"w{number}": number for number in range(5000)} | {"Zoë": -7}
    numbers, pairs = Lookup(words), Lookup({("w1", 0), ("w1", 3)})

    @task(labels=2)
    def looker(search, sentence):
        for token in sentence:
            search.loss(search.predict(token, reference=token.label) != token.label)
            search.output(numbers.get(token.text, 9999) + 10_000 * pairs.has((token.text, token.index)))

    model = train(TAGGED, search_task=looker)
    assert model.learner.decoder.is_compiled
    assert predict(model, "| w1\n| w1\n| Zoë\n| w5000\n| w4999\n").split() == ["10001", "1", "-7", "9999", "4999"]


class Reviews(RecordFormat):
    def tokens(self, record):
        if "words" not in record.value:
            raise BadRecord("there are no words")
        words = record.value["words"]
        return Tokens(words, record.value.get("tags", ()), annotations={"length": list(map(len, words))})


class Whole(ExampleMetric):
    headline = "right"
    right = 0

    def count(self, sentence, outputs):
        self.right += outputs == [token.label for token in sentence]

    def results(self):
        return {"right": self.right}


class Longest(Struct):
    length: int


class Lengths(Task):
    exact_costs = wants_survey = True

    @staticmethod
    def decoder(search, sentence, longest):
        for token in sentence:
            search.feature(token.annotation("length") == longest.length)
            search.output(search.predict(reference=token.label, condition=()))
        search.loss(0)

    def reader(self):
        return Reviews(self.labels)

    def survey(self, blocks):
        self.longest = max(len(word) for sentence in sentences(blocks, self.labels) for word in sentence.words())

    def state(self):
        return {"longest": self.longest}

    def restore(self, state):
        self.longest = state["longest"]

    def make_data(self):
        return Longest(length=self.longest)

    def answer_text(self, sentence, outputs):
        return f"{json.loads(sentence.source_text())['id']}: {' '.join(map(sentence.name, outputs))}"

    def metric(self):
        return Whole(self.labels)


def test_a_task_reads_writes_and_scores_json_without_touching_a_batch():
    lines = [json.dumps({"id": 1, "words": ["so", "long", "ago"], "tags": ["short", "long", "short"]})] * 5
    model = train("\n".join(lines), search_task=Lengths)
    given = json.dumps([{"id": 7, "words": ["café", "é"]}, {"id": 8, "words": ["x"]}], ensure_ascii=False, indent=1)
    assert predict(model, given) == "7: long short\n8: short\n"
    with pytest.raises(DataError, match="text:6: there are no words"):
        train("\n".join([*lines, "{}"]), search_task=Lengths)


def test_the_records_before_a_bad_one_are_read_and_it_can_be_skipped():
    text = '{"words": ["a"]}\n{"words": ["b"]\n{"words": []}\n{"words": ["c", "d"], "tags": ["x"]}\n{"words": ["e"]}'
    errors, labels = [], l2s_cli.Labels()
    assert [one.words() for one in sentences(Reviews(labels).read(source(text), errors.append), labels)] == [
        ["a"],
        ["e"],
    ]
    assert [str(error)[:6] for error in errors] == ["text:2", "text:3", "text:4"]


def test_a_plain_reader_gives_the_same_features_for_decomposed_accents():
    @task(reader=lambda line: [(word, word[0], [word[1:]]) for word in line.split()], exact_costs=True)
    def initials(search, sentence):
        for token in sentence:
            search.output(search.predict(token, reference=token.label))
        search.loss(0)

    model, text = train("café thé\n" * 3, search_task=initials), "thé café\n"
    assert predict(model, unicodedata.normalize("NFD", text), raw=True) == predict(model, text, raw=True)


def all_or_nothing(search, sentence):
    wrong = False
    for token in sentence:
        wrong |= search.predict(token, reference=token.label) != token.label
    search.loss(wrong)


def shifted(search, sentence):
    for token in sentence:
        search.loss(search.predict(token, reference=sentence[0].label) != token.label)


def overpriced(search, sentence):
    wrong = False
    for token in sentence:
        wrong |= search.predict(token, costs=(token.label != 1, token.label != 2)) != token.label
    search.loss(wrong)


def test_a_right_oracle_is_checked_in_every_state():
    assert check_oracle(task(all_or_nothing), TAGGED, search=2) == (1 + 2 + 4) + (1 + 2)


@pytest.mark.parametrize(
    ("decoder", "message"),
    [
        (
            shifted,
            "line 1: after the actions [1], the references are [1], but the actions [1, 2] really cost [1.0, 0.0]",
        ),
        (overpriced, "after the actions [1, 1], the stated costs are [0.0, 1.0], but"),
    ],
)
def test_a_wrong_oracle_is_shown_where_it_errs(decoder, message):
    with pytest.raises(TaskError, match=re.escape(message)):
        check_oracle(task(decoder), TAGGED, search=2)


def test_brute_force_gives_up_on_a_long_example():
    with pytest.raises(TaskError, match="too many structures"):
        check_oracle(task(all_or_nothing), "1 | a\n" * 30, most_runs=500, search=2)


@pytest.mark.parametrize("options", [{}, {"constraints": True, "relation_cost": 2}], ids=str)
def test_the_costs_of_entity_relation_are_exact(options):
    assert (
        check_oracle(entity_relation, "2 E_0| ann\n4 E_1| oslo\n5 R_0_1| lives\n", search=10, **options) == 1 + 4 + 16
    )
