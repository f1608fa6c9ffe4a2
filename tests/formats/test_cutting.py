import itertools
import random
import unicodedata

import pytest

from l2s_cli.formats import overlaps
from l2s_cli.formats.accents import composed_with_places
from l2s_cli.formats.cutting import Cutter, Rules, cut
from l2s_cli.formats.cutting_rules import fit_to_spans, rules_of_words
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Vector


def shown(text, rules=None):
    """The words with spaces between them, and a bar after each sentence but the last."""
    cutter, encoded = Cutter(Rules.restored(rules and rules.state())), Vector(Byte)
    append_text(encoded, text)
    cut(cutter, encoded, 0, len(encoded))
    words = cutter.words.array()[["start", "end", "closes"]].tolist()
    return " ".join(text[start:end] + (" |" if closes else "") for start, end, closes in words).removesuffix(" |")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He paid $3.50. "Why?" She left', 'He paid $ 3 . 50 . | " Why ? " | She left'),
        ("J. Smith, e.g. this one", "J . Smith , e . g . this one"),
        ("a line\nwraps\r\nNew line", "a line wraps | New line"),
        ("我在北京。“好！”他说ABC", "我 在 北 京 。 | “ 好 ！ ” | 他 说 ABC"),
        ("हिन्दी भाषा। दूसरा", "हिन्दी भाषा । | दूसरा"),
        ("می\u200cروم\u00a0به ❤️!", "می\u200cروم به ❤️ !"),
        ("👩🏽\u200d🚒👍", "👩🏽\u200d🚒 👍"),
        (" \t", ""),
    ],
)
def test_the_default_words_and_sentences(text, expected):
    assert shown(text) == expected


def test_every_character_but_the_blanks_is_in_one_word():
    draw = random.Random(0)
    for _ in range(200):
        text = "".join(draw.choices("aB1 .\n,北é\u0301😀ก'", k=12))
        assert "".join(shown(text).replace("|", "").split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("training", "text", "expected"),
    [
        (["12 Oak St., Reno, NV", "3 W. Elm Ave., Troy, NY"], "9 N. Pine Rd., Waco, TX", "9 N. Pine Rd., Waco, TX"),
        (
            ["Mr. Li 's well-known firm paid 1,500 .", "Yes , it is .", "It was so ."],
            "Mr. Wu's so-called friend,Al, has 2,700. Fine.",
            "Mr. Wu 's so-called friend , Al , has 2,700 . | Fine .",
        ),
        (["他 在 2 0 1 4 年 去 N Y 。"], "1999年在LA。好", "1 9 9 9 年 在 L A 。 | 好"),
        (["我们 喜欢 北京 。"], "北京喜欢我们吗", "北京 喜欢 我们 吗"),
    ],
)
def test_text_is_cut_as_the_training_words_were(training, text, expected):
    assert shown(text, rules_of_words(map(str.split, training))) == expected


def test_words_are_cut_at_the_edges_of_spans():
    rules = Rules()
    plain = [("One. Two. Three. Four. Five. Six. Seven. Eight", [])]
    fit_to_spans(rules, [("a New Yorker", [(2, 10)]), ("in St. Louis", [(3, 12)]), *plain], is_new=True)
    assert shown("Yorker from St. Paul. Porker 5mg", rules) == "York er from St . Paul . | Porker 5mg"
    fit_to_spans(rules, [(f"{dose}mg", [(0, 1)]) for dose in range(3)], is_new=True)
    assert shown("75ml", rules) == "75 ml"


def test_composing_keeps_the_place_of_each_character():
    for text in ("Zoë à São Tomé", "서울 에서", "Việt ệ", "Å"):
        written = unicodedata.normalize("NFD", text)
        found, places = composed_with_places(written)
        assert found == text
        assert [unicodedata.normalize("NFC", written[a:b]) for a, b in itertools.pairwise(places)] == list(text)


def test_overlapping_spans_come_back_from_their_segments():
    draw = random.Random(0)
    for _ in range(300):
        spans = {(*sorted(draw.sample(range(8), 2)), label) for label in "ABC"[: draw.randint(1, 3)]}
        spans.add((0, 9, "A"))
        found = overlaps.spans_of([(*one, 1.0) for one in overlaps.segments(spans)], [False] * 9)
        assert {span[:3] for span in found} == spans
