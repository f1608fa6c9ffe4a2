"""Entities are given, so their types are scored by accuracy. Relations are scored by F1, leaving out `none`."""

from typing import Any

import numpy as np

from l2s_cli.sdk import MISSING, ExampleMetric, Labels, Sentence
from l2s_cli.sdk.metrics import Confusion, Mark, Sketch, Structure, f1_scores
from l2s_cli.tasks.entity_relation.items import identify
from l2s_cli.tasks.entity_relation.schema import ENTITY, PAIR, Schema


class EntitiesAndRelations(ExampleMetric):
    headline = "relation_f1"
    confusion: Confusion

    def __init__(self, labels: Labels, schema: Schema) -> None:
        super().__init__(labels)
        self.none, self.types = schema.none, set(schema.types)
        self.confusion, self.entities, self.pairs = (Confusion(labels.all_names) for _ in range(3))

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        judged = [(token.label, output) for token, output in zip(sentence, outputs) if token.label != MISSING]
        entities = sum(output in self.types for _, output in judged)  # They come first.
        gold, predicted = np.array(judged, int).reshape(-1, 2).T
        self.confusion.add(gold, predicted)
        self.entities.add(gold[:entities], predicted[:entities])
        self.pairs.add(gold[entities:], predicted[entities:])

    def results(self) -> dict[str, Any]:
        none = self.labels.names()[self.none - 1]
        overall = f1_scores(*(counts.total() - counts[none] for counts in self.pairs.margins()))
        return {
            "entity_accuracy": self.entities.accuracy(),
            "entity_macro_f1": self.entities.macro_f1(),
            **{f"relation_{name}": score for name, score in overall.items()},
            "entities": self.entities.by_label(),
            "relations": {name: row for name, row in self.pairs.by_label().items() if name != none},
        }

    def draw(self, sentence: Sentence, outputs: list[int]) -> Sketch:
        """VW text has no words, so there an entity's tag stands for it."""
        names, entities = self.labels.all_names(), sum(output in self.types for output in outputs)
        items = [identify(token, min(token.index, entities)) for token in sentence]
        spans = [(start, stop - 1) for kind, start, stop in items if kind == ENTITY]
        arcs = [(spans[head][1], spans[tail][1]) for kind, head, tail in items if kind == PAIR]
        gold = [token.label for token in sentence]

        def marks(actions: list[int], places: list[tuple[int, int]], first: int) -> list[Mark]:
            shown = zip(places, actions[first:], gold[first:])
            return [Mark(*at, names[action - 1]) for at, action, label in shown if action != self.none and label > 0]

        words = [sentence[0].column(at) for at in range(sentence[0].columns)] or [f"E_{at}" for at in range(entities)]
        return Sketch(
            words, *(Structure(marks(side, spans, 0), marks(side, arcs, entities)) for side in (gold, outputs))
        )
