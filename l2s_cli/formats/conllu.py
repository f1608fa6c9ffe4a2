"""CoNLL-U, the format of Universal Dependencies, and CoNLL-U Plus: https://universaldependencies.org/format.html.

Only words become lines. Comments, multiword tokens and empty nodes stay in the text, and are written back.
A line's first ten fields are CoNLL-U's, in their usual order whatever the file's is. Any others follow.
"""

import re
from collections.abc import Sequence
from typing import Any

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block, Field, Line
from l2s_cli.features.digits import is_digit
from l2s_cli.formats.accents import put_input
from l2s_cli.formats.conllu_items import Item, find_span_tags
from l2s_cli.formats.cursor import NEWLINE, TAB, BadLine, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import put_integer
from l2s_cli.formats.rows import (
    HASH,
    UNDERSCORE,
    LabelColumns,
    RowFormat,
    bounds,
    end_sentence,
    has_answers,
    is_filled,
    line_end,
    split,
    trimmed,
)
from l2s_cli.formats.trees import check_tree, point_at
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import find, word_at

NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(NAMES))
_LABEL_NAMES = ("lemma", "upos", "xpos", "feats", "deprel", "misc")
_ABSENT = -1
_DASH, _POINT, _ZERO = b"-.0"
_LONGEST_NUMBER = 9
_GLOBAL = "# global"
_GLOBAL_BYTES = int.from_bytes(_GLOBAL.encode(), "little")
_DECLARATION = re.compile(r"# global\.columns\s*=(.*)")


class Layout(Struct):
    """What is read from each row and written to it."""

    width: int
    places: Vector[int]  # In CoNLL-U Plus, each field's place in a row, or _ABSENT. Otherwise empty.
    has_heads: bool
    label: LabelColumns
    item: Item
    has_item: bool  # The label is not its whole column.
    empty_is_value: bool  # In a sentence that fills the label's column anywhere, _ is a label like any other.
    always_labelled: bool  # The data leaves O out, so a sentence with no tag is one with no span.
    replaced: Vector[int]  # The fields that an answer fills or clears.
    clears_deps: bool
    cells: Vector[Field]  # Scratch of the reader, as is the next.
    reached_from: Vector[int]
    spelling: Vector[Byte]  # Scratch of the writer.


@inline
def _leading_number(text: Vector[Byte], start: int) -> tuple[int, int]:
    number, at = 0, start
    while is_digit(text[at]) and at < start + _LONGEST_NUMBER:
        number, at = 10 * number + text[at] - _ZERO, at + 1
    return number, at


@kernel
def _arrange(layout: Layout, block: Block, line: Line) -> None:
    """Put the fields of a row of CoNLL-U Plus in the usual order. One that the file lacks is the range 0 to 0."""
    layout.cells.resize(layout.width)
    for place in range(layout.width):
        cell = layout.cells[place]
        cell.start, cell.stop = bounds(block, line, place)
    block.fields.size = line.first_field
    for place in layout.places:
        field = block.fields.add()
        if place != _ABSENT:
            field.start, field.stop = layout.cells[place].start, layout.cells[place].stop
    block.end_line(line, line.stop)


@kernel
def _read_arc(layout: Layout, cursor: Cursor, block: Block, line: Line) -> None:
    start, stop = bounds(block, line, HEAD)
    line.head, end = _leading_number(block.text, start)
    if end < stop:
        cursor.mark(start, stop)
        raise BadLine("'{text}' is not a head; write a word's number, 0 for the root, or _")
    line.labelled = True
    if len(layout.label.columns):
        layout.label.read(cursor, block, line)


@kernel
def _read_row(layout: Layout, cursor: Cursor, block: Block, stop: int) -> None:
    text, line = block.text, block.add_line(cursor.line, cursor.at)
    cursor.mark(cursor.at, stop)
    count = split(block, line, stop, True)
    if count != layout.width and split(block, line, stop, False) != layout.width:
        if len(layout.places):
            raise BadLine("'{text}' does not have the columns that '# global.columns' lists; put tabs between them")
        if count > layout.width:
            raise BadLine("'{text}' has more than the 10 columns of CoNLL-U; list them all in '# global.columns = …'")
        raise BadLine("'{text}' does not have the 10 columns of CoNLL-U; put tabs between them, and _ in empty ones")
    if len(layout.places):
        _arrange(layout, block, line)
    start, stop = bounds(block, line, ID)
    number, end = _leading_number(text, start)
    if stop > 0 and end > start and (text[end] == _DASH or text[end] == _POINT):
        block.lines.size, block.fields.size = len(block.lines) - 1, line.first_field
        return
    if stop > 0 and (end < stop or number != len(block.lines) - block.ended_lines()):
        raise BadLine("'{text}' is not numbered as the sentence's next word; an empty line or a word may be missing")
    line.word_start, line.word_stop = bounds(block, line, FORM)
    if layout.has_heads and is_filled(block, line, HEAD):
        _read_arc(layout, cursor, block, line)


@inline
def _item_value(layout: Layout, block: Block, line: Line) -> tuple[int, int]:
    start, stop = bounds(block, line, layout.label.columns[0])
    return layout.item.value(block.text, start, stop)


@kernel
def _shows_label(layout: Layout, block: Block, line: Line) -> bool:
    if layout.has_item:
        start, stop = _item_value(layout, block, line)
        return stop > start
    shown = False
    for column in layout.label.columns:
        shown |= is_filled(block, line, column)
    return shown


@kernel
def _read_item(layout: Layout, cursor: Cursor, block: Block, line: Line) -> None:
    labels, item = layout.label.labels, layout.item
    start, stop = _item_value(layout, block, line)
    if item.is_default(block.text, start, stop):
        line.action = labels.read(cursor, item.default, 0, len(item.default))
    else:
        line.action = labels.read(cursor, block.text, start, stop)


@kernel
def _read_labels(layout: Layout, cursor: Cursor, block: Block) -> None:
    """Label the words of the sentence that has just been read."""
    words, is_annotated = range(block.ended_lines(), len(block.lines)), layout.always_labelled
    for at in words:
        is_annotated = is_annotated or _shows_label(layout, block, block.lines[at])
    if is_annotated:
        for at in words:
            line = block.lines[at]
            point_at(cursor, line)
            line.labelled = layout.empty_is_value
            if layout.has_item:
                _read_item(layout, cursor, block, line)
            else:
                layout.label.read(cursor, block, line)


@entry
def parse_conllu(layout: Layout, cursor: Cursor, block: Block, opening: int) -> int:
    """Read to the text's end, or through a `# global` comment, which the cursor then marks for Python to read.

    `opening` is where the text of the unfinished example starts. The next such place is returned.
    """
    text = block.text
    while cursor.at < len(text):
        start, number, end = cursor.at, cursor.line, line_end(cursor, text)
        stop = trimmed(text, start, end)
        if stop > start and text[start] != HASH:
            _read_row(layout, cursor, block, stop)
        if stop == start or end + 1 == len(text):
            if layout.has_heads:
                check_tree(layout.reached_from, cursor, block)
            else:
                _read_labels(layout, cursor, block)
            opening = end_sentence(block, opening, end + 1)
        cursor.at, cursor.line = end + 1, number + 1
        if word_at(text, start) == _GLOBAL_BYTES:
            cursor.mark(start, stop)
            return opening
    cursor.mark(0, 0)
    return opening


@kernel
def _place_in_row(block: Block, line: Line, column: int) -> int:
    place, wanted = 0, block.fields[line.first_field + column]
    for at in range(line.first_field, line.stop_field):
        place += 0 < block.fields[at].stop < wanted.stop
    return place if wanted.stop > 0 else _ABSENT


@kernel
def put_others(out: Vector[Byte], layout: Layout, block: Block, word: Line, at: int, stop: int) -> None:
    """The lines near a word that are no words, less empty ones and trailing blanks."""
    text = block.text
    while at < stop:
        following = find(text, at, (NEWLINE,)) + 1
        end = trimmed(text, at, following - 1)
        if end > at:
            is_empty_node = is_digit(text[at]) and text[_leading_number(text, at)[1]] == _POINT
            if is_empty_node and layout.clears_deps:
                deps, place = at, _place_in_row(block, word, DEPS)
                for _ in range(place):
                    deps = min(find(text, deps, (TAB, NEWLINE)) + 1, end)
                if at < deps < end:
                    put_input(out, block, at, deps)
                    out.push(UNDERSCORE)
                    at = min(find(text, deps, (TAB, NEWLINE)), end)
            put_input(out, block, at, end)
            out.push(NEWLINE)
        at = following


@inline
def _next_replaced(layout: Layout, block: Block, line: Line, after: int) -> int:
    """Of the replaced fields, the first in the row that stops beyond `after`; or _ABSENT."""
    nearest, nearest_stop = _ABSENT, line.stop + 1
    for column in layout.replaced:
        _, stop = bounds(block, line, column)
        if after < stop < nearest_stop:
            nearest, nearest_stop = column, stop
    return nearest


@kernel
def _put_label(out: Vector[Byte], layout: Layout, block: Block, line: Line, column: int, action: int) -> None:
    if layout.has_item:
        start, stop = bounds(block, line, column)
        layout.spelling.size = 0
        layout.label.put(layout.spelling, line, action, 0)
        layout.item.put(out, block, start, stop, layout.spelling)
        return
    for part in range(len(layout.label.columns)):
        if layout.label.columns[part] == column:
            layout.label.put(out, line, action, part)


@kernel
def _put_word(out: Vector[Byte], layout: Layout, block: Block, line: Line, head: int, action: int) -> None:
    at = line.start
    column = _next_replaced(layout, block, line, at)
    while column != _ABSENT:
        start, stop = bounds(block, line, column)
        put_input(out, block, at, start)
        if column == HEAD:
            put_integer(out, head)
        elif column == DEPS:
            out.push(UNDERSCORE)
        else:
            _put_label(out, layout, block, line, column, action)
        at, column = stop, _next_replaced(layout, block, line, stop)
    put_input(out, block, at, line.stop)
    out.push(NEWLINE)


@kernel
def _put_sentence(out: Vector[Byte], layout: Layout, batch: Batch, visit: Visit, each: int) -> None:
    block, example = visit.block, visit.example()
    at = example.text_start
    for place in range(example.stop - example.first):
        line, output = block.lines[example.first + place], visit.first_output + each * place
        put_others(out, layout, block, line, at, line.start)
        _put_word(out, layout, block, line, batch.outputs[output], batch.outputs[output + each - 1])
        at = line.stop
    put_others(out, layout, block, visit.first_line(), at, example.text_stop)
    out.push(NEWLINE)


@entry
def write_conllu(layout: Layout, batch: Batch, out: Vector[Byte]) -> None:
    each = 2 if layout.has_heads and len(layout.label.columns) else 1
    for visit in batch.visits:
        if has_answers(visit, each):
            _put_sentence(out, layout, batch, visit, each)


class Conllu(RowFormat):
    """Reads and writes the columns that `gold` names, and adds no features.

    `head` is a token's `head`. The others join into its `label`: any of lemma, upos, xpos, feats, deprel and misc,
    a column of CoNLL-U Plus such as `parseme:mwe`, or alone, an item of MISC such as `misc:Gloss`. For each word a
    task outputs the head, if that is named, and then the label. With `spans`, the label is a span tag.
    """

    wordless_starts = b"#"
    name = "conllu"

    def __init__(self, labels: Labels, gold: Sequence[str] = (), spans: bool = False) -> None:
        keys = [name[len("misc:") :] for name in gold if name.lower().startswith("misc:")]
        wanted = list(dict.fromkeys("misc" if name.lower().startswith("misc:") else name.lower() for name in gold))
        if (keys and len(gold) > 1) or not all(name in (*_LABEL_NAMES, "head") or ":" in name for name in wanted):
            choices = f"{', '.join(_LABEL_NAMES)} and the columns of CoNLL-U Plus; or one item of MISC, as in misc:Key"
            raise OptionError(f"--label_column for CoNLL-U is one or more of {choices}")
        self.labels, self.names = labels, [*NAMES, *(name for name in wanted if name not in NAMES)]
        self.gold = sorted(map(self.names.index, wanted))
        self.columns = [column for column in self.gold if column != HEAD]
        labels.parts = max(len(self.columns), 1)
        self.unlabelled_hint = f"no word has its {' or '.join(['head'] if 'head' in wanted else gold).upper()} filled"
        changes_tree = HEAD in self.gold or DEPREL in self.gold  # The enhanced graph in DEPS builds on the tree.
        self.seeks_spans = spans and len(self.columns) == 1 and labels.named
        self.layout = Layout(
            has_heads=HEAD in self.gold,
            label=LabelColumns(labels=labels, columns=self.columns),
            item=Item(),
            has_item=bool(keys) or self.seeks_spans,
            empty_is_value=self.seeks_spans or not {UPOS, DEPREL} & set(self.columns),  # These always have a value.
            replaced=[*self.gold, DEPS] if changes_tree else self.gold,
            clears_deps=changes_tree,
        )
        self.layout.item.spell(f"{keys[0]}=" if keys else "", *(("O", "O") if self.seeks_spans else ("_", "")))
        self._lay_out(NAMES)

    def gold_columns(self) -> list[int]:
        return list(self.layout.replaced)

    def input_columns(self) -> dict[str, int]:
        return {name: NAMES.index(name) for name in _LABEL_NAMES if NAMES.index(name) not in self.columns}

    def word_field(self, inputs: int = 1) -> int:
        return FORM

    def used_columns(self) -> dict[str, int]:
        return {"the words": FORM, "UPOS": UPOS} if self.layout.has_heads else {}

    def state(self) -> dict[str, Any]:
        return super().state() | {"item": self.layout.item.spelling, "divisible": self.divisible}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._settle(**state.get("item", self.layout.item.spelling))
        self.divisible = state.get("divisible", True)

    def _settle(self, prefix: str, default: str, default_spelling: str) -> None:
        self.layout.item.spell(prefix, default, default_spelling)
        self.layout.always_labelled, self.seeks_spans = default == "O" and not default_spelling, False

    def _lay_out(self, declared: Sequence[str]) -> None:
        """Take the rows from here on to have these columns."""
        self.declared = declared
        places = [declared.index(name) if name in declared else _ABSENT for name in self.names]
        places += [place for place in range(len(declared)) if place not in places]
        self.layout.set(width=len(declared), places=[] if declared is NAMES else places)
        self.divisible = self.divisible and declared is NAMES  # Only the start of the file lists its columns.

    def _check_columns(self, cursor: Cursor, block: Block) -> None:
        """Once a file's first comments are read, it must have the columns that are to be read and written."""
        for name in (self.names[column] for column in (FORM, *self.gold)):
            if name not in self.declared:
                cause = f"the file has no column {name.upper()}; add it to the rows and to '# global.columns = …'"
                raise DataError.at(block.source, max(cursor.line - 1, 1), cause)

    def _seek_spans(self, text: str) -> None:
        place, rows = self.declared.index(self.names[self.columns[0]]), text.split("\n")
        cells = (row.split("\t" if "\t" in row else None)[place : place + 1] for row in rows if row[:1] != "#")
        if found := find_span_tags((cell[0].strip() for cell in cells if cell), self.layout.item.spelling["prefix"]):
            self._settle(found[0], "O", found[1])

    def parse(self, cursor: Cursor, block: Block) -> None:
        if cursor.line == 1 and self.declared is not NAMES:
            self._lay_out(NAMES)
        opening = cursor.at
        while cursor.at < len(block.text):
            if block.text_of(cursor.at, cursor.at + len(_GLOBAL)) != _GLOBAL:
                self._check_columns(cursor, block)
                if self.seeks_spans:
                    self._seek_spans(block.text_of(cursor.at, len(block.text)))
            opening = parse_conllu(self.layout, cursor, block, opening)
            if found := _DECLARATION.match(block.text_of(cursor.mark_start, cursor.mark_stop)):
                self._lay_out(found[1].lower().split())

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_conllu(self.layout, batch, out)
        self.write_closing(batch, out)
