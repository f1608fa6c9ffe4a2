"""What options do to an example once it is read, in VW's order.

Namespaces are renamed; affixes and spellings are made; namespaces are dropped; n-grams are added; and tokens
borrow their neighbours' features. Last, an example that would have too many features is refused.
"""

import re

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.features import namespaces
from l2s_cli.features.block import DEFAULT_NAMESPACE, Block, Line
from l2s_cli.features.interactions import MOST_FEATURES, TOO_MANY, Interactions
from l2s_cli.features.names import Names
from l2s_cli.features.namespaces import AFFIXES, NEIGHBOURS, SPELLINGS
from l2s_cli.features.ngrams import Ngrams
from l2s_cli.features.vectors import NO_LINE, FeatureOptions
from l2s_cli.formats.cursor import BadLine
from l2s_cli.formats.printing import put_integer
from l2s_cli.formats.vw_words import Word, WordFeatures
from l2s_cli.native import Byte, Int32, Struct, Vector, kernel
from l2s_cli.options import Option, Saved, Section, Settings

_NEIGHBOUR_SALT = 13748127
_BEFORE_START, _AFTER_END = 925871901, 3824917
_FARTHEST = 127
_AT = ord("@")


def _many(help: str, metavar: str) -> Option[tuple[str, ...]]:
    return Option[tuple[str, ...]]((), help, metavar=metavar, saved=Saved.FIXED)


class RewriteOptions(Section):
    title = "Features"
    ngram = _many("Add runs of up to N features; a3 does so in namespace a alone.", "N")
    skips = _many("Let those runs skip up to N features; a1 does so in namespace a alone.", "N")
    ignore = _many("Drop these namespaces, each named by its first letter.", "LETTERS")
    keep = _many("Drop all namespaces but these.", "LETTERS")
    redefine = _many("Let options call the namespaces S by the letter N. Hashes do not change.", "N:=S")
    affix = Option[str | None](
        None, "Add prefixes (+) and suffixes (-) of a namespace's features.", metavar="+2w,-3w", saved=Saved.FIXED
    )
    spelling = _many("Add the shapes of a namespace's features, as Aaa0; _ is the one without a name.", "LETTER")
    search_neighbor_features = Option[str | None](
        None, "Give each token a namespace of the tokens at these offsets.", metavar="-1:w,1:w", saved=Saved.FIXED
    )

    def renaming(self) -> list[int]:
        renamed = np.arange(namespaces.COUNT)
        for spelled in self.redefine:
            found = re.fullmatch(rb"([^:]?):=(.*)", namespaces.letters(spelled), re.DOTALL)
            if not found:
                raise OptionError(f"--redefine takes a letter, := and the letters that it replaces, not '{spelled}'")
            chosen = slice(None) if namespaces.WILDCARD in found[2] else list(found[2] or b" ")
            renamed[chosen] = (found[1] or b" ")[0]
        return list(renamed)

    def dropping(self) -> list[bool]:
        ignored, kept = namespaces.listed("ignore", self.ignore), namespaces.listed("keep", self.keep)
        if kept:
            return [
                letter not in (*kept, AFFIXES, SPELLINGS) or letter in ignored for letter in range(namespaces.COUNT)
            ]
        return [letter in ignored for letter in range(namespaces.COUNT)]

    def neighbours(self) -> list[tuple[int, int]]:
        given, pairs = self.search_neighbor_features, []
        for spelled in given.split(",") if given is not None else []:
            found = re.fullmatch(rb"([+-]?\d{1,3})(?::([^:]?))?", namespaces.letters(spelled))
            if not found or abs(int(found[1])) > _FARTHEST:
                wanted = f"offsets up to {_FARTHEST}, each with a namespace's letter, as -1:w,1:w"
                raise OptionError(f"--search_neighbor_features takes {wanted}; not '{spelled}'")
            pairs.append((int(found[1]), found[2][0] if found[2] else DEFAULT_NAMESPACE))
        return pairs


class Neighbour(Struct):
    offset: Int32
    namespace: Int32


class Rewriter(Struct):
    """The options that change an example's features, and the scratch space to apply them."""

    changes: bool
    needs_words: bool
    renamed: Vector[Byte]
    dropped: Vector[Byte]
    word_features: WordFeatures
    ngrams: Ngrams
    neighbours: Vector[Neighbour]
    crosses: Interactions
    names: Names
    draft: Block  # The example's lines, each with one span for each namespace.
    met: Vector[Byte]  # Scratch: for each namespace, whether the line has had it.
    digits: Vector[Byte]

    def __init__(self, settings: Settings, hash_all: bool, names: Names) -> None:
        options = RewriteOptions(settings)
        super().__init__(
            renamed=options.renaming(),
            dropped=options.dropping(),
            word_features=WordFeatures(options.affix, options.spelling, hash_all, names),
            ngrams=Ngrams(options.ngram, options.skips, names),
            crosses=FeatureOptions(settings).crosses(),
            names=names,
            draft=Block(),
            met=[0] * namespaces.COUNT,
            needs_words=bool(options.affix or options.spelling or names.wanted),
        )
        for offset, namespace in options.neighbours():
            self.neighbours.add().set(offset=offset, namespace=namespace)
        others = (options.ngram, options.ignore, options.keep, options.redefine)
        self.changes = self.needs_words or any(others) or len(self.neighbours) > 0

    @property
    def wanted(self) -> bool:
        return self.changes or len(self.crosses.ends) > 0


@kernel
def _copy(source: Block, first: int, stop: int, shift: int, out: Block) -> None:
    to = len(out.index) - first
    if to + stop > 20 * MOST_FEATURES:  # Positions in a block are 32-bit.
        raise BadLine(TOO_MANY)
    out.index.resize(to + stop)
    out.value.resize(to + stop)
    for i in range(first, stop):
        out.index[to + i], out.value[to + i] = source.index[i] + shift, source.value[i]


@kernel
def _end_namespace(rewriter: Rewriter, namespace: int, first: int) -> None:
    draft = rewriter.draft
    if len(draft.index) + rewriter.ngrams.most(namespace, len(draft.index) - first) > MOST_FEATURES:
        raise BadLine(TOO_MANY)
    rewriter.ngrams.extend(draft, namespace, first)
    draft.end_span(namespace, first)


@kernel
def _draft_written(rewriter: Rewriter, block: Block, line: Line) -> None:
    """Copy the features written on a line to the draft. Namespaces with one letter join, so n-grams span them."""
    for at in range(line.first_span, line.stop_span):
        rewriter.met[rewriter.renamed[block.spans[at].namespace]] = 0
    for at in range(line.first_span, line.stop_span):
        namespace, first = rewriter.renamed[block.spans[at].namespace], len(rewriter.draft.index)
        if not rewriter.met[namespace] and not rewriter.dropped[namespace]:
            rewriter.met[namespace] = 1
            for later in range(at, line.stop_span):
                span = block.spans[later]
                if rewriter.renamed[span.namespace] == namespace:
                    _copy(block, span.first, span.stop, 0, rewriter.draft)
            _end_namespace(rewriter, namespace, first)


@kernel
def _draft_derived(rewriter: Rewriter, block: Block, line: Line, words: Vector[Word], kind: int) -> None:
    """Add a line's affixes or spellings to the draft. `words` are those of the block's last features."""
    draft, word_features, origin = rewriter.draft, rewriter.word_features, len(block.index) - len(words)
    first = len(draft.index)
    for at in range(line.first_span, line.stop_span):
        span = block.spans[at]
        namespace = rewriter.renamed[span.namespace]
        for i in range(span.first, span.stop):
            if kind == AFFIXES:
                word_features.add_affixes(block.text, words[i - origin], namespace, block.value[i], draft)
            elif word_features.spelled[namespace]:
                word_features.add_spelling(block.text, words[i - origin], namespace, block.value[i], draft)
    _end_namespace(rewriter, kind, first)


@kernel
def _name_borrowed(rewriter: Rewriter, index: int, original: int, offset: int) -> None:
    """Name a neighbour's feature `name@offset`, or just `@offset` beyond the ends of the sentence."""
    if rewriter.names.begins(index):
        rewriter.names.put_name(original, True)
        rewriter.names.put(_AT)
        rewriter.digits.size = 0
        put_integer(rewriter.digits, offset)
        rewriter.names.put_text(rewriter.digits, 0, len(rewriter.digits))


@kernel
def _borrow(rewriter: Rewriter, place: int, neighbour: Neighbour, out: Block) -> None:
    draft, other, first = rewriter.draft, place + neighbour.offset, len(out.index)
    shift = _NEIGHBOUR_SALT * (neighbour.offset * (1 << 24) + neighbour.namespace)
    if 0 <= other < len(draft.lines):
        for at in range(draft.lines[other].first_span, draft.lines[other].stop_span):
            span = draft.spans[at]
            if span.namespace == neighbour.namespace:
                _copy(draft, span.first, span.stop, shift, out)
    else:
        out.add_feature(shift + (_BEFORE_START if other < 0 else _AFTER_END), 1.0)
    if rewriter.names.wanted:
        for i in range(first, len(out.index)):
            _name_borrowed(rewriter, out.index[i], out.index[i] - shift, neighbour.offset)


@kernel
def _replace_features(rewriter: Rewriter, block: Block, words: Vector[Word], first_feature: int) -> None:
    draft, first_line = rewriter.draft, block.ended_lines()
    draft.lines.size = draft.spans.size = draft.index.size = draft.value.size = 0
    if rewriter.names.wanted:
        for i in range(len(words)):
            rewriter.word_features.name_word(block.text, words[i], block.index[first_feature + i])
    for at in range(first_line, len(block.lines)):
        drafted = draft.add_line(0, 0)
        _draft_written(rewriter, block, block.lines[at])
        if len(rewriter.word_features.affixes):
            _draft_derived(rewriter, block, block.lines[at], words, AFFIXES)
        if len(rewriter.word_features.shapes):
            _draft_derived(rewriter, block, block.lines[at], words, SPELLINGS)
        draft.end_line(drafted, 0)
    block.spans.size = block.lines[first_line].first_span
    block.index.size = block.value.size = first_feature
    for place in range(len(draft.lines)):
        line = block.lines[first_line + place]
        line.first_span = len(block.spans)
        for at in range(draft.lines[place].first_span, draft.lines[place].stop_span):
            first = len(block.index)
            _copy(draft, draft.spans[at].first, draft.spans[at].stop, 0, block)
            block.end_span(draft.spans[at].namespace, first)
        first = len(block.index)
        for neighbour in rewriter.neighbours:
            _borrow(rewriter, place, neighbour, block)
        block.end_span(NEIGHBOURS, first)
        line.stop_span = len(block.spans)


@kernel
def rewrite(rewriter: Rewriter, block: Block, words: Vector[Word], first_feature: int) -> None:
    """Rewrite the lines that are about to become an example, whose features start at `first_feature`."""
    if rewriter.changes:
        _replace_features(rewriter, block, words, first_feature)
    total, first = float(len(block.index) - first_feature), block.ended_lines()
    if total + (len(block.lines) - first) * rewriter.crosses.most(total) <= MOST_FEATURES:
        return
    shared = first if block.lines[first].shared else NO_LINE
    for line in range(first + (shared != NO_LINE), len(block.lines)):
        total += rewriter.crosses.count(block, line, shared)
        if total > MOST_FEATURES:
            raise BadLine(TOO_MANY)
