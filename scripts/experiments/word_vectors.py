"""What word vectors add to tagging the English Web Treebank, with all of its training split and with a tenth."""

import click

from scripts.corpora.trees import conllu
from scripts.experiments.workshop import Workshop
from scripts.files import corpora_folder


@click.command()
@click.argument("vectors", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
def main(vectors: tuple[str, ...], split: str) -> None:
    corpora, workshop = corpora_folder(), Workshop()
    sentences = [f"{sentence}\n\n" for sentence in "".join(conllu(corpora, "train")).strip().split("\n\n")]
    held_out = workshop.file("held-out.conllu", conllu(corpora, split))
    for some in (sentences[::10], sentences):
        train, model = workshop.file("train.conllu", some), workshop.path("model")
        for path in (None, *vectors):
            options = ["--search_task", "sequence", "--search_beam", "1", "--passes", "5", "--holdout_off", "-f", model]
            workshop.run("train", train, *options, *(["--word_vectors", path] if path else []))
            print(f"{len(some)} sentences, {path}: {workshop.scores(model, held_out)['accuracy']:.2f}", flush=True)


if __name__ == "__main__":
    main()
