"""What a file of CoNLL columns shows of itself: which column holds what, and which lines are not rows of words."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from l2s_cli.errors import OptionError
from l2s_cli.formats.span_tags import LETTERS

DOCSTART = b"-DOCSTART-"
SAMPLE = 1000  # The lines of training data that decide the layout.
_NEARLY_ALL = 0.9  # A few odd rows must not change how the others are read.
_FEWEST_NAMES = 5  # A column names sentences only if it tells this many apart.
_SPACED_SHARE = 0.05  # Words with spaces are usual in a file if this many of its words have one.

_SPAN_TAG = re.compile(f"O|[{LETTERS}]-.+".encode())
_HASH_LINES = re.compile(rb"\n((?:#.*\n)+)")
_METADATA = re.compile(rb"#\s*(?:id|sent\w*|text|newdoc|newpar|doc\w*|source)\b|.*\s=\s")
_WORD_HEADING = re.compile(rb"(?i)(?:word|token|form|text)s?")
_LABEL_HEADING = re.compile(
    rb"(?i)(?:\w+[-_.])?(?:label|tag|class|[ux]?pos|ner?|entity|chunk|bio|iob2?)s?(?:[-_.]\w+)?"
)
_CHARACTER_KINDS = tuple(map(re.compile, (rb"[a-z]", rb"[0-9]", rb"=")))


class Layout(NamedTuple):
    """Columns count from 0."""

    width: int
    word: int
    labels: list[int]
    numbered: bool = False  # The first column goes up by one a word.
    tabbed: bool = True  # Tabs alone part the columns, so a word may hold spaces.
    spaced: bool = False  # Many words do, so a row with no tab may be one word.

    @property
    def inputs(self) -> int:
        """Where the columns that features may read stop: at the first label after the word."""
        return min((column for column in self.labels if column > self.word), default=self.width)


def fields(row: bytes, tabbed: bool) -> list[bytes]:
    return [field.strip() for field in row.strip().split(b"\t")] if tabbed and b"\t" in row else row.split()


def _nearly_all(truths: Iterable[object]) -> bool:
    counts = Counter(map(bool, truths))
    return counts[True] > 0 and counts[True] >= _NEARLY_ALL * counts.total()


def _commonest(counts: Iterable[int]) -> int:
    return Counter(counts).most_common(1)[0][0]


def sample_sentences(lines: Iterable[bytes]) -> list[list[bytes]]:
    """The rows of each sentence, less any that may be comments."""
    sentences: list[list[bytes]] = [[]]
    for line in lines:
        if not line.strip():
            sentences.append([])
        elif not line.startswith((b"#", DOCSTART)):
            sentences[-1].append(line.strip())
    return [sentence for sentence in sentences if sentence]


def _counts_words(sentences: list[list[list[bytes]]], column: int) -> bool:
    """Whether a column goes up by one a word, from 0 or 1 in each sentence or on through the file."""
    steps, last = [], 0
    for sentence in sentences:
        for place, row in enumerate(sentence):
            number = int(row[column]) if row[column].isdigit() and len(row[column]) < 10 else -1
            steps.append(number == last + 1 or (place == 0 and number in (0, 1)))
            last = number if number >= 0 else last
    return _nearly_all(steps) and len({row[column + 1] for sentence in sentences for row in sentence}) > 1


def _after_numbering(sentences: list[list[list[bytes]]], stop: int) -> int:
    """The column after the words' numbers or, failing those, after the sentence's name; or 0.

    Only columns that are the same throughout a sentence may come before either.
    """
    after_name = 0
    for column in range(stop - 1):
        if _counts_words(sentences, column):
            return column + 1
        if not _nearly_all(row[column] == sentence[0][column] for sentence in sentences for row in sentence[1:]):
            break
        if len({sentence[0][column] for sentence in sentences if len(sentence) > 1}) >= _FEWEST_NAMES:
            after_name = column + 1
    return after_name


def _holds_span_tags(rows: list[list[bytes]], column: int) -> bool:
    return _nearly_all(_SPAN_TAG.fullmatch(row[column]) for row in rows) and any(b"-" in row[column] for row in rows)


def arrange(width: int, word: int | None, labels: Sequence[int]) -> Layout:
    """The layout that options give: by default the label is the last other column, and the word the first."""
    for option, column in [("word_column", word or 0), ("label_column", max(labels, default=0))]:
        if column >= width:
            raise OptionError(f"--{option} {column + 1} is beyond the data's {width} columns")
    labels = sorted(labels) or [width - 2 if word == width - 1 else width - 1]
    word = min(set(range(width + 1)) - set(labels)) if word is None else word
    if word in labels or word == width:
        raise OptionError("--label_column takes the word's column; leave that one out, or name it by --word_column")
    return Layout(width, word, labels)


def find_layout(sample: list[list[bytes]], word: int | None, labels: Sequence[int]) -> Layout:
    """The layout of some sentences, given what options say of the word's and the labels' columns."""
    lines = [row for sentence in sample for row in sentence]
    by_blanks, by_tabs = [len(row.split()) for row in lines], _commonest(row.count(b"\t") + 1 for row in lines)
    tabbed = by_tabs > 1 and by_tabs in by_blanks
    width = by_tabs if tabbed else _commonest(by_blanks)
    if width == 1 and not labels and not word:
        return Layout(1, 0, [1], tabbed=False)
    split = ([fields(row, tabbed) for row in sentence] for sentence in sample)
    sentences = [[row for row in sentence if len(row) == width] for sentence in split]
    rows = [row for sentence in sentences for row in sentence]
    last_free = max(set(range(width)) - set(labels), default=0) if labels else width - 2
    first = _after_numbering(sentences, last_free + 1)
    if not labels and word != first and _holds_span_tags(rows, first) and not _holds_span_tags(rows, width - 1):
        labels = [first]
    if word is None and first:
        word = min(set(range(first, width + 1)) - set(labels))
    layout = arrange(width, word, labels)
    spaced = sum(b" " in row[layout.word] for row in rows)
    usual = spaced > 1 and spaced >= _SPACED_SHARE * len(rows)
    return layout._replace(numbered=first == 1 and _counts_words(sentences, 0), tabbed=tabbed, spaced=usual)


def is_csv(rows: list[bytes]) -> bool:
    """Whether commas or semicolons part the columns of some rows, where blanks should."""
    widths = [len(row.split()) for row in rows]
    width = _commonest(widths)
    if width > 1 and _nearly_all(b"\t" in row or one == width for row, one in zip(rows, widths)):
        return _nearly_all(re.match(rb"\S+[,;] ", row) for row in rows)
    return any(_nearly_all(mark in row for row in rows) for mark in (b",", b";"))


def is_quoted(rows: list[bytes]) -> bool:
    """Whether the rows' last fields stand in quotes, as some programs write all text."""
    return _nearly_all(re.search(rb'\s"[^"]+"$', row) for row in rows)


def is_header(row: list[bytes]) -> bool:
    """Whether some fields are the usual names of columns."""
    return any(map(_WORD_HEADING.fullmatch, row)) and any(map(_LABEL_HEADING.fullmatch, row))


def is_unlike(label: bytes, known: Collection[bytes]) -> bool:
    """Whether a label that is not known is also of another kind than those that are."""
    if all(map(_SPAN_TAG.fullmatch, known)):
        return not _SPAN_TAG.fullmatch(label)
    return any(kind.search(label) and not any(map(kind.search, known)) for kind in _CHARACTER_KINDS)


def _is_comment(line: bytes, above: bytes, below: bytes, layout: Layout, known: Collection[bytes]) -> bool:
    """`above` and `below` are the nearest rows of the line's sentence, or empty."""
    row, neighbour = fields(line, layout.tabbed), fields(below or above, layout.tabbed)
    widths = [len(neighbour)] if neighbour else [layout.inputs - layout.word, layout.width]
    if layout.numbered and layout.word and (not neighbour or neighbour[0].isdigit()):
        return len(neighbour) > 1 or len(row) > 1
    if len(row) not in widths:  # Among rows, one that merely lacks a column is a mistake to report.
        return not (above and below) or (row[0] == b"#" and len(row) > 1)
    if above or len(row) == 1:
        return False
    if row[0].startswith(b"# ") or (below and (b"\t" in line) != (b"\t" in below.strip())):
        return True
    if len(row) <= layout.labels[-1]:
        return bool(_METADATA.match(line)) and row[0] == b"#"
    label = row[layout.labels[-1]]
    return label != b"_" and label not in known and (bool(_METADATA.match(line)) or is_unlike(label, known))


def comment_starts(text: bytes, layout: Layout, known: Collection[bytes]) -> Iterator[int]:
    """Where each comment starts. A line that opens with # is one, unless it has the shape of the rows around it."""
    for run in _HASH_LINES.finditer(b"\n" + text):
        at, stop = run.start(), run.end() - 1
        above = text[text.rfind(b"\n", 0, at - 1) + 1 : at].strip() if at else b""
        below = text[stop : text.find(b"\n", stop) + 1].strip()
        above, below = (b"" if row.startswith(DOCSTART) else row for row in (above, below))
        for line in run[1].split(b"\n")[:-1]:
            if _is_comment(line.rstrip(), above, below, layout, known):
                yield at
            else:
                above = line
            at += len(line) + 1
