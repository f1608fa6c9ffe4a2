"""A text with all that a model found in it. Offsets count its characters, so `text[start:end]` is what they mark."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    text: str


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


@dataclass(frozen=True, slots=True)
class AnnotatedText:
    text: str
    sentences: list[AnnotatedSentence]
    spans: list[Span] = field(default_factory=list)
    certainty: float = 1.0  # That of the model's most doubtful word. Texts where it is low are worth labelling.

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]
