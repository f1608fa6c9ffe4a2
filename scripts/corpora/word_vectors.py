"""Real word vectors to measure with: the whole-word rows of a pretrained model's embedding table, as GloVe text.

It needs `pip install huggingface_hub`, and downloads about 90 MB for the default model (Apache-2.0).
"""

import sys
from pathlib import Path

import click
from safetensors import safe_open

from l2s_cli.formats.vector_file import WordVectors


@click.command()
@click.argument("model", default="sentence-transformers/all-MiniLM-L6-v2")
def main(model: str) -> None:
    """Write the vectors of a model with a WordPiece vocabulary to standard output."""
    from huggingface_hub import hf_hub_download  # type: ignore[import-not-found, unused-ignore]

    pieces = Path(hf_hub_download(model, "vocab.txt")).read_text(encoding="utf-8").removesuffix("\n").split("\n")
    with safe_open(hf_hub_download(model, "model.safetensors"), "np") as file:
        names = file.keys()
        table = file.get_tensor(next(name for name in names if name.endswith("word_embeddings.weight")))
    rows = [row for row, piece in enumerate(pieces) if len(piece) == 1 or not piece.startswith(("##", "["))]
    sys.stdout.buffer.writelines(map(str.encode, WordVectors([pieces[row] for row in rows], table[rows]).lines()))


if __name__ == "__main__":
    main()
