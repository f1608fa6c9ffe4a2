"""Text whose accents are separate characters, as macOS and some editors save it, is read as if they were composed."""

import unicodedata

import numpy as np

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
