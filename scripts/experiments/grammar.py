"""Joint and independent correction: of errors injected into the English Web Treebank, and of CWEB's real ones."""

import click

from l2s_cli.tasks.grammar.edits import edit_scores
from scripts.corpora import cweb
from scripts.corpora.trees import conllu
from scripts.experiments.workshop import Workshop
from scripts.files import corpora_folder

# Each learning rate is the best of those tried on the treebank's dev split.
MODELS = {"joint": "", "independent": "--grammar_decisions independent -l 0.04"}
RATES = ("0.1", "0.01", "0.001")


def _shown(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {scores[name]:.1f}" for name in ("precision", "recall", "f0.5"))


def real_scores(sentences: list[cweb.Sentence], output: str, kind: str) -> str:
    """Counts are summed over the two annotators, so an edit that one of them made is half right."""
    right, made, needed = 0, 0, 0
    for sentence, line in zip(sentences, output.removesuffix("\n").split("\n"), strict=True):
        ours, *theirs = (
            {edit for edit in cweb.edits(sentence.words, words) if kind in (edit[0], "both")}
            for words in (line.split(), *sentence.corrections)
        )
        for gold in theirs:
            right, made, needed = right + len(ours & gold), made + len(ours), needed + len(gold)
    return f"{_shown(edit_scores(right, made, needed))} ({made // 2} edits, {needed / 2:.0f} errors)"


@click.command()
@click.argument("split", type=click.Choice(["dev", "test"]), default="test")
def main(split: str) -> None:
    corpora, workshop = corpora_folder(), Workshop()
    train, held_out = (workshop.file(f"{name}.conllu", conllu(corpora, name)) for name in ("train", split))
    sentences = list(cweb.sentences(corpora, split))
    text = workshop.file("cweb.conllu", (cweb.as_conllu(sentence.words) for sentence in sentences))
    for options in ("--search_task sequence --label_column upos --passes 5", "--search_task dep_parser --passes 3"):
        text = workshop.file(
            "cweb.conllu", workshop.run("predict", "-i", workshop.train("model", train, options), text)
        )
    for name, options in MODELS.items():
        model = workshop.train("model", train, f"--search_task grammar --passes 5 {options}")
        scores = workshop.scores(model, held_out)
        print(f"{name}, injected: {_shown(scores)}; {scores['clashes']} clashes")
        for kind, part in scores["parts"].items():
            print(f"{name}, injected, {kind}: {_shown(part)} ({part['errors']} errors)")
        for rate in RATES:
            output = workshop.run("predict", "-i", model, text, "--grammar_error_rate", rate)
            for kind in ("both", "article", "number"):
                print(f"{name}, CWEB at {rate}, {kind}: {real_scores(sentences, output, kind)}", flush=True)


if __name__ == "__main__":
    main()
