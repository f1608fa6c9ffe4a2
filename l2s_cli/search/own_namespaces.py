"""A task's own features in namespaces, so that -q and the like treat them as they treat a line's."""

from l2s_cli.features.block import Block
from l2s_cli.features.hashing import MASK, mix
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, Features, gather
from l2s_cli.native import entry, kernel
from l2s_cli.search.question import Question

_UNNAMED = ord(" ")


@kernel
def _add_line(question: Question, block: Block, line: int, first: int, stop: int) -> None:
    """Add to `question.laid_out` a copy of a line's features, if there is a line, with a range of the task's own."""
    out, own, namespaces = question.laid_out, question.features, question.namespaces
    added = out.add_line(0, 0)
    if line != NO_LINE:
        for at in range(block.lines[line].first_span, block.lines[line].stop_span):
            span, start = block.spans[at], len(out.index)
            for i in range(span.first, span.stop):
                out.add_feature(block.index[i], block.value[i])
            out.end_span(span.namespace, start)
    start = len(out.index)
    for i in range(first, min(namespaces[0].first, stop)):
        out.add_feature(own.index[i], own.value[i])
    out.end_span(_UNNAMED, start)
    for place in range(len(namespaces)):
        namespace, start = namespaces[place], len(out.index)
        end = namespaces[place + 1].first if place + 1 < len(namespaces) else stop
        for i in range(max(namespace.first, first), min(end, stop)):
            out.add_feature(mix(namespace.key, own.index[i]) & MASK, own.value[i])
        out.end_span(namespace.letter, start)
    out.end_line(added, 0)


@entry
def gather_with_own(
    pipeline: FeaturePipeline,
    question: Question,
    block: Block,
    line: int,
    shared: int,
    first: int,
    stop: int,
    out: Features,
) -> None:
    """As `gather`, with the task's features from `first` to `stop` on the line, and those common to all candidates."""
    question.laid_out.clear()
    _add_line(question, block, line, first, stop)
    _add_line(question, block, shared, 0, question.candidates[0].first if len(question.candidates) else 0)
    gather(pipeline, question.laid_out, 0, 1, out)
