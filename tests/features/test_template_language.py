import pytest

from l2s_cli.errors import TaskError
from l2s_cli.features.template_language import Part, Place, parse_template
from l2s_cli.tasks.dep_parser.features import templates


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("shape", [Part("shape", (Place(),))]),
        ("lower@last+1..3+col2@+2", [Part("lower", (Place(("last",), 1, 3),)), Part("col2", (Place((), 2, 2),))]),
        ("form@s0.left-1", [Part("form", (Place(("s0", "left"), -1, -1),))]),
        ("distance(s0,b0.reach)", [Part("distance", (Place(("s0",)), Place(("b0", "reach"))))]),
    ],
)
def test_taggers_and_parsers_share_one_notation(text, parts):
    assert parse_template(text) == parts


def test_an_offset_in_a_state_follows_the_words_links():
    short, long = templates("upos@s0+2+form@b0-1"), templates("upos@s0.next.next+form@b0.previous")
    for name, vector in short.vectors().items():
        assert vector.array().tolist() == long.vectors()[name].array().tolist()


@pytest.mark.parametrize("text", ["form", "form@s0+1..2", "colour@s0", "form@nowhere"])
def test_a_place_that_the_state_lacks_is_refused(text):
    with pytest.raises(TaskError):
        templates(text)
