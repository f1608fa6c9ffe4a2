"""Feature dictionaries, lists and arrays for a model of VW text. They give the features that the same text would."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features import builder as step
from l2s_cli.features.block import DEFAULT_NAMESPACE, Block, Line
from l2s_cli.features.builder import Builder, Steps, are_usable, encoded, number
from l2s_cli.features.hashing import MASK, hash_name, murmur
from l2s_cli.formats import vw_labels
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.trees import check_tree
from l2s_cli.formats.values import NameClass, ValueReader, tokens_and_labels
from l2s_cli.formats.vw_labels import LabelGrammar, add_number, set_value
from l2s_cli.formats.vw_rewrite import Rewriter, rewrite
from l2s_cli.formats.vw_text import LineGrammar, Namespace, VwText, read_line
from l2s_cli.native import entry, inline, kernel

_LARGEST_ID = 2**31 - 1


@kernel
def _add_named(grammar: LineGrammar, steps: Steps, block: Block, space: Namespace, line: Line, count: int) -> None:
    for _ in range(count):
        start, stop, value = steps.take_feature(block.text)
        if line.word_stop == 0:
            line.word_start, line.word_stop = start, stop
        if value != 0:
            block.add_feature(hash_name(block.text, start, stop, space.seed, grammar.hash_all), value)
            if space.notes_words:
                space.note(start, stop, stop)


@kernel
def _add_columns(steps: Steps, block: Block, seed: int, count: int, sparse: bool) -> None:
    """A column's index is that of a name that is its number."""
    for place in range(count):
        value = steps.take_value()
        column = steps.columns[steps.column + place] if sparse else place
        if value != 0:
            block.add_feature(column + seed & MASK, value)
    if sparse:
        steps.column += count


@kernel
def _add_features(grammar: LineGrammar, steps: Steps, block: Block, space: Namespace, line: Line) -> None:
    """One namespace of the line. Unless a step names it, it is the default one."""
    first, letter, start, stop = len(block.index), DEFAULT_NAMESPACE, 0, 0
    if steps.kind() == step.NAMESPACE:
        steps.take()
        start, stop = steps.take_name(block.text)
        letter = block.text[start]
        space.seed = hash_name(block.text, start, stop, grammar.seed, grammar.hash_all)
    else:
        space.seed = murmur(block.text, start, stop, grammar.seed)
    space.start, space.stop = start, stop
    kind, count = steps.kind(), int(steps.take())
    if kind == step.NAMED:
        _add_named(grammar, steps, block, space, line, count)
    else:
        _add_columns(steps, block, space.seed, count, kind == step.SPARSE)
    block.end_span(letter, first)


@kernel
def _add_label(grammar: LabelGrammar, steps: Steps, cursor: Cursor, block: Block, line: Line, place: int) -> None:
    """The part of the line's label that has this place, from 0."""
    kind, amount = steps.kind(), steps.take()
    if kind == step.CLASS or kind == step.COST:
        start, stop = steps.take_name(block.text)
        action = 0 if grammar.kind == vw_labels.UNREAD else grammar.labels.read(cursor, block.text, start, stop)
        if kind == step.CLASS:
            line.action = action
        else:
            listed = block.costs.add()
            listed.action, listed.cost = action, amount
    elif kind == step.CANDIDATE:  # Its id is its place from 1, after any shared line.
        first = block.ended_lines()
        listed = block.costs.add()
        listed.action, listed.cost = len(block.lines) - first - block.lines[first].shared, amount
    elif kind == step.WEIGHT:
        line.weight = amount
    elif grammar.kind in (vw_labels.REAL, vw_labels.MARGIN, vw_labels.PROBABILITY, vw_labels.SIGN):
        set_value(grammar, line, amount)
    else:
        add_number(grammar, block, line, int(amount), place)
    line.labelled = True


@kernel
def _add_line(grammar: LineGrammar, steps: Steps, cursor: Cursor, block: Block, space: Namespace) -> None:
    kind = steps.kind()
    steps.take()
    if kind == step.TEXT:
        cursor.at, _ = steps.take_name(block.text)
        read_line(grammar, cursor, block, space)
    else:
        block.add_line(cursor.line, steps.name)
    line = block.lines[len(block.lines) - 1]
    while step.NAMESPACE <= steps.kind() <= step.SPARSE:
        _add_features(grammar, steps, block, space, line)
    place = 0
    while steps.kind() >= step.CLASS:
        _add_label(grammar.label, steps, cursor, block, line, place)
        place += 1
    line.zero_based = grammar.label.labels.base == 0
    block.end_line(line, steps.name)


@inline
def _add_lines(grammar: LineGrammar, steps: Steps, cursor: Cursor, block: Block, space: Namespace) -> None:
    cursor.line = int(steps.take()) + 1
    while steps.kind() == step.LINE or steps.kind() == step.TEXT:
        _add_line(grammar, steps, cursor, block, space)
    if grammar.label.kind == vw_labels.ARC:
        check_tree(grammar.label.tree, cursor, block)


@entry
def add_examples(grammar: LineGrammar, steps: Steps, cursor: Cursor, block: Block, space: Namespace) -> None:
    while steps.kind() == step.EXAMPLE:
        opening = steps.name
        _add_lines(grammar, steps, cursor, block, space)
        block.end_example(opening, steps.name)
    steps.rewind()


@entry
def add_and_rewrite(
    grammar: LineGrammar, steps: Steps, cursor: Cursor, block: Block, space: Namespace, rewriter: Rewriter
) -> None:
    """An entry apart, so that a job without such options neither compiles nor loads their code."""
    while steps.kind() == step.EXAMPLE:
        opening, first_feature, space.words.size = steps.name, len(block.index), 0
        _add_lines(grammar, steps, cursor, block, space)
        rewrite(rewriter, block, space.words, first_feature)
        block.end_example(opening, steps.name)
    steps.rewind()


def _joined(tokens: list[Any]) -> str:
    """The text of tokens that are all plainly lines of VW text, which need no look one by one; otherwise nothing."""
    for token in tokens:
        if type(token) is not str or "|" not in token:
            return ""
    text = "\n".join(tokens)
    return text if text.count("\n") == len(tokens) - 1 and "\r" not in text else ""


class FeatureReader(ValueReader):
    """A line is its features, or a string of VW text. A sequence, or a set of candidates, is a list of lines."""

    format: VwText

    def __init__(self, format: VwText, name_class: NameClass) -> None:
        self._shows_names = any(format.settings.given.get(option) for option in ("invert_hash", "audit"))
        names_columns = format.grammar.hash_all or format.space.notes_words or self._shows_names
        super().__init__(format, Builder(names_columns), name_class)
        self._kind = format.grammar.label.kind
        self._has_values = self._kind in (vw_labels.REAL, vw_labels.MARGIN, vw_labels.PROBABILITY, vw_labels.SIGN)
        self._takes_weights = not format.multiline and self._kind != vw_labels.COSTS

    def add(self, place: int, example: Any, label: Any, weight: Any) -> bool:
        if weight is not None and (label is None or not self._takes_weights):
            raise DataError("sample_weight needs y, and a learner that is regression or oaa")
        if not self.format.multiline:
            self.builder.steps += (step.EXAMPLE, place)
            self._add_line(example, label)
            if weight is not None:
                self._add_weight(number(weight, "the weight"))
            return True
        if isinstance(example, str) and label is None:
            example = example.replace("\r", "\n").split("\n")
            example = [line for line in example if line.strip()]
        tokens, labels = tokens_and_labels(example, label)
        if tokens:
            self.builder.steps += (step.EXAMPLE, place)
        if label is None and (text := _joined(tokens)):
            self.builder.steps += (step.TEXT, 0) * len(tokens)
            self.builder.names.append(encoded(text))
            return True
        for token, token_label in zip(tokens, labels):
            self._add_line(token, token_label)
        return bool(tokens)

    def sample(self) -> Any:
        return [[]] if self.format.multiline else []

    def new_block(self, source: str) -> Block:
        block = super().new_block(source)
        if self._shows_names:
            block.steps = Steps(**{name: vector.array() for name, vector in self.builder.listed.vectors().items()})
        return block

    def _add_line(self, features: Any, label: Any) -> None:
        if isinstance(features, str):
            self._add_text(features.rstrip("\r\n"), label)
        else:
            self.builder.add_line(features)
        if label is not None:
            self._add_label(label)

    def _add_text(self, text: str, label: Any) -> None:
        if "|" not in text and self.format.multiline and self._kind == vw_labels.CLASS:
            remedy = "a model reads plain words only if it was trained on them, with format='conll'"
            raise DataError(f"{text!r} is no line of VW text, since it has no '|'; {remedy}")
        if not text.strip() or "\n" in text or "\r" in text:
            raise DataError(f"{text!r} is not one line of text")
        if label is not None and not text.lstrip().startswith("|"):
            raise DataError(f"a line that takes its label from y starts with '|', unlike {text!r}")
        self.builder.steps += (step.TEXT, 0)
        self.builder.names.append(encoded(text))

    def _add_label(self, label: Any) -> None:
        builder = self.builder
        if self._kind in (vw_labels.CLASS, vw_labels.NODE_OR_EDGE):
            builder.names.append(self.name_class(label))
            builder.steps += (step.CLASS, 0)
        elif self._has_values:
            builder.steps += (step.NUMBER, number(label, "the label"))
        elif self._kind == vw_labels.COSTS:
            if not isinstance(label, Mapping):
                raise DataError(f"a cost-sensitive label is a dictionary from classes to costs, not {label!r}")
            for one, cost in label.items():
                builder.names.append(self.name_class(one))
                builder.steps += (step.COST, number(cost, "a cost"))
        elif self._kind == vw_labels.CANDIDATE:
            builder.steps += (step.CANDIDATE, number(label, "a cost"))
        else:
            for part in label if isinstance(label, list | tuple | np.ndarray) else [label]:
                if not 0 <= number(part, "a label") <= _LARGEST_ID or part != math.floor(part):
                    raise DataError(f"a label is {part}, where a whole number belongs")
                builder.steps += (step.NUMBER, part)

    def _add_weight(self, weight: float) -> None:
        if weight < 0:
            raise DataError(f"the weight {weight} is negative; weights start at 0")
        self.builder.steps += (step.WEIGHT, weight)

    def add_matrix(self, first: int, rows: Any, labels: Any, weights: Any) -> bool:
        if not self._takes_weights or self.builder.names_columns:
            return False
        numbers = {}
        if labels is not None and self._has_values:
            numbers[step.NUMBER] = np.asarray(labels)
        if weights is not None:
            numbers[step.WEIGHT] = np.asarray(weights)
        cells = rows if isinstance(rows, np.ndarray) else rows.data
        if not are_usable(cells) or not all(one.ndim == 1 and are_usable(one) for one in numbers.values()):
            return False
        if weights is not None and (labels is None or numbers[step.WEIGHT].min() < 0):
            return False
        if labels is None or self._has_values:
            self.builder.add_matrix(rows, first, numbers)
            return True
        try:
            self.builder.names += list(map(self.name_class, labels))
        except DataError:  # One at a time, the bad row is named, and a label of None is understood.
            return False
        self.builder.add_matrix(rows, first, {step.CLASS: 0, **numbers})
        return True

    def follow(self, cursor: Cursor, block: Block) -> None:
        format, steps, first = self.format, self.builder.listed, block.examples.size
        try:
            if format.rewrites:
                add_and_rewrite(format.grammar, steps, cursor, block, format.space, format.rewriter)
            else:
                add_examples(format.grammar, steps, cursor, block, format.space)
        finally:  # The examples before a bad one are used too.
            format.revise(block, first)


def build_again(format: VwText, built: Block, steps: Steps) -> Block:
    """The examples of a block that was built by these steps, as another format has them. Bad ones are left out."""
    reader, block, cursor = FeatureReader(format, encoded), Block(built.source), Cursor()
    reader.builder.listed = steps
    block.text.assign(built.text.array())
    while reader.fill(cursor, block):
        pass
    return block
