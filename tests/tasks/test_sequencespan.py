import itertools
import random
import re

import pytest
from seqeval.metrics.sequence_labeling import get_entities

from l2s_cli import Estimator
from l2s_cli.errors import DataError
from l2s_cli.sdk import tag_set
from l2s_cli.tasks.sequencespan import costs
from tests.support import DATA, predict, train

TRAIN, TEST = ((DATA / f"names.{part}.conll").read_text() for part in ("train", "test"))
TRAIN += "gave O\nDarwin B-PER\nMarie B-PER\nCurie I-PER\n\n" * 3
TEST += "gave O\nDarwin B-PER\nMarie B-PER\nCurie I-PER\n\n"


def respelled(text, letters, form="{0}-{1}"):
    """IOB2 text in the scheme that has these letters for a first, inner, last and only token."""
    out = ""
    for sentence in text.strip().split("\n\n"):
        words, old = zip(*((row.split()[0], row.split()[-1]) for row in sentence.split("\n")))
        tags = ["O"] * len(words)
        for kind, first, last in get_entities(list(old)):
            spelled = letters[3] if first == last else letters[0] + letters[1] * (last - first - 1) + letters[2]
            if letters == "IIII, B" and first and old[first - 1].endswith(kind):
                spelled = "B" + spelled[1:]
            if letters == "IIII, E" and old[last + 1 : last + 2] == (f"B-{kind}",):
                spelled = spelled[:-1] + "E"
            tags[first : last + 1] = [form.format(letter, kind) for letter in spelled]
        out += "".join(f"{word} {tag}\n" for word, tag in zip(words, tags)) + "\n"
    return out


def finder(text, **options):
    return train(text, **{"search_task": "sequencespan", "format": "conll", "passes": 5} | options)


WORDS = re.sub(r" \S+\n", "\n", TEST)
SCHEMES = ["IIII, B", "IIII, E", "BIIB", "IIEE", "BILU", "BIES", "BMES", "BMEW", "BIEB", "BMEB"]


@pytest.mark.parametrize("options", [{}, {"search_beam": 3}, {"structured": "crf"}])
def test_every_scheme_finds_the_same_spans_and_answers_in_kind(options):
    found = predict(finder(TRAIN, **options), WORDS)
    assert "Darwin B-PER\nMarie B-PER\nCurie I-PER" in found
    for letters in SCHEMES:
        assert predict(finder(respelled(TRAIN, letters), **options), WORDS) == respelled(found, letters)


@pytest.mark.parametrize("form", ["{0}_{1}", "{1}-{0}", "{1}_{0}"])
def test_the_letter_may_come_last_or_with_an_underscore(form):
    found = predict(finder(TRAIN), WORDS)
    assert predict(finder(respelled(TRAIN, "BIES", form)), WORDS) == respelled(found, "BIES", form)


@pytest.mark.parametrize("letters", ["BIIB", "IIII, B", "IIII, E", "BMES"])
@pytest.mark.parametrize("options", [{}, {"structured": "crf"}])
def test_scores_are_named_by_the_labels_that_are_predicted(letters, options, tmp_path):
    text = respelled(TRAIN, letters)
    (tmp_path / "names.conll").write_text(text)
    tagger = Estimator(search_task="sequencespan", passes=8, holdout_off=True, **options).fit(tmp_path / "names.conll")
    words = [["gave", "Darwin", "Marie", "Curie"]]
    (tags,), (marginals,) = tagger.predict(words), tagger.predict_marginals(words)
    assert tags == text.split()[-7::2]
    assert [max(one, key=one.get) for one in marginals] == tags
    assert all(set(one) <= set(tagger.classes_) and sum(one.values()) == pytest.approx(1, 1e-4) for one in marginals)
    raw = predict(finder(text, passes=8, **options), "\n".join(words[0]), raw=True)
    scores = [[one.split(":") for one in line.split()] for line in raw.strip().splitlines()]
    assert [max(one, key=lambda pair: float(pair[1]))[0] for one in scores] == tags
    assert all(len(dict(one)) == len(one) for one in scores)


def test_a_bad_gold_tag_is_not_scored_as_outside(tmp_path):
    (tmp_path / "train.conll").write_text(TRAIN)
    (tmp_path / "test.conll").write_text("Ada B-NEW\nsang O\n\nBob PER\n")
    tagger = Estimator(search_task="sequencespan").fit(tmp_path / "train.conll")
    with pytest.raises(DataError, match=r"test\.conll:4: the label 'PER' is not a span tag"):
        tagger.score(tmp_path / "test.conll")


def test_types_with_no_letters_are_runs():
    found = predict(finder(respelled(TRAIN, "IIII")), WORDS)
    assert predict(finder(respelled(TRAIN, "IIII", "{1}")), WORDS) == found.replace(" I-", " ")


def test_a_type_may_hold_a_space():
    text = "read\tO\nBleak\tB-work of art\nHouse\tI-work of art\n\n" * 3
    assert predict(finder(text), re.sub("\t.*", "", text)) == text


@pytest.mark.parametrize(("tag", "stray"), [("B-LOC", "S-LOC"), ("B-PER", "U-PER"), ("I-PER", "E-PER")])
def test_a_stray_tag_of_another_scheme_changes_nothing(tag, stray):
    assert predict(finder(TRAIN.replace(tag, stray, 1)), WORDS) == predict(finder(TRAIN), WORDS)


@pytest.mark.parametrize(("bad", "remedy"), [("-", "_ where"), ("PER", "mend it"), ("b-PER", "mend it"), ("0", "mend")])
def test_a_bad_tag_is_named_at_its_row(bad, remedy):
    with pytest.raises(DataError, match=f"text:5: the label '{bad}' is not a span tag.*{remedy}") as raised:
        finder(f"Ada B-PER\nsang O\n\nto O\nBob {bad}\n\n{TRAIN}")
    assert "search_task" not in str(raised.value)


@pytest.mark.parametrize(
    "options",
    [{}, {"search_span_bio": True}, {"search_span_loss": "f1"}, {"search_beam": 3}, {"search_rollout": "ref"}],
)
def test_numbered_spans_are_learned_and_never_illegal(options):
    text = "2 | a\n3 | b\n1 | c\n4 | d\n5 | e\n5 | f\n4 | d\n\n"
    model = train(text * 8, search=5, search_task="sequencespan", passes=3, **options)
    assert predict(model, text) == "2 3 1 4 5 5 4 \n"
    draw = random.Random(0)
    noise = "".join("".join(f"| {draw.choice('abcdef')}\n" for _ in range(size)) + "\n" for size in range(1, 30))
    for line in predict(model, noise).splitlines():
        for before, after in itertools.pairwise([1, *map(int, line.split())]):
            assert after not in (3, 5) or before in (after - 1, after)


def test_chunks_are_predicted_jointly_with_tags():
    model = finder("the DT B-NP\ndog NN I-NP\nran VBD B-VP\n. . O\n\n" * 3, label_column="2,3")
    assert predict(model, "the\ndog\nran\n.\n") == "the DT B-NP\ndog NN I-NP\nran VBD B-VP\n. . O\n\n"
    assert predict(model, "dog\n").split()[-1] != "I-NP"


def test_labels_that_are_no_span_tags_are_refused():
    with pytest.raises(DataError, match=r"text:1: .*'NOUN' is not a span tag.*--search_task sequence"):
        finder("dog NOUN\n")


def legal(length, marks_ends):
    """Every sequence of moves over two types, with its BIO tags."""
    for tags in itertools.product(["O", "B-1", "I-1", "B-2", "I-2"], repeat=length):
        pairs = list(itertools.pairwise(["O", *tags, "O"]))
        if all(after[0] != "I" or before[1:] == after[1:] for before, after in pairs):
            moves = []
            for tag, after in pairs[1:]:
                ending = tag_set.GOES_ON if after[0] == "I" else tag_set.ENDS
                code = tag_set.code_of(0, int(tag[2:] or 0), tag[0] == "I")
                moves.append((code, ending if marks_ends or tag == "O" else tag_set.UNSAID))
            yield tuple(moves), list(tags)


@pytest.mark.parametrize("marks_ends", [True, False])
def test_costs_are_those_of_the_best_completion(marks_ends):
    paths = [(moves, set(get_entities(tags))) for moves, tags in legal(4, marks_ends)]
    for gold_moves, gold_spans in paths[::3]:
        gold, best = [*(code for code, _ in gold_moves), tag_set.UNLABELLED, tag_set.UNLABELLED], {}
        for moves, spans in paths:
            losses = (
                sum(code != right for (code, _), right in zip(moves, gold)),
                len(spans ^ gold_spans) / max(len(spans) + len(gold_spans), 1),
            )
            for stop in range(1, 5):
                best[moves[:stop]] = tuple(map(min, losses, best.get(moves[:stop], losses)))
        for (*earlier, (code, ending)), expected in best.items():
            matching, missed, wrong, hamming = False, 0, 0, 0
            for (before, _), right in zip(earlier, gold):
                matching, more_missed, more_wrong = tag_set.span_errors(matching, before, right)
                missed, wrong, hamming = missed + more_missed, wrong + more_wrong, hamming + (before != right)
            move, ahead = tag_set.TagAction(code=code, ending=ending), gold[len(earlier) : len(earlier) + 3]
            more_missed, more_wrong = costs.span_errors_ahead(matching, move, *ahead[:2])
            by_spans = tag_set.span_loss(len(gold_spans), missed + more_missed, wrong + more_wrong)
            assert (hamming + costs.hamming_cost(move, *ahead), by_spans) == pytest.approx(expected)
