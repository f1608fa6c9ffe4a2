"""Prediction on a pipe whose writer waits for each answer, where a second thread would only add delay."""

import itertools
from collections.abc import Iterator

from l2s_cli.errors import DataError
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.source import TRICKLE, Source
from l2s_cli.runtime.passes import Passes
from l2s_cli.runtime.responder import Responder
from l2s_cli.threads import prefetched


def after_trickle(passes: Passes, format: LineFormat, source: Source) -> Iterator[Block]:
    """Answer at once while the input comes in small pieces. From the first large one on, yield it as blocks."""
    cursor, responder = Cursor(line=1), Responder(passes.model, format, False, source.name)
    responder.batch.set(keeps_scores=passes.keeps_scores, scored=passes.scored)
    chunks = format.chunks(source, cursor)
    for text in chunks:
        if len(text) >= TRICKLE:
            blocks = format.blocks(source, itertools.chain([text], chunks), cursor, passes.on_error)
            yield from (block for block in prefetched(blocks) if len(block.examples))
            return
        for answered in responder.answer(text, cursor.line):
            if isinstance(answered, DataError):
                passes.on_error(answered)
            else:
                for observer in passes.observers:
                    observer(answered)
        cursor.line += text.count(b"\n")
