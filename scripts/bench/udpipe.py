"""UDPipe 1 with its default options: `train TREEBANK MODEL` or `predict TEXT MODEL`."""

import sys
from pathlib import Path

from ufal import udpipe


def _check(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        sys.exit(error.message)


def train(treebank: str, model: str) -> None:
    reader, sentences, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences(), udpipe.ProcessingError()
    reader.setText(Path(treebank).read_text(encoding="utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.append(sentence)
    _check(error)
    default = udpipe.Trainer.DEFAULT
    trained = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), default, default, default, error
    )
    _check(error)
    Path(model).write_bytes(bytes(trained))


def predict(text: str, model: str) -> None:
    loaded, default, error = udpipe.Model.load(model), udpipe.Pipeline.DEFAULT, udpipe.ProcessingError()
    pipeline = udpipe.Pipeline(loaded, "tokenize", default, default, "conllu")
    sys.stdout.write(pipeline.process(Path(text).read_text(encoding="utf-8"), error))
    _check(error)


if __name__ == "__main__":
    (train if sys.argv[1] == "train" else predict)(*sys.argv[2:])
