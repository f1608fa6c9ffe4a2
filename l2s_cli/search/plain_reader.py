"""A format whose every line is one example, which a Python function cuts into tokens."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.text import append_text
from l2s_cli.formats.vw_layouts import write_sequences
from l2s_cli.native import Byte, Vector, entry

# From a line, (word, label) for each token, or (word, label, features). A label may be None.
Reader = Callable[[str], Iterable[tuple[Any, ...]]]
_WORD, _FEATURES = b"wf"


@entry
def _add_token(block: Block, number: int, start: int, stop: int, labels: Labels, cursor: Cursor) -> None:
    """A token whose word is a range of the text, and whose label, if any, is the text after that."""
    line = block.add_line(number, start)
    line.word_start, line.word_stop, line.labelled = start, stop, len(block.text) - 1 > stop
    if line.labelled:
        line.action = labels.read(cursor, block.text, stop, len(block.text) - 1)
    line.zero_based = labels.base == 0


@entry
def _end_token(block: Block, hashes: Vector[int]) -> None:
    """The first hash is the word's."""
    for place in range(len(hashes)):
        block.add_feature(hashes[place], 1.0)
        if place == 0:
            block.end_span(_WORD, len(block.index) - 1)
    block.end_span(_FEATURES, len(block.index) - len(hashes) + 1)
    line = block.lines[len(block.lines) - 1]
    block.end_line(line, line.word_stop)


def _is_token(given: object) -> bool:
    """A string would pass for its letters, and a dictionary for its keys."""
    if not (isinstance(given, tuple | list) and 2 <= len(given) <= 3):
        return False
    return len(given) == 2 or not isinstance(given[2], str | Mapping)


class PlainFormat(LineFormat):
    """The words and labels that the function gives are appended to the block's text, for the tokens to point to."""

    multiline = False
    divisible = False
    composes = True  # Whether accents are composed for the features. Models of format 1 were trained without that.
    unlabelled_hint = "the task's reader gave no label"

    def __init__(self, reader: Reader, labels: Labels) -> None:
        self.reader, self.labels, self.hashes = reader, labels, Vector[int](int)
        self._block: Block | None = None
        self._text = b""

    def parse(self, cursor: Cursor, block: Block) -> None:
        if block is not self._block:  # Otherwise it is going on past a bad line.
            self._block, self._text = block, block.text.array().tobytes()
        while cursor.at < len(self._text):
            stop = self._text.index(b"\n", cursor.at)
            if (line := self._text[cursor.at : stop]).strip():
                start = len(block.text)
                for word, label, features in self._tokens(line):
                    at = len(block.text)
                    append_text(block.text, f"{word}{'' if label is None else label}\n")
                    _add_token(block, cursor.line, at, at + len(word.encode()), self.labels, cursor)
                    self.hashes.assign(
                        [self._hash("w", word), *(self._hash("f", str(feature)) for feature in features)]
                    )
                    _end_token(block, self.hashes)
                block.end_example(start, len(block.text))
            cursor.set(at=stop + 1, line=cursor.line + 1)

    def _hash(self, namespace: str, name: str) -> int:
        return zlib.crc32((namespace + (unicodedata.normalize("NFC", name) if self.composes else name)).encode())

    def state(self) -> dict[str, Any]:
        return {"composes": self.composes}

    def restore(self, state: dict[str, Any]) -> None:
        self.composes = state.get("composes", False)

    def _tokens(self, line: bytes) -> list[tuple[str, Any, Iterable[str]]]:
        try:
            tokens = list(self.reader(line.decode()))
            if all(map(_is_token, tokens)):
                return [(str(word), label, list(*more)) for word, label, *more in tokens]
        except UnicodeDecodeError:
            raise BadLine("the text is not UTF-8; give --encoding") from None
        except Exception as error:
            cause = f"the task's reader raised {type(error).__name__}: {error}"
            raise BadLine(cause.replace("{", "{{").replace("}", "}}")) from error
        raise BadLine("the task's reader must give (word, label) or (word, label, a list of strings) for each token")

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_sequences(batch, self.labels, out)
