"""Accuracy on ALG514 and DRAW-1K: with all the equations, with half, and with only the answers of the other half."""

from collections.abc import Callable

from scripts.corpora.word_problems import FOLDS, Problem, alg514, as_lines, draw
from scripts.experiments.workshop import Workshop
from scripts.files import corpora_folder

OPTIONS = "--search_task algebra --passes 8"


def hide_half(problems: list[Problem]) -> list[Problem]:
    return [one | {"lEquations": []} if place % 2 else one for place, one in enumerate(problems)]


SUPERVISION: dict[str, Callable[[list[Problem]], list[Problem]]] = {
    "All the equations": list,
    "Half the problems alone": lambda problems: problems[::2],
    "That half, and the answers of the rest": hide_half,
}


def main() -> None:
    corpora, workshop = corpora_folder(), Workshop()
    folds = [(alg514(corpora, set(FOLDS) - {fold}), alg514(corpora, [fold])) for fold in FOLDS]
    splits = {"ALG514": folds, "DRAW-1K": [(draw(corpora, "train"), draw(corpora, "test"))]}
    for name, supervise in SUPERVISION.items():
        for corpus, pairs in splits.items():
            solved = 0.0
            for train, test in pairs:
                model = workshop.train("model", workshop.file("train.json", as_lines(supervise(train))), OPTIONS)
                solved += len(test) * workshop.scores(model, workshop.file("test.json", as_lines(test)))["accuracy"]
            print(f"{name}, {corpus}: {solved / sum(len(test) for _, test in pairs):.1f}", flush=True)


if __name__ == "__main__":
    main()
