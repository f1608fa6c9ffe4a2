"""The official UD scores of an analysis of raw text, whose words and sentences may differ from the gold ones.

Tokens and sentences are compared by their places in the text without its spaces. Words are aligned by their tokens'
places and, where either side has a multiword token, by the longest common subsequence of their forms. Each score is
the F1 of the aligned words that agree. Zeman and others (2018) define them, for the CoNLL 2018 shared task.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from l2s_cli.features.batch import Batch
from l2s_cli.formats.conllu import DEPREL, FORM, HEAD, NAMES
from l2s_cli.formats.conllu_tokens import treebank_sentences
from l2s_cli.formats.source import Source
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.percentages import percent
from l2s_cli.metrics.treebank import agree
from l2s_cli.native import Byte, Vector

Write = Callable[[Batch, Vector[Byte]], None]
_ROOT, _NO_HEAD = -1, -2
_COLUMN_SCORES = {
    "upos": ["upos"],
    "xpos": ["xpos"],
    "feats": ["feats"],
    "all tags": ["upos", "xpos", "feats"],
    "lemmas": ["lemma"],
}


class _Word(NamedTuple):
    start: int  # Of its token.
    stop: int
    is_part: bool  # Its token has other words too.
    head: int  # A place among all the words, _ROOT or _NO_HEAD.
    columns: list[str]


class _Analysis:
    def __init__(self, conllu: bytes) -> None:
        self.tokens, self.sentences, self.words = set[tuple[int, int]](), set[tuple[int, int]](), list[_Word]()
        at = 0
        for sentence in treebank_sentences(Source("<scored>", content=conllu)):
            opening, first = at, len(self.words)
            for token in sentence.tokens:
                start, at = at, at + len("".join(token.form.split()))
                self.tokens.add((start, at))
                for columns in token.words:
                    number = int(columns[HEAD]) if columns[HEAD].isdecimal() else None
                    head = _NO_HEAD if number is None else first + number - 1 if number else _ROOT
                    self.words.append(_Word(start, at, len(token.words) > 1, head, columns))
            self.sentences.add((opening, at))

    def fills(self, name: str) -> bool:
        column = NAMES.index(name)
        return any(word.columns[column] != "_" for word in self.words)


def _form(word: _Word) -> str:
    return (word.columns[FORM] if word.is_part else "".join(word.columns[FORM].split())).lower()


def _common_subsequence(gold: list[str], found: list[str]) -> Iterator[tuple[int, int]]:
    """The places of a longest one in both lists."""
    longest = [[0] * (len(found) + 1) for _ in range(len(gold) + 1)]  # From each pair of places on.
    for g in reversed(range(len(gold))):
        for f in reversed(range(len(found))):
            longest[g][f] = max(longest[g + 1][f + 1] + (gold[g] == found[f]), longest[g + 1][f], longest[g][f + 1])
    g = f = 0
    while g < len(gold) and f < len(found):
        if gold[g] == found[f]:
            yield g, f
            g, f = g + 1, f + 1
        elif longest[g][f] == longest[g + 1][f]:
            g += 1
        else:
            f += 1


def _multiword_stretch(gold: list[_Word], found: list[_Word], g: int, f: int) -> tuple[range, range]:
    """Each side's words in the least stretch that holds the multiword token at `g` or `f`, and cuts no other."""
    multiword, other = (gold[g], found[f]) if gold[g].is_part else (found[f], gold[g])
    if not other.is_part and other.start < multiword.start:
        g, f = (g, f + 1) if gold[g].is_part else (g + 1, f)
    first_g, first_f, stop = g, f, multiword.stop

    def is_inside(words: list[_Word], at: int) -> bool:
        return at < len(words) and (words[at].start < stop if words[at].is_part else words[at].stop <= stop)

    while is_inside(gold, g) or is_inside(found, f):
        if g < len(gold) and (f == len(found) or gold[g].start <= found[f].start):
            word, g = gold[g], g + 1
        else:
            word, f = found[f], f + 1
        if word.is_part:
            stop = max(stop, word.stop)
    return range(first_g, g), range(first_f, f)


def _aligned(gold: list[_Word], found: list[_Word]) -> dict[int, int]:
    """For the place of each found word that has one, the place of its gold word."""
    pairs, g, f = dict[int, int](), 0, 0
    while g < len(gold) and f < len(found):
        if gold[g].is_part or found[f].is_part:
            of_gold, of_found = _multiword_stretch(gold, found, g, f)
            forms = [_form(gold[at]) for at in of_gold], [_form(found[at]) for at in of_found]
            pairs.update((of_found[other], of_gold[one]) for one, other in _common_subsequence(*forms))
            g, f = of_gold.stop, of_found.stop
        elif (gold[g].start, gold[g].stop) == (found[f].start, found[f].stop):
            pairs[f] = g
            g, f = g + 1, f + 1
        elif gold[g].start <= found[f].start:
            g += 1
        else:
            f += 1
    return pairs


def scores_from_text(gold_conllu: bytes, found_conllu: bytes) -> dict[str, Any]:
    """Columns that were not predicted have no score."""
    gold, found = _Analysis(gold_conllu), _Analysis(found_conllu)
    aligned = _aligned(gold.words, found.words)
    pairs = [(gold.words[g], found.words[f]) for f, g in aligned.items()]

    def f1(right: int) -> float:
        return percent(2 * right, len(gold.words) + len(found.words))

    def agreeing(some: list[tuple[_Word, _Word]], names: list[str]) -> int:
        columns = list(map(NAMES.index, names))
        sides = (([word.columns[column] for column in columns] for word in pair) for pair in some)
        return sum(all(agree(names, truth, answer)) for truth, answer in sides)

    scores = {
        name: percent(2 * len(truth & answer), len(truth) + len(answer))
        for name, truth, answer in (
            ("tokens", gold.tokens, found.tokens),
            ("sentences", gold.sentences, found.sentences),
        )
    }
    scores["words"] = f1(len(pairs))
    scores |= {
        name: f1(agreeing(pairs, names)) for name, names in _COLUMN_SCORES.items() if any(map(found.fills, names))
    }
    if found.fills("head"):
        aligned[_ROOT] = _ROOT
        attached = [(truth, answer) for truth, answer in pairs if aligned.get(answer.head) == truth.head]
        scores |= {"uas": f1(len(attached)), "las": f1(agreeing(attached, [NAMES[DEPREL]]))}
    return scores | {"gold words": len(gold.words)}


class FromText(Metric):
    """Scores the CoNLL-U that `write` gives against the gold text of a tokenizer's examples."""

    def __init__(self, write: Write) -> None:
        self.write, self.gold, self.found = write, bytearray(), Vector[int](Byte)

    def add(self, batch: Batch) -> None:
        self.add_gold(batch)
        self.add_answers(batch)

    def add_gold(self, batch: Batch) -> None:
        for visit in batch.visits:
            self.gold += visit.block.text.array()[visit.example().text_start : visit.example().text_stop].data

    def add_answers(self, batch: Batch) -> None:
        self.write(batch, self.found)

    def results(self) -> dict[str, Any]:
        scores = scores_from_text(bytes(self.gold), self.found.tobytes())
        self.headline = next(name for name in ("las", "all tags", "lemmas", "words") if name in scores)
        return scores
