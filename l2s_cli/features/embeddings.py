"""Word vectors as features: the leading principal components of a word's vector, and fewer of its neighbours'."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import Block, Example, Line
from l2s_cli.features.debiasing import unit
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import MASK, key_of_bytes, mix
from l2s_cli.features.lexicon import Lexicon
from l2s_cli.native import Byte, Float32, Int32, Struct, Vector, entry, inline, kernel

NAMESPACE = ord("e")
_SEED = 0x5EED0E
_NO_ROW = -1
_LENGTH = 2.0  # The root mean square length of the vectors, beside templates whose features are each 1.
_NEIGHBOUR_PART = 4  # A neighbour gives one in so many of the components.


class Embeddings(Struct):
    """A word is found by the key of its spelling or, failing that, of its lower case."""

    lexicon: Lexicon
    numbering: HashMap
    rows: Vector[Int32]  # For each key.
    values: Vector[Float32]
    width: int
    neighbour_width: int
    found: Vector[int]  # Scratch: the row of each word of a sentence.

    @classmethod
    def of(cls, table: dict[str, Any]) -> "Embeddings":
        numbering, width = HashMap().set(keys=table["keys"]), table["values"].shape[1]
        if len(table["rows"]) != len(numbering) or not 0 <= table["rows"].min() <= table["rows"].max() < len(
            table["values"]
        ):
            raise ValueError("a word's row is not among the vectors")
        _index(numbering)
        values = table["values"].reshape(-1)
        sizes = {"width": width, "neighbour_width": -(-width // _NEIGHBOUR_PART)}
        return cls(lexicon=Lexicon(), numbering=numbering, rows=table["rows"], values=values, **sizes)

    @inline
    def lower_key(self, text: Vector[Byte], start: int, stop: int) -> int:
        self.lexicon.trim()
        return self.lexicon.lower(self.lexicon.look_up(text, start, stop))

    @kernel
    def row_of(self, text: Vector[Byte], line: Line) -> int:
        number = self.numbering.find(key_of_bytes(text, line.word_start, line.word_stop))
        if not number:
            number = self.numbering.find(self.lower_key(text, line.word_start, line.word_stop))
        return self.rows[number - 1] if number else _NO_ROW


@entry
def _index(numbering: HashMap) -> None:
    numbering.rebuild()


@entry
def _enter_words(embeddings: Embeddings, text: Vector[Byte], ends: Vector[int]) -> None:
    """Of the words that share a key the first has it, since files list the commonest first."""
    for row in range(len(ends)):
        start, stop = ends[row - 1] if row else 0, ends[row]
        for key in (key_of_bytes(text, start, stop), embeddings.lower_key(text, start, stop)):
            if not embeddings.numbering.find(key):
                embeddings.numbering.add(key)
                embeddings.rows.push(row)


def _components(vectors: NDArray[np.float32], most: int) -> NDArray[np.float16]:
    centred = unit(vectors)
    centred -= centred.mean(axis=0, dtype=np.float64)
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(centred))
    variances, axes = variances[::-1][:most], axes[:, ::-1][:, :most]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])  # LAPACK may give either sign.
    scale = _LENGTH / np.sqrt(max(variances.sum(), 1e-6))
    return np.asarray(centred @ (scale * axes).astype(np.float32), np.float16)


def table_of(words: list[str], vectors: NDArray[np.float32], dimensions: int) -> dict[str, Any]:
    """What a model keeps, and `Embeddings.of` takes."""
    spellings, embeddings = [word.encode() for word in words], Embeddings(lexicon=Lexicon(), numbering=HashMap())
    text, ends = Vector[int](Byte), Vector[int](int)
    text.assign(np.frombuffer(b"".join(spellings), np.uint8))
    ends.assign(np.cumsum([len(spelling) for spelling in spellings]))
    _enter_words(embeddings, text, ends)
    keys, rows = embeddings.numbering.keys.array().copy(), embeddings.rows.array().copy()
    return {"keys": keys, "rows": rows, "values": _components(vectors, dimensions)}


@kernel
def _make_room(block: Block, first_line: int, stop_line: int) -> None:
    """Give each of these lines, whose spans are the block's last, one more span at its end."""
    block.spans.resize(len(block.spans) + stop_line - first_line)
    for shift in range(stop_line - first_line - 1, -1, -1):
        line = block.lines[first_line + shift]
        for at in range(line.stop_span - 1, line.first_span - 1, -1):
            block.spans[at + shift] = block.spans[at]
        line.first_span, line.stop_span = line.first_span + shift, line.stop_span + shift + 1


@kernel
def _embed_example(embeddings: Embeddings, block: Block, example: Example) -> None:
    found = embeddings.found
    found.size = 0
    for at in range(example.first, example.stop):
        found.push(embeddings.row_of(block.text, block.lines[at]))
    for place in range(len(found)):
        span = block.spans[block.lines[example.first + place].stop_span - 1]
        span.namespace, span.first = NAMESPACE, len(block.index)
        for other in range(max(place - 1, 0), min(place + 2, len(found))):
            seed, home = mix(_SEED, other - place), found[other] * embeddings.width
            if found[other] == _NO_ROW:
                block.add_feature(seed & MASK, 1.0)
                continue
            components = embeddings.width if other == place else embeddings.neighbour_width
            for component in range(components):
                if embeddings.values[home + component]:
                    block.add_feature(mix(seed, component) & MASK, embeddings.values[home + component])
        span.stop = len(block.index)


@entry
def embed(embeddings: Embeddings, block: Block, first_example: int) -> None:
    """Add features to the lines of the block's examples, from one of them on, which have just had their others."""
    _make_room(block, block.examples[first_example].first, block.ended_lines())
    for number in range(first_example, len(block.examples)):
        _embed_example(embeddings, block, block.examples[number])
