"""The tagger whose loss comes at the sentence's end, as a Python SearchTask of Vowpal Wabbit.

`python -m scripts.bench.vw_search_task FILE VW-OPTIONS…` trains it for one pass.
"""

import sys
from pathlib import Path
from typing import Any

from vowpalwabbit import pyvw  # type: ignore[import-untyped]

Sentence = list[tuple[int, str]]


class Tagger(pyvw.SearchTask):  # type: ignore[misc]
    def __init__(self, vw: Any, search: Any, actions: int) -> None:
        super().__init__(vw, search, actions)
        search.set_options(search.AUTO_CONDITION_FEATURES)

    def _run(self, sentence: Sentence) -> list[int]:
        tags = []
        for place, (label, features) in enumerate(sentence):
            example = self.example(features)  # Parsed only when VW says that it needs the features.
            tags.append(self.sch.predict(examples=example, my_tag=place + 1, oracle=label, condition=(place, "p")))
            self.vw.finish_example([example])
        self.sch.loss(sum(tag != label for tag, (label, _) in zip(tags, sentence)))
        return tags


def main(path: str, *options: str) -> None:
    paragraphs = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
    lines = [[line.split(maxsplit=1) for line in paragraph.split("\n")] for paragraph in paragraphs]
    workspace = pyvw.Workspace(arg_list=["--search_task", "hook", *options])
    workspace.init_search_task(Tagger).learn([[(int(label), rest) for label, rest in one] for one in lines])
    workspace.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
