"""Text made in Python, on its way to a buffer."""

import numpy as np

from l2s_cli.native import Byte, Vector


def append_text(out: Vector[Byte], text: str) -> None:
    start, encoded = len(out), text.encode(errors="surrogateescape")
    out.resize(start + len(encoded))
    out.array()[start:] = np.frombuffer(encoded, np.uint8)
