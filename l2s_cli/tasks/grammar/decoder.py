"""Left to right, choose each noun phrase's form, given the one that the writer chose.

The treebank's form is taken as right. When the answer will be scored, the writer's is that form with errors injected.
"""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.sdk import Search, Sentence, Struct, inline, kernel
from l2s_cli.tasks.grammar.features import CUES, describe
from l2s_cli.tasks.grammar.phrases import ABSENT, FORMS, read_words

_ARTICLE, _NUMBER, _BOTH = 1, 2, 3  # The parts of a form, as bits.
OUTPUTS = 5  # A phrase's: its start and head, then its form as given, as written, and as chosen.


class Corrector(Struct):
    joint: bool
    training_rate: float
    rate: float
    caution: float  # Taken from the score of each change, outside training.


@inline
def _differences(form: int, other: int) -> int:
    return _ARTICLE * (form // 2 != other // 2) + _NUMBER * (form % 2 != other % 2)


@kernel
def _with_errors(search: Search, at: int, form: int, free: int, rate: float) -> int:
    """Each free part goes wrong at the rate; an article becomes either of the others."""
    article, plural = form // 2, form % 2
    article_draw, number_draw = search.random("article", at), search.random("number", at)
    if free & _ARTICLE and article_draw < rate:
        article = (article + 1 + (article_draw < rate / 2)) % 3
    if free & _NUMBER and number_draw < rate:
        plural = 1 - plural
    return 2 * article + plural


@kernel
def _offer(
    search: Search,
    cues: NDArray[Any],
    kind: int,
    written: int,
    parts: int,
    free: int,
    caution: float,
    offsets: NDArray[Any],
) -> int:
    """Offer the forms that differ from the writer's in `parts` at most, and say how many there are."""
    offered = 0
    for form in range(FORMS):
        changes = _differences(form, written)
        if changes & ~(parts & free) == 0:
            search.candidate(form + 1)
            offsets[offered] = -caution * (changes - changes // 2)
            offered += 1
            search.feature("changes", parts, changes)
            search.feature("written", parts, free, kind, written, form)
            for cue in cues:
                if parts & free & _ARTICLE:
                    search.feature(cue, _ARTICLE, form // 2)
                if parts & free & _NUMBER:
                    search.feature(cue, _NUMBER, form % 2)
                if parts == _BOTH:
                    search.feature(cue, parts, form)
    return offered


@inline
def _with_parts(form: int, parts: int, other: int) -> int:
    return 2 * ((other if parts & _ARTICLE else form) // 2) + (other if parts & _NUMBER else form) % 2


def correct(search: Search, sentence: Sentence, corrector: Corrector) -> None:
    words = read_words(search, sentence)
    cues, offsets = search.scratch(CUES), search.scratch(FORMS, 0.0)
    decided = search.array(len(sentence), ABSENT)
    rate = corrector.training_rate if search.learning else corrector.rate if search.scored else 0.0
    caution = 0.0 if search.learning else corrector.caution
    decisions = range(_BOTH, _BOTH + 1) if corrector.joint else range(_ARTICLE, _NUMBER + 1)
    for at in search.steps(len(sentence)):
        word = words[at]
        free = _ARTICLE * word.article_varies + _NUMBER * word.number_varies
        if not (word.is_head and free):
            continue
        chosen = written = _with_errors(search, at, word.form, free, rate)
        describe(words, at, decided, cues)
        for parts in decisions:
            if parts & free:
                offered = _offer(search, cues, word.tag, written, parts, free, caution, offsets)
                reference = _with_parts(written, parts, word.form) + 1
                form = search.predict(reference=reference, offsets=offsets[:offered], condition=()) - 1
                chosen = _with_parts(chosen, parts, form)
        decided[at] = chosen
        search.loss(chosen != word.form)
        for value in (word.start, at, word.form, written, chosen):
            search.output(value)
