"""A line's feature vector as a learner sees it: its own features, the constant and the interactions."""

from l2s_cli.errors import DataError
from l2s_cli.features import namespaces
from l2s_cli.features.block import Block
from l2s_cli.features.hashing import CONSTANT, CROSS
from l2s_cli.features.interactions import MOST_FEATURES, TOO_MANY, Interactions
from l2s_cli.features.names import Names
from l2s_cli.native import Byte, Float32, Struct, UInt32, Vector, inline, kernel
from l2s_cli.native.lanes import WIDE, load, store, wide
from l2s_cli.native.primitives import prefetch
from l2s_cli.options import Option, Saved, Section, Settings

NO_LINE = -1
# How far ahead to fetch a block's features, spans and lines. Another core wrote them, so none is in this one's cache.
_FEATURES_AHEAD, _SPANS_AHEAD, _LINES_AHEAD = 48, 8, 3
_STAR = ord("*")


class FeatureOptions(Section):
    title = "Features"
    quadratic = Option[tuple[str, ...]](
        (),
        "Cross two namespaces, each named by its first letter; ':' stands for every one.",
        short="-q",
        metavar="AB",
        saved=Saved.FIXED,
    )
    cubic = Option[tuple[str, ...]]((), "Cross three namespaces.", metavar="ABC", saved=Saved.FIXED)
    interactions = Option[tuple[str, ...]]((), "Cross two namespaces or more.", metavar="AB…", saved=Saved.FIXED)
    ignore_linear = Option[tuple[str, ...]](
        (), "Use these namespaces in interactions only.", metavar="LETTERS", saved=Saved.FIXED
    )
    noconstant = Option(False, "Leave out the constant feature.", saved=Saved.FIXED)
    constant = Option(0.0, "The constant feature's starting weight.", short="-C", saved=Saved.FIXED)

    def crosses(self) -> Interactions:
        return Interactions(self.quadratic, self.cubic, self.interactions)


class Features(Struct):
    """Sparse features: each one's hash and its value."""

    index: Vector[UInt32]
    value: Vector[Float32]

    @inline
    def __len__(self) -> int:
        return len(self.index)

    @inline
    def resize(self, size: int) -> None:
        self.index.resize(size)
        self.value.resize(size)

    @inline
    def add(self, index: int, value: float) -> None:
        last = len(self)
        self.resize(last + 1)
        self.index[last], self.value[last] = index, value

    @inline
    def extend(self, index: Vector[UInt32], value: Vector[Float32], first: int, stop: int) -> None:
        shift = len(self) - first
        self.resize(shift + stop)
        for i in range(first, stop, WIDE):
            store(self.index, shift + i, load(index, i, wide()))
            store(self.value, shift + i, load(value, i, wide()))


class _Place(Struct):
    """A namespace's range of a block's features, if it was noted in the pipeline's current `turn`."""

    turn: int
    first: int
    stop: int


class FeaturePipeline(Struct):
    """What `gather` needs to turn a line into its feature vector. Each thread has its own."""

    constant: bool
    linear: Vector[Byte]  # For each namespace, whether its features count on their own.
    crosses: Interactions
    members: Features  # The features of the namespaces in `crosses`, grouped.
    partial: Features  # The products of an interaction's first terms,
    last_members: Vector[int]  # and the member that came last in each.
    places: Vector[_Place]  # For each namespace.
    turn: int
    names: Names

    def __init__(self, settings: Settings) -> None:
        options = FeatureOptions(settings)
        super().__init__(constant=not options.noconstant, crosses=options.crosses(), linear=[1] * namespaces.COUNT)
        self.set(members=Features(), partial=Features(), names=Names())
        self.places.renew(namespaces.COUNT)
        self.linear.array()[namespaces.listed("ignore_linear", options.ignore_linear)] = 0


@inline
def _copy_linear(pipeline: FeaturePipeline, block: Block, line: int, out: Features) -> None:
    for at in range(block.lines[line].first_span, block.lines[line].stop_span):
        span = block.spans[at]
        if pipeline.linear[span.namespace % namespaces.COUNT]:
            out.extend(block.index, block.value, span.first, span.stop)
        prefetch(block.index, span.stop + _FEATURES_AHEAD)
        prefetch(block.value, span.stop + _FEATURES_AHEAD)
    prefetch(block.spans, block.lines[line].stop_span + _SPANS_AHEAD)
    prefetch(block.lines, line + _LINES_AHEAD)


@kernel
def _group(pipeline: FeaturePipeline, block: Block, line: int) -> None:
    """Put a line's features in their namespaces' places among the members."""
    members = pipeline.members
    for at in range(block.lines[line].first_span, block.lines[line].stop_span):
        span = block.spans[at]
        group = pipeline.crosses.groups[span.namespace % namespaces.COUNT]
        if group.size:
            for i in range(span.stop - span.first):
                members.index[group.stop + i] = block.index[span.first + i]
                members.value[group.stop + i] = block.value[span.first + i]
            group.stop += span.stop - span.first


@kernel
def _name_pairs(pipeline: FeaturePipeline, left: int, first: int, stop: int) -> None:
    names = pipeline.names
    for right in range(first, stop):
        if names.begins(CROSS * left ^ pipeline.members.index[right]):
            names.put_name(left, True)
            names.put(_STAR)
            names.put_name(pipeline.members.index[right], True)


@inline
def _multiply(
    index: int, value: float, source: Features | Block, first: int, stop: int, target: Features, to: int
) -> None:
    """Write one feature's products with a range of others: index (CROSS·i) xor j, value xᵢ·xⱼ."""
    crossed, shift = CROSS * index, to - first
    while first < stop:
        store(target.index, shift + first, load(source.index, first, wide()) ^ crossed)
        store(target.value, shift + first, load(source.value, first, wide()) * value)
        first += WIDE


@kernel
def _cross(pipeline: FeaturePipeline, out: Features) -> None:
    """Append the current interaction, a term at a time.

    A namespace crossed with itself gives unordered pairs, squares included.
    """
    partial, members, terms = pipeline.partial, pipeline.members, pipeline.crosses.terms
    group = pipeline.crosses.groups[terms[0]]
    partial.resize(0)
    partial.extend(members.index, members.value, group.first, group.stop)
    last_members = pipeline.last_members
    last_members.resize(group.size)
    for place in range(group.size):
        last_members[place] = group.first + place
    begin = 0
    for term in range(1, len(terms)):
        group, repeated, last = (
            pipeline.crosses.groups[terms[term]],
            terms[term] == terms[term - 1],
            term == len(terms) - 1,
        )
        target, end, stop = out if last else partial, len(partial), group.stop
        to = len(target)
        target.resize(to + int(pipeline.crosses.size(term + 1)))
        for left in range(begin, end):
            first = last_members[left] if repeated else group.first
            _multiply(partial.index[left], partial.value[left], members, first, stop, target, to)
            shift, to = to - first, to + stop - first
            if not last:
                last_members.resize(to)
                for right in range(first, stop):
                    last_members[shift + right] = right
            if pipeline.names.wanted:
                _name_pairs(pipeline, partial.index[left], first, stop)
        target.resize(to)
        begin = end


@kernel
def _add_interactions(pipeline: FeaturePipeline, block: Block, line: int, shared: int, out: Features) -> None:
    crosses = pipeline.crosses
    pipeline.members.resize(crosses.start(block, line, shared))
    _group(pipeline, block, line)
    if shared != NO_LINE:
        _group(pipeline, block, shared)
    while crosses.advance():
        size = crosses.size(len(crosses.terms))
        if len(out) + size > 2 * MOST_FEATURES:  # Readers that can name the line have refused it by now.
            raise DataError(TOO_MANY)
        _cross(pipeline, out)


@inline
def _note_places(pipeline: FeaturePipeline, block: Block, line: int) -> bool:
    """Note where a line's namespaces are. False if one has been noted already in this turn."""
    for at in range(block.lines[line].first_span, block.lines[line].stop_span):
        span = block.spans[at]
        place = pipeline.places[span.namespace % namespaces.COUNT]
        if place.turn == pipeline.turn:
            return False
        place.turn, place.first, place.stop = pipeline.turn, span.first, span.stop
    return True


@kernel
def _add_pairs(pipeline: FeaturePipeline, block: Block, line: int, shared: int, out: Features) -> bool:
    """A short cut for `_add_interactions` that crosses pairs straight from the block, if no namespace is in pieces."""
    pipeline.turn += 1
    if not (_note_places(pipeline, block, line) and (shared == NO_LINE or _note_places(pipeline, block, shared))):
        return False
    letters, to = pipeline.crosses.patterns, len(out)
    for at in range(0, len(letters), 2):
        one, other = pipeline.places[letters[at]], pipeline.places[letters[at + 1]]
        if one.turn == other.turn == pipeline.turn:
            repeated, length, stop = letters[at] == letters[at + 1], one.stop - one.first, other.stop
            size = to + (length * (length + 1) // 2 if repeated else length * (stop - other.first))
            if size > 2 * MOST_FEATURES:
                raise DataError(TOO_MANY)
            out.resize(size)
            for left in range(one.first, one.stop):
                first = left if repeated else other.first
                _multiply(block.index[left], block.value[left], block, first, stop, out, to)
                to += stop - first
    return True


@kernel
def gather(pipeline: FeaturePipeline, block: Block, line: int, shared: int, out: Features) -> None:
    """Append the vector of a line, joined with a `shared` line. Either may be NO_LINE."""
    if line == NO_LINE:
        line, shared = shared, line
    if line != NO_LINE:
        _copy_linear(pipeline, block, line, out)
    if shared != NO_LINE:
        _copy_linear(pipeline, block, shared, out)
    if pipeline.constant:
        out.add(CONSTANT, 1.0)
    if len(pipeline.crosses.ends) and line != NO_LINE:
        is_simple = pipeline.crosses.are_named_pairs() and not pipeline.names.wanted
        if not (is_simple and _add_pairs(pipeline, block, line, shared, out)):
            _add_interactions(pipeline, block, line, shared, out)
