"""spaCy's small English model, less its entity recogniser, on the paragraphs of a text: `TEXT`."""

import sys
from pathlib import Path

import spacy


def predict(text: str) -> None:
    paragraphs = filter(None, map(str.strip, Path(text).read_text(encoding="utf-8").split("\n\n")))
    for document in spacy.load("en_core_web_sm", exclude=["ner"]).pipe(paragraphs):
        rows = (f"{w.text}\t{w.lemma_}\t{w.pos_}\t{w.tag_}\t{w.morph}\t{w.head.i}\t{w.dep_}\n" for w in document)
        print("".join(rows))


if __name__ == "__main__":
    predict(sys.argv[1])
