"""The templates of each kind of question. Their paths read the fields of `Choice` and `Word`.

w is the word in question, p1 to p3 the words before it, and n1 to n3 those after.
"""

from l2s_cli.sdk import Int32, Struct
from l2s_cli.sdk.paths import PathTemplates
from l2s_cli.tasks.morph_tagger.words import Word

_ANCHORS = ("p3", "p2", "p1", "w", "n1", "n2", "n3")
_DROPOUT = 0.45


class Choice(Struct):
    """What has been decided about a word."""

    upos: Int32
    tag: Int32  # 0 until all is decided.
    asked: Int32  # The hash of the attribute in question.


# For UPOS, which only the words before have yet.
UPOS = """
form@w suffix1@w suffix2@w suffix3@w suffix4@w prefix1@w prefix2@w prefix3@w shape@w+case@w
classes@w+often@w cased_classes@w+case@w usual@w+often@w case@p1+case@w+case@n1
form@p1 form@p2 form@n1 form@n2 suffix3@p1 suffix3@n1 suffix2@n1 classes@n1 classes@n2 usual@n1 usual@p1+upos@p1
upos@p1 upos@p2+upos@p1 upos@p1+form@w upos@p1+classes@w upos@p1+guess@n1 guess@n1+guess@n2 form@w+guess@n1
classes@w+guess@n1 form@p1+form@w form@w+form@n1 upos@p1+suffix2@w upos@p1+guess@w+guess@n1
"""

# More for a word that the dictionary knows little of.
RARE_UPOS = """
suffix5@w suffix6@w prefix4@w prefix5@w length@w stem@w ending@w stem@w+ending@w stem@w+suffix2@w tail@w tail_classes@w
suffix2@w+case@w suffix2@w+guess@n1 often@w+case@w
"""

# For a feature or XPOS, once every word has its UPOS and the words before have their whole tags.
DETAIL = """
upos@w form@w+upos@w suffix1@w suffix2@w suffix3@w suffix4@w suffix5@w suffix2@w+upos@w suffix3@w+upos@w shape@w
form@p1 form@p2 form@n1 tag@p1+upos@w tag@p2+upos@p1 tag@p3+upos@p2+upos@p1 upos@w+upos@n1+upos@n2
upos@p1+upos@w+upos@n1 suffix2@n1+upos@n1 suffix2@w+upos@p1 form@w+upos@n1
"""

RARE_DETAIL = "suffix6@w prefix2@w prefix4@w ending@w ending@w+upos@w"


def templates(text: str) -> PathTemplates:
    return PathTemplates(text, Choice, Word, _ANCHORS, dropout=_DROPOUT)


def templates_by_attribute(text: str) -> PathTemplates:
    """Attributes share a learner, so each feature names the one in question."""
    return templates(" ".join(f"asked@w+{template}" for template in text.split()))
