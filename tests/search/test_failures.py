"""Each kind of bug in a task gives a message at the user's line."""

import itertools
import signal
import subprocess
import sys

import pytest

from l2s_cli import task
from l2s_cli.errors import DataError, TaskError
from l2s_cli.runtime import jobs
from l2s_cli.runtime.model import Model
from tests.search.toys import K, accuracy, chains, words
from tests.support import Each, predict, source, train


@task(labels=K, options={"bug": 0})
def buggy(search, sentence, options):
    bug, marks = options.bug, search.array(2)
    for token in sentence:
        if bug == 1:
            marks[token.index] = 1
        if bug == 2:
            search.predict(sentence[token.index + 1], reference=1)
        if bug == 3:
            search.predict(token, reference=3, allowed=(1, 2))
        if bug == 4:
            search.predict(token, allowed=(1, 99))
        if bug == 5:
            search.predict(token, learner=1)
        if bug == 6:
            search.predict(token, costs=(1, 2))
        if bug == 7:
            search.predict(token, condition=search.time)
        if bug == 8:
            search.loss(1 // token.index)
        if bug == 9:
            search.real_feature(float("nan"), "x")
        if bug == 10 and token.label == 2:
            token.reject("twos are not allowed")
        tag = search.predict(
            token, reference=4 if bug == 11 and search.action_at(search.time - 1) == 3 else token.label
        )
        search.loss(float("inf") if bug == 12 else tag != token.label)
        search.output(tag)


@pytest.mark.parametrize(
    ("bug", "line", "cause"),
    [
        (1, "marks[token.index] = 1", "IndexError"),
        (2, "sentence[token.index + 1]", "token index is out of range"),
        (3, "reference=3, allowed", "the reference is not one of the allowed actions"),
        (4, "allowed=(1, 99)", "an allowed action is not between"),
        (5, "learner=1", "no learner of this number"),
        (6, "costs=(1, 2)", "one number for each"),
        (7, "condition=search.time", "not been made yet"),
        (8, "1 // token.index", "ZeroDivisionError"),
        (9, "real_feature", "not a finite number"),
        (11, "search.predict(", "the reference is not one of the allowed actions"),
    ],
)
def test_an_exception_shows_the_users_line_and_none_of_ours(bug, line, cause):
    with pytest.raises(TaskError) as raised:
        train("1 | a\n2 | b\n1 | c\n", search_task=buggy, bug=bug, search_rollout="ref")
    first, *_, last = str(raised.value).splitlines()
    assert first == "text:1: the task buggy failed:"
    assert cause in last
    assert line in str(raised.value)
    assert str(raised.value).count("File ") == str(raised.value).count(f'File "{__file__}"') == 1


def lossless(search, sentence):
    search.predict(sentence[0], reference=1)


TICKS = {"count": itertools.count()}


def restless(search, sentence):
    search.loss(search.predict(sentence[0], reference=1) + next(TICKS["count"]))


def forgetful(search, sentence):
    errors = 0
    for index in search.steps(len(sentence)):
        errors += search.predict(sentence[index], reference=2) != 2
    search.loss(errors)


def one_armed(search):
    pass


@pytest.mark.parametrize(
    ("decoder", "cause"),
    [
        (lossless, "declares no loss and no costs"),
        (restless, "decisions changed on replay"),
        (forgetful, "keep all that its steps loop carries over in search.array"),
        (one_armed, r"must take \(search, sentence\)"),
    ],
)
def test_a_broken_rule_is_named_at_the_decoder(decoder, cause):
    with pytest.raises(TaskError, match=f"test_failures.py:{decoder.__code__.co_firstlineno}: .*{cause}"):
        train(chains(3), search=K, search_task=task(decoder))


def test_an_endless_loss_is_refused():
    with pytest.raises(TaskError, match="loss is not a finite number"):
        train(chains(3), search_task=buggy, bug=12)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TaskError, match="haming"):
        train(chains(3), search=K, search_task=task(haming=True)(lossless))


def test_a_rejected_example_stops_the_run_or_is_skipped():
    text = "1 | a\n\n1 | a\n2 | b\n\n3 | c\n"
    with pytest.raises(DataError, match="text:4: twos are not allowed"):
        train(text, search_task=buggy, bug=10)
    model, outputs = Model({"search_task": buggy, "bug": 10, "skip_bad_lines": True}), []
    job = jobs.train(model, [source(text)], [Each(lambda batch: outputs.extend(batch.outputs.array()))], warn=print)
    assert (job.skipped, len(outputs), model.learner.trainer.decisions_learned) == (1, 2, 2)


@task(hamming=True, labels=K)
def overflowing(search, sentence):
    if (len(sentence) + 1) * 2**61 < 0:
        raise OverflowError
    for token in sentence:
        search.output(search.predict(token, reference=token.label))


def test_only_the_examples_that_fail_when_compiled_are_interpreted(capsys):
    model = train("1 | w1_0\n\n" + "1 | w1_0\n" * 3 + "\n" + words(60) + "1 | w1_0\n\n", search_task=overflowing)
    assert capsys.readouterr().err.count("text:3: overflowing fails when compiled") == 1
    assert model.learner.engine.decoder == model.learner.engine.usual_decoder
    assert accuracy(words(20, 1), predict(model, words(20, 1))) == 1


def test_an_interrupt_does_not_wait_for_a_long_example(tmp_path):
    arguments = ["-m", "l2s_cli", "--search", "3", "--search_task", "sequence", "--search_rollout", "learn", "-p", "-"]
    with subprocess.Popen([sys.executable, *arguments], stdin=-1, stdout=-1, stderr=-1) as process:
        process.stdin.write(b"1 | a\n\n")
        process.stdin.flush()
        process.stdout.readline()
        process.stdin.write(b"1 | a\n2 | b\n" * 50_000 + b"\n")  # Minutes of roll-outs.
        process.stdin.flush()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(20) == 128 + signal.SIGINT
        finally:
            process.kill()


@task(hamming=True, labels=2)
def returning(search, sentence):
    return search.predict(sentence[0], reference=sentence[0].label)


def output_second(search, action):
    if action == 2:
        search.output(action)


@task(hamming=True, labels=2)
def selecting(search, sentence):
    output_second(search, search.predict(sentence[0], reference=sentence[0].label))


def test_an_answer_that_is_never_output_is_refused_but_an_empty_one_is_not():
    with pytest.raises(TaskError, match=r"call search\.output"):
        predict(train("1 | a\n", search_task=returning), "| a\n")
    assert predict(train("1 | a\n", search_task=selecting), "| a\n") == "\n"


@pytest.mark.parametrize("token", ["a1", ("a",), ("a", "1", "suffix"), ("a", "1", {"suffix": "ed"})])
def test_a_readers_token_of_the_wrong_shape_is_refused(token):
    with pytest.raises(DataError, match="text:1: the task's reader must give"):
        train("a\n", search_task=task(hamming=True, labels=2, reader=lambda line: [token])(selecting.decoder))


def test_a_fraction_is_not_output_as_a_whole_number():
    @task(labels=K, exact_costs=True)
    def halves(search, sentence):
        search.predict(sentence[0], reference=sentence[0].label)
        search.output(len(sentence) / 2)

    model = train("1 | a\n1 | b\n", search_task=halves)
    assert predict(model, "| a\n" * 4) == "2 \n"
    with pytest.raises(TaskError, match="an output must be a whole number"):
        predict(model, "| a\n" * 3)
