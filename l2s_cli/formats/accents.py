"""Text whose accents are separate characters, as macOS and some editors save it, is read as if they were composed."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import Block
from l2s_cli.formats.printing import put_text
from l2s_cli.native import Byte, Vector, inline

_FIRST_COMBINING_BYTE = 0xCC  # Composing changes no text whose characters all come before U+0300.
_SEPARATORS = np.frombuffer(b"\t\n |", np.uint8)  # Composing neither makes nor removes one.


def composed(text: bytes) -> bytes:
    """UTF-8 in Unicode's form NFC. Bytes that are not UTF-8 stay as they are."""
    if text.isascii() or np.frombuffer(text, np.uint8).max() < _FIRST_COMBINING_BYTE:
        return text
    return unicodedata.normalize("NFC", text.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def composed_with_places(text: str) -> tuple[str, NDArray[np.int64] | None]:
    """A text in the form NFC. If that differs, also where each of its characters, and its end, stood in the text."""
    if unicodedata.is_normalized("NFC", text):
        return text, None
    pieces, places = list[str](), list[int]()
    for run in re.finditer(r"[\x00-\u02ff]+(?![^\x00-\u02ff])|.", text, re.DOTALL):
        piece = run[0]
        pair = pieces[-1][-1] + piece if pieces and len(piece) == 1 else ""
        if pair and (unicodedata.combining(piece) or not unicodedata.is_normalized("NFC", pair)):
            last = pieces.pop()
            start = places[-len(last)]
            del places[-len(last) :]
            piece = last + piece
        else:
            start = run.start()
        pieces.append(unicodedata.normalize("NFC", piece))
        places += [start] * len(pieces[-1]) if pieces[-1] != run[0] else range(start, run.end())
    return "".join(pieces), np.array([*places, len(text)])


def compose(block: Block) -> None:
    """Compose the text of a block that has not been parsed. If that changes it, keep the original for `put_input`."""
    written = block.text.tobytes()
    text, block.original.size = composed(written), 0
    if text != written:
        old, new = np.frombuffer(written, np.uint8), np.frombuffer(text, np.uint8)
        old_stops, new_stops = (np.flatnonzero(np.isin(one, _SEPARATORS)) for one in (old, new))
        shifts = np.repeat(np.append(0, old_stops - new_stops), np.diff(new_stops, prepend=0, append=len(new) + 1))
        block.set(text=new, original=old, original_at=np.arange(len(new) + 1) + shifts)


@inline
def put_input(out: Vector[Byte], block: Block, start: int, stop: int) -> None:
    """Append some whole columns or lines of a block's text, as the user spelled them."""
    if len(block.original):
        put_text(out, block.original, block.original_at[start], block.original_at[stop])
    else:
        put_text(out, block.text, start, stop)
