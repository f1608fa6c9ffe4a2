"""From the decoder's outputs to corrected text, and to a score."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from l2s_cli.sdk import ExampleMetric, Labels, Sentence
from l2s_cli.sdk.metrics import percent
from l2s_cli.tasks.grammar.decoder import OUTPUTS
from l2s_cli.tasks.grammar.english import indefinite_article, other_number
from l2s_cli.tasks.grammar.phrases import ARTICLES, INDEFINITE


class Phrase(NamedTuple):
    start: int  # The first word after its article.
    head: int
    given: int
    written: int
    chosen: int


def phrases_of(outputs: list[int]) -> list[Phrase]:
    return [Phrase(*outputs[at : at + OUTPUTS]) for at in range(0, len(outputs), OUTPUTS)]


def corrected(words: list[str], tags: list[str], phrases: Iterable[Phrase]) -> list[str]:
    """The words with each phrase in its chosen form. A sentence keeps its opening capital."""
    words, articles = list(words), [""] * len(words)
    for start, head, given, _, chosen in phrases:
        if given % 2 != chosen % 2:
            words[head] = other_number(words[head])
        if given // 2 == chosen // 2:
            continue
        first = start - (given // 2 > 0)
        opens = words[first][:1].isupper() and not any(word[:1].isalnum() for word in words[:first])
        article = indefinite_article(words[start]) if chosen // 2 == INDEFINITE else ARTICLES[chosen // 2]
        articles[start] = article.capitalize() if opens else article
        if first < start:
            words[first] = ""
        if opens and not article:
            words[start] = words[start][:1].upper() + words[start][1:]
        elif opens and first == start and words[start].istitle() and "PROPN" not in (tags[start], tags[head]):
            words[start] = words[start].lower()
    return [word for pair in zip(articles, words) for word in pair if word]


def edit_scores(right: float, made: float, needed: float) -> dict[str, float]:
    """F0.5 weighs precision above recall, since a wrong correction does more harm than a missed one."""
    f_half = percent(1.25 * right, made + 0.25 * needed)
    return {"precision": percent(right, made), "recall": percent(right, needed), "f0.5": f_half}


class Edits(ExampleMetric):
    """An edit changes an article or a number, and is right if it undoes an injected error."""

    headline = "f0.5"

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.counts = {"article": Counter[str](), "number": Counter[str]()}
        self.clashes = 0

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        for phrase in phrases_of(outputs):
            forms = (phrase.given, phrase.written, phrase.chosen)
            if len(set(forms)) == 1:
                continue
            for counts, (given, written, chosen) in zip(
                self.counts.values(), zip(*(divmod(form, 2) for form in forms))
            ):
                counts.update(right=written != chosen == given, made=chosen != written, needed=given != written)
            self.clashes += phrase.chosen == 2 * INDEFINITE + 1 and phrase.chosen not in (phrase.given, phrase.written)

    def results(self) -> dict[str, Any]:
        def scores(counts: Counter[str]) -> dict[str, float]:
            return edit_scores(counts["right"], counts["made"], counts["needed"])

        parts = {name: scores(counts) | {"errors": int(counts["needed"])} for name, counts in self.counts.items()}
        return scores(self.counts["article"] + self.counts["number"]) | {"clashes": self.clashes, "parts": parts}
