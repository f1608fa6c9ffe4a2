"""A text with all that a model found in it. Offsets count its characters, so `text[start:end]` is what they mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Word:
    """The words of a multiword token each have their own text, and all have the token's offsets."""

    start: int
    end: int
    text: str
    # What a treebank's model finds.
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: Mapping[str, str] = field(default_factory=dict, hash=False)
    head: int | None = None  # The number of a word of the sentence, from 1 as in CoNLL-U; 0 for the root.
    deprel: str | None = None


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    label: str
    text: str
    confidence: float  # The chance that both of its ends and its label are right.


@dataclass(frozen=True, slots=True)
class AnnotatedSentence:
    words: list[Word]

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


@dataclass(frozen=True, slots=True)
class AnnotatedText:
    text: str
    sentences: list[AnnotatedSentence]
    spans: list[Span] = field(default_factory=list)
    certainty: float = 1.0  # That of the model's most doubtful word. Texts where it is low are worth labelling.

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]
