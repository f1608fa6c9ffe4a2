import math

import numpy as np
import pytest

from l2s_cli import task
from l2s_cli.errors import DataError
from tests.search.toys import K, accuracy, chains, tagger, weights, words
from tests.support import predict, train

ROLLING = [{}, {"search_algorithm": "searn", "passes": 3}, {"search_beam": 3}]


def raw(model, text):
    return [float(pair.partition(":")[2]) for pair in predict(model, text, raw=True).split()]


@task(labels=K, actions=[1], options={"shares": True})
def ranker(search, sentence, options):
    for token in sentence:
        if options.shares:
            search.feature("first", token.index == 0)
        for label in range(1, K + 1):
            search.candidate(label)
            if not options.shares:
                search.feature("first", token.index == 0)
            search.feature(label, token.text)
        tag = search.predict(reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)


@pytest.mark.parametrize("reduction", ["hinge", "csoaa", "wap"])
def test_shared_features_are_features_of_every_candidate(reduction):
    options = {"search_task": ranker, "search_reduction": reduction, "search_rollout": "none"}
    one, other = (train(words(80), shares=shares, **options) for shares in (True, False))
    assert raw(one, words(9, 1)) == pytest.approx(raw(other, words(9, 1)), abs=1e-4)
    assert accuracy(words(30, 1), predict(one, words(30, 1))) > 0.95


def next_label(tag):
    return tag % K + 1


@task(labels=K, actions=[2, K])
def everything(search, sentence):
    """Two learners, and one of everything that `predict` takes."""
    seen = search.table(len(sentence), 2, 0.0)
    for index in search.steps(len(sentence)):
        token = sentence[index]
        search.feature("suffix", token.text[-1])
        search.real_feature(index / 4, "place")
        odd = search.predict(token, costs=(token.label % 2, 0.75 - token.label % 2 / 2), condition=())
        seen[index, 0] = search.score(odd)
        search.real_feature(seen[index, 0], "sure")
        earlier = [search.time - 1, search.time - 2]
        allowed = [2, 1] if odd == 1 else [1, 3, 2]
        references = (token.label if token.label in allowed else 1, -1)
        tag = search.predict(token, reference=references, allowed=allowed, condition=earlier, learner=1)
        search.loss((tag != token.label) + 0.125 * (next_label(tag) == token.label) + seen[index, 0] ** 2 / 64)
        search.output(tag)


UNCOMPILABLE = {"on": True, "because": "it mixes types"}


@task(labels=K, actions=[2, K])
def interpreted(search, sentence):
    if UNCOMPILABLE["on"]:
        everything.decoder(search, sentence)


@pytest.mark.parametrize("options", ROLLING)
def test_the_interpreter_gives_what_compiled_code_does(options, capsys):
    compiled = train(words(8), search_task=everything, **options)
    assert "interpreter" not in capsys.readouterr().err
    slow = train(words(8), search_task=interpreted, **options)
    [reason] = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
    assert "interpreted runs in the interpreter" in reason
    assert "test_interface.py:" in reason
    assert "UNCOMPILABLE" in reason
    assert weights(compiled) == weights(slow)
    assert predict(compiled, words(5, 1), raw=True) == predict(slow, words(5, 1), raw=True)


def test_the_memo_tells_learners_and_tokens_apart():
    def twice(search, sentence):
        for token in sentence:
            for learner in range(2):
                wanted = next_label(token.label) if learner else token.label
                search.loss(search.predict(token, reference=wanted, learner=learner, condition=()) != wanted)
            search.loss(search.action_at(search.time - 1) == search.action_at(search.time - 6))

    options = {"search_task": task(labels=K, actions=[K, K])(twice), "search_rollout": "learn"}
    assert weights(train(words(40), **options)) == weights(train(words(40), search_no_caching=True, **options))


def test_a_refusal_to_compile_is_remembered(monkeypatch):
    train(words(1), search_task=interpreted)
    monkeypatch.setattr("l2s_cli.native.on_demand._compile", None)
    assert not train(words(1), search_task=interpreted).learner.decoder.is_compiled


@task(labels=K)
def scorer(search, sentence):
    for token in sentence:
        tag = search.predict(token, reference=token.label, allowed=(1, 2, 3))
        if not search.score(tag) > search.score(4) == -math.inf:
            raise ValueError
        search.loss(tag != token.label)
        search.output(int(search.score(2) * 1e6))


@pytest.mark.parametrize("options", ROLLING)
def test_scores_read_on_replay_are_those_of_the_decision(options):
    model, text = train(chains(20), search_task=scorer, **options), chains(9, 1)
    assert np.array(predict(model, text).split(), float) / 1e6 == pytest.approx(raw(model, text)[1::K], abs=1e-5)


@task(labels=K, search_history_length=0)
def either(search, sentence):
    for token in sentence:
        search.output(search.predict(token, reference=(token.label, 3)))
        search.loss(0)


def test_the_update_goes_to_the_best_scoring_reference():
    model = train("3 | a b\n\n" * 5 + "1 | a\n\n" * 20, search_task=either, search_rollout="none")
    assert predict(model, "| a\n") == "3 \n"


@task(labels=K)
def pooled(search, sentence):
    search.output(search.predict(costs=(0, 0, 0), offsets=(1.0, 0.75, 0.5), groups=(7, 8, 8)))


def test_choices_of_a_group_pool_their_probability():
    model = train("1 | a\n", search_task=pooled)
    assert raw(model, "| a\n") == pytest.approx([1, math.log(math.exp(0.75) + math.exp(0.5)), 0.5], abs=1e-5)
    assert predict(model, "| a\n") == "2 \n"


def test_a_loss_in_python_is_as_good_as_one_declared():
    def silent(search, sentence):
        for index in search.steps(len(sentence)):
            search.output(search.predict(sentence[index], reference=sentence[index].label))

    def loss(sentence, outputs):
        return sum(tag != token.label for tag, token in zip(outputs, sentence, strict=True))

    judged = train(chains(10), search_task=task(loss=loss, **tagger.defaults)(silent))
    assert weights(judged) == weights(train(chains(10), search_task=tagger))


@task(labels=K)
def zero_valued(search, sentence):
    for token in sentence:
        search.real_feature(0.0, "nothing")
        search.output(search.predict(token, costs=(token.label != 1, token.label != 2, token.label != 3)))


def test_a_feature_of_no_value_does_no_harm():
    model = train(words(60), search_task=zero_valued, search_reduction="csoaa", search_condition_feature_value=0)
    assert accuracy(words(20, 1), predict(model, words(20, 1))) == 1


def test_labelled_tokens_train_beside_unlabelled_ones():
    model = train("1 | a\n| b\n2 | c\n\n" * 10, search_task=tagger)
    assert model.learner.trainer.decisions_learned == 20
    assert predict(model, "| a\n| b\n| c\n").split()[::2] == ["1", "2"]


def spaced(line):
    return [
        (word, label or None, [f"ends {word[-1]}"]) for word, _, label in (one.partition("/") for one in line.split())
    ]


def slashed(sentence, outputs):
    return " ".join(f"{token.text}/{sentence.name(tag)}" for token, tag in zip(sentence, outputs))


declared = task(hamming=True, reader=spaced, writer=slashed)(tagger.decoder)


def test_a_reader_and_a_writer_keep_any_text_as_it_is():
    model = train("añ|:1/N runs/V\r\n\n#/P\n" * 9, search_task=declared)
    assert predict(model, "añ|:1 flies #\n") == "añ|:1/N flies/V #/P\n"


@pytest.mark.parametrize(
    ("text", "cause"), [("a/N\nb/X\n", "'X' is not one of the classes"), (b"a/N\n\xe9/N\n", "--encoding")]
)
def test_what_a_reader_cannot_read_is_an_error_at_its_line(text, cause):
    with pytest.raises(DataError, match=f"text:2: .*{cause}"):
        train(text, search_task=declared, named_labels="N,V")
