"""The names of the features that templates make, such as `suffix3@-1=ing`.

Learning keeps only hashes. This notes where in the data each hash first stands, and spells a name when asked for it.
"""

import functools
import itertools
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import Block
from l2s_cli.features.extractor import COLUMN, FIRST, HERE, TRAIT
from l2s_cli.features.hashing import CONSTANT, MASK, key, mix
from l2s_cli.features.spelling import is_capitalised, phrase_marks, phrases_of, spelled_trait
from l2s_cli.formats.format import Format
from l2s_cli.formats.printing import printable
from l2s_cli.formats.templates import LABEL_PREFIX, Templated

BEFORE, AFTER, _NO_RUN = "<s>", "</s>", "<none>"


class _Sentences:
    """What is kept of a block in order to name its features."""

    def __init__(self, block: Block) -> None:
        self.text, self.fields = block.text.tobytes(), block.fields.array().copy()
        self.examples = block.examples.array().copy()
        self.lines = block.lines.array()[: block.ended_lines()].copy()

    def example_of(self, line: int) -> int:
        return int(np.searchsorted(self.examples["stop"], line, "right"))

    def cells(self, example: int, column: int | None = None) -> list[str]:
        """An example's words, or one of its columns."""
        lines = self.lines[self.examples["first"][example] : self.examples["stop"][example]]
        bounds = lines[["word_start", "word_stop"]] if column is None else self.fields[lines["first_field"] + column]
        return [self.text[start:stop].decode(errors="backslashreplace") for start, stop in bounds.tolist()]


class TemplateNames:
    def __init__(self, format: Templated, known: Mapping[int, str] = {}, previous: Sequence[str] = ()) -> None:
        """`known` has more names by their hashes. `previous` names the actions, from 0, that `label+` crosses with."""
        self.format, self.previous = format, previous
        self.known = {CONSTANT: "Constant", **known}
        self.own = format.own_names = dict[int, str]()
        self.twins: dict[int, int] = {}  # From the hash of `label+lower=a`, before crossing, to that of `lower=a`.
        self._blocks: list[_Sentences] = []
        self._found: list[NDArray[Any]] = []  # A row for each hash of a block: it, the block, its line and template.
        self._phrases = [phrases_of(entries.tobytes().decode()) for entries in format.lists.values()]
        self._values = functools.cache(self._spell_attribute)

    def learn(self, block: Block) -> None:
        """Note where the features of a block stand."""
        if not len(block.examples):
            return
        kept, each = _Sentences(block), len(self.format.expanded)
        starts = block.spans.array()["first"][kept.lines["first_span"]]
        table, expanded = block.index.array()[starts[:, None] + np.arange(each)], self.format.expanded
        hashes, places = np.unique(table, return_index=True)
        for crossed in {template for template in expanded if template.startswith(LABEL_PREFIX)}:
            sides = [table[:, np.array(expanded) == one] for one in (crossed, crossed.removeprefix(LABEL_PREFIX))]
            self.twins.update(zip(*(side.ravel().tolist() for side in sides)))
        self._found.append(np.column_stack([hashes, np.full(len(hashes), len(self._blocks)), *divmod(places, each)]))
        self._blocks.append(kept)

    def of_line(self, line: int) -> list[str]:
        """The names of the features of a line in the last block that it learned."""
        names = (self.name(len(self._blocks) - 1, line, template) for template in range(len(self.format.expanded)))
        return list(dict.fromkeys(names))

    def by_key(self, mask: int) -> Mapping[int, str]:
        """By row of a weight table that has this mask. Of names that collide, one stands."""
        found = np.vstack([np.zeros((0, 4), np.int64), *self._found])
        found = found[np.unique(found[:, 0], return_index=True)[1]]
        is_crossed = np.array([template.startswith(LABEL_PREFIX) for template in self.format.expanded], bool)
        crossed = found[is_crossed[found[:, 3]]]
        tables = [np.column_stack([found, np.full(len(found), -1)])]
        for action in range(len(self.previous)):
            hashes = mix(key(action), crossed[:, 0]) & MASK
            tables.append(np.column_stack([hashes, crossed[:, 1:], np.full(len(crossed), action)]))
        spelled = {index & mask: printable(name) for index, name in (self.known | self.own).items()}
        return _NamesByKey(self, np.vstack(tables), mask, spelled)

    def name(self, block: int, line: int, template: int, action: int = -1) -> str:
        """Unless it is crossed with an action, a feature of `label+lower` is the same as one of `lower`."""
        extractor, sentences = self.format.extractor, self._blocks[block]
        assert extractor is not None
        example = sentences.example_of(line)
        word = line - int(sentences.examples["first"][example])
        stops = [0, *extractor.templates.array()["stop_part"].tolist()]
        parts = extractor.parts.array()[stops[template] : stops[template + 1]].tolist()
        values, written = [self._value(block, example, word, *part) for part in parts], self.format.expanded[template]
        if action < 0:
            return printable(f"{written.removeprefix(LABEL_PREFIX)}={'|'.join(values)}")
        return printable(f"{written}={'|'.join([self.previous[action], *values])}")

    def _value(self, block: int, example: int, word: int, attribute: int, anchor: int, offset: int) -> str:
        words, values = self._values(block, example, None), self._values(block, example, attribute)
        if anchor != HERE:
            if not is_capitalised(words[word]):
                return _NO_RUN
            onwards = range(word, -1, -1) if anchor == FIRST else range(word, len(words))
            *_, word = itertools.takewhile(lambda at: is_capitalised(words[at]), onwards)
        return BEFORE if word + offset < 0 else AFTER if word + offset >= len(words) else values[word + offset]

    def _spell_attribute(self, block: int, example: int, attribute: int | None) -> list[str]:
        """Its value at each word of an example. With no attribute, the words."""
        assert self.format.extractor is not None
        if attribute is None:
            return self._blocks[block].cells(example)
        kind, number = self.format.extractor.attributes.array()[attribute].tolist()
        if kind == COLUMN:
            return self._blocks[block].cells(example, number)
        words = self._values(block, example, None)
        if kind == TRAIT:
            return [spelled_trait(word, number) for word in words]
        return phrase_marks(self._phrases[number], words)


class _NamesByKey(Mapping[int, str]):
    """Spells each name only when it is looked up, since there may be millions."""

    def __init__(self, names: TemplateNames, table: NDArray[Any], mask: int, spelled: dict[int, str]) -> None:
        self.names, self.table, self.spelled = names, table, spelled
        self.rows = dict.fromkeys(spelled, -1) | dict(zip((table[:, 0] & mask).tolist(), range(len(table))))

    def __getitem__(self, index: int) -> str:
        if index not in self.spelled:
            self.spelled[index] = self.names.name(*self.table[self.rows[index], 1:].tolist())
        return self.spelled[index]

    def __iter__(self) -> Iterator[int]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def features_of_lines(format: Format, block: Block) -> Callable[[int], list[str]]:
    """For a trace: gives the lines of text that list the template features of one of a block's lines, if it has any."""
    if not isinstance(format, Templated):
        return lambda line: []
    names = TemplateNames(format)
    names.learn(block)
    return lambda line: textwrap.wrap(
        " ".join(names.of_line(line)),
        110,
        initial_indent="  templates: ",
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
