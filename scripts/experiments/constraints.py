"""Bias amplification and accuracy, with and without --ratio: in English tagging, and in Spanish names."""

import gzip
import subprocess
import sys

import click

from scripts.corpora.trees import conllu
from scripts.experiments.workshop import Workshop
from scripts.files import corpora_folder

# Tags that are often confused, and each type of name against the rarest; both chosen on the dev splits.
TAGS = ("ADP:SCONJ", "ADJ:ADV", "NOUN:PROPN", "SYM:X", "ADV:INTJ")
NAMES = ("?-ORG:?-MISC", "?-LOC:?-MISC", "?-PER:?-MISC")


def _compare(workshop: Workshop, task: str, train: str, held_out: str, ratios: tuple[str, ...]) -> None:
    model = workshop.train("model", train, f"--search_task {task} --passes 3")
    for margin in ("1", "0.05", "0.02"):  # A margin of 1 constrains nothing.
        print(f"{task}, margin {margin}", flush=True)
        options = [*(f"--ratio={ratio}" for ratio in ratios), "--ratio_data", train, "--ratio_margin", margin]
        command = [sys.executable, "-m", "l2s_cli", "eval", "-i", model, held_out, *options]
        lines = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()
        print(*(line for line in lines if line.startswith(("accuracy", "f1"))), "", sep="\n", flush=True)


@click.command()
@click.argument("split", type=click.Choice(["dev", "test"]), default="test")
def main(split: str) -> None:
    corpora, workshop = corpora_folder(), Workshop()
    train, held_out = (workshop.file(f"{name}.conllu", conllu(corpora, name)) for name in ("train", split))
    _compare(workshop, "sequence", train, held_out, TAGS)
    train, held_out = (
        workshop.file(f"{name}.conll", [gzip.decompress((corpora / f"conll2002/esp.{name}.gz").read_bytes()).decode()])
        for name in ("train", "testa" if split == "dev" else "testb")
    )
    _compare(workshop, "sequencespan", train, held_out, NAMES)


if __name__ == "__main__":
    main()
