"""The first sentences of training in columns, from which a model learns how to cut raw text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import Block

WORDS_SEEN = 20_000  # So many words show how the rest were cut.


class WordSample:
    def __init__(self) -> None:
        self.words = 0
        self._parts: list[tuple[bytes, NDArray[Any], NDArray[Any]]] = []  # A block's text, words and sentences.
        self._cutting: dict[str, Any] | None = None

    def add(self, block: Block, first: int) -> None:
        """Take a block's sentences, from one of them on, until there are enough."""
        if self.words < WORDS_SEEN:
            examples = block.examples.array()[first:]
            start = examples["first"][0]
            examples = examples[examples["first"] - start < WORDS_SEEN - self.words]
            words = block.lines.array()[start : examples["stop"][-1]][["word_start", "word_stop"]].copy()
            self._parts.append((block.text.tobytes(), words, examples["stop"] - start))
            self.words, self._cutting = self.words + len(words), None

    def cutting(self) -> dict[str, Any] | None:
        """The rules that they show, as a model keeps them; None if there are no sentences."""
        if self._parts and self._cutting is None:
            from l2s_cli.formats.cutting_rules import rules_of_words

            sentences = []
            for text, places, stops in self._parts:
                words = [text[start:stop].decode(errors="replace") for start, stop in places.tolist()]
                sentences += [words[first:stop] for first, stop in zip(np.append(0, stops), stops)]
            self._cutting = rules_of_words(sentences).state()
        return self._cutting
