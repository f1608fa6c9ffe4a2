import itertools

import pytest

from l2s_cli.errors import OptionError
from l2s_cli.formats import template_sets
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.registry import token_format
from l2s_cli.options import Settings
from tests.support import DATA, predict, source, train

WORDS = "The cat saw the Cat in New York and the bat in new York City".split()  # noqa: SIM905


def features(template, **options):
    """Those that one template gives each of WORDS."""
    settings = Settings({"format": "conll", "base_templates": "none", "template": template} | options)
    text = "".join(f"{word} {len(word)} X\n" for word in WORDS)
    (block,) = token_format(settings, Labels()).read(source(text))
    return block.index.array().reshape(len(WORDS), -1).tolist()


def word(at):
    return WORDS[at] if 0 <= at < len(WORDS) else "<" if at < 0 else ">"


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("word", word),
        ("lower@-1", lambda at: word(at - 1).lower()),
        ("suffix2@+2", lambda at: word(at + 2)[-2:].lower()),
        ("col2+prefix1@1", lambda at: (len(word(at)), word(at + 1)[0].lower())),
    ],
)
def test_two_words_share_a_feature_just_when_they_share_its_value(template, value):
    found = features(template)
    for one, other in itertools.combinations(range(len(WORDS)), 2):
        assert (found[one] == found[other]) == (value(one) == value(other))


def test_a_range_does_not_tell_its_offsets_apart():
    found = features("lower@-2..-1")
    assert found[1][1] == found[2][0] == found[4][1] != found[2][1]


def test_a_word_list_marks_the_longest_phrase(tmp_path):
    (tmp_path / "list").write_text("york\r\nNEW YORK\r\n\r\nnew york city\r\nthe bat cave\r\ncat\tanimal")
    found = [one[1] for one in features("word", word_list=f"places={tmp_path / 'list'}")]
    assert [list(dict.fromkeys(found)).index(one) for one in found] == [0, 1, 0, 0, 1, 0, 2, 3, 0, 0, 0, 0, 2, 4, 3]


def test_the_model_keeps_its_word_lists_and_templates(l2s, tmp_path):
    (tmp_path / "list").write_text("a\nb\nq\n")
    (tmp_path / "t.conll").write_text("a IN\n\nc OUT\n\nb IN\n\nd OUT\n\n")
    l2s("train t.conll --search_task sequence --base_templates none --word_list mine=list --passes 5 -f m")
    (tmp_path / "list").unlink()
    assert l2s("predict -i m", stdin="Q\n\nr\n").stdout == "Q IN\n\nr OUT\n\n"


def test_a_model_outlives_a_change_of_the_built_in_templates(monkeypatch):
    text = (DATA / "names.test.conll").read_text()
    model = train(text, search_task="sequence", format="conll")
    before = predict(model, text, raw=True)
    monkeypatch.setitem(template_sets.SETS, "words", ("shape", ""))
    assert predict(model, text, raw=True) == before


@pytest.mark.parametrize(
    "template",
    ["col3", "sufix2", "word@", "word@101", "word@2..1", "word@1..2+shape@1..2", "", "word@s0.left", "a(b,c)"],
)
def test_the_label_and_malformed_templates_are_refused(template):
    with pytest.raises(OptionError, match="template"):
        features(template)


@pytest.mark.parametrize("piece", [16, 1 << 20])
@pytest.mark.parametrize(("rest", "chosen"), [("a B-NP\nb I-NP\n\n", "chunks"), ("a B-PER\nb O\nc O\n\n", "names")])
@pytest.mark.parametrize("columns", [["col2"], []])
def test_spans_get_templates_by_how_much_they_cover(monkeypatch, piece, rest, chosen, columns):
    monkeypatch.setattr("l2s_cli.formats.source.PIECE", piece)
    format = token_format(Settings({"format": "conll", "base_templates": "spans"}), Labels())
    text = "x O\n\n" * 9 + "y B-NP\n\n" * 9 + rest * 30
    list(format.read(source(text.replace(" ", " noun ") if columns else text)))
    assert format.state()["templates"] == template_sets.built_in(chosen if columns else "names", columns)
