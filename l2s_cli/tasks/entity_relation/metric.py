"""Entities are given, so their types are scored by accuracy. Relations are scored by F1, leaving out `none`."""

from typing import Any

import numpy as np

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.answers import Numbers, answers
from l2s_cli.metrics.confusion import Confusion, f1_by_name, name_of
from l2s_cli.metrics.metric import Metric, f1_scores
from l2s_cli.metrics.sketch import Mark, Sketch, Structure
from l2s_cli.tasks.entity_relation.layout import ENTITY, PAIR
from l2s_cli.tasks.entity_relation.schema import Schema


class EntitiesAndRelations(Metric):
    headline = "relation_f1"
    confusion: Confusion

    def __init__(self, labels: Labels, schema: Schema) -> None:
        self.schema = schema
        self.confusion, self.entities, self.pairs = (Confusion(labels.all_names) for _ in range(3))

    def add(self, batch: Batch) -> None:
        gold, predicted, _ = answers(batch)
        entities, pairs = (np.isin(predicted, some.array()) for some in (self.schema.types, self.schema.relations))
        for confusion, lines in ((self.entities, entities), (self.pairs, pairs), (self.confusion, entities | pairs)):
            confusion.add(gold[lines & (gold != MISSING)], predicted[lines & (gold != MISSING)])

    def results(self) -> dict[str, Any]:
        counts = self.pairs.margins()
        for counter in counts:
            del counter[name_of(self.pairs.names(), self.schema.none)]
        overall = f1_scores(*(counter.total() for counter in counts))
        return {
            "entity_accuracy": self.entities.accuracy(),
            "entity_macro_f1": self.entities.macro_f1(),
            **{f"relation_{name}": score for name, score in overall.items()},
            "entities": self.entities.by_label(),
            "relations": f1_by_name(*counts),
        }

    def sketch(self, batch: Batch, visit: Visit) -> Sketch:
        """VW text has no words, so there an entity's tag stands for it."""
        block, names, given = visit.block, self.pairs.names(), answers(batch, only=visit)
        lines = block.lines.array()[visit.lines().first : visit.lines().stop]
        table = block.costs.array()["action"][lines["first_cost"][0] : lines["stop_cost"][-1]].reshape(-1, 3).tolist()
        fields = block.fields.array()[lines["first_field"][0] : lines["stop_field"][0]].tolist()
        spans = [(first, stop - 1) for kind, first, stop in table if kind == ENTITY]
        ends = [(spans[head][1], spans[tail][1]) for kind, head, tail in table if kind == PAIR]

        def structure(side: Numbers) -> Structure:
            actions = np.where(given.gold == MISSING, self.schema.none, side)[:, 0].tolist()
            marks = (
                [Mark(*at, name_of(names, action)) for at, action in zip(places, some) if action != self.schema.none]
                for places, some in ((spans, actions), (ends, actions[len(spans) :]))
            )
            return Structure(*marks)

        words = [block.text_of(*field) for field in fields] or [f"E_{number}" for number in range(len(spans))]
        return Sketch(words, structure(given.gold), structure(given.predicted))
