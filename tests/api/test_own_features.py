"""Words that come with features of the user's own, beside those of the templates."""

import pytest

from l2s_cli import DataError, Estimator, OptionError

# Only the dictionary tells the two senses of "bank" apart, and only the templates know the other words.
X = [[("the", {}), ("bank", {"wet": True})], [("the", {}), ("bank", {"cash": 2.0})], [("shut", {})]] * 10
Y = [["det", "shore"], ["det", "firm"], ["verb"]] * 10


@pytest.mark.parametrize("options", [{}, {"search_beam": 1}])
def test_both_kinds_of_feature_are_learned_and_saved(options, tmp_path):
    Estimator(**options).fit(X, Y).save(tmp_path / "model")
    tagger = Estimator.load(tmp_path / "model")
    assert tagger.predict(X) == Y
    assert tagger.predict_single([("the", {}), ("bank", {"cash": 2.0})]) == ["det", "firm"]


def test_inspect_names_both_kinds():
    tagger = Estimator(base_templates="none", template="word").fit(X, Y)
    strongest = tagger.inspect(X, top=1)["strongest"]
    assert (list(strongest["shore"]), list(strongest["verb"])) == (["wet"], ["word=shut"])
    assert "strongest" not in tagger.inspect()


def test_they_may_follow_columns():
    rows = [[(word, "tag", own) for word, own in sentence] for sentence in X]
    assert Estimator().fit(rows, Y).predict(rows) == Y


def test_they_cannot_be_left_out_or_brought_in_later(tmp_path):
    tagger = Estimator().fit(X, Y)
    with pytest.raises(DataError, match="a word and a dictionary"):
        tagger.predict([["the", "bank"]])
    (tmp_path / "a.conll").write_text("the\nbank\n")
    with pytest.raises(OptionError, match="a word and a dictionary"):
        tagger.predict(tmp_path / "a.conll")
    with pytest.raises(DataError, match="reads words"):
        Estimator().fit([["the", "bank"]], Y[:1]).predict(X)
