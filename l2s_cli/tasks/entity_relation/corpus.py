"""A corpus in either notation, as a token for each entity and each ordered pair of them.

The annotations `first` and `second` are an entity's first word and the word after its last, or a pair's head and tail.
The sentence's words are the columns of the first token.
"""

import itertools
import json
import math
from collections.abc import Iterator

from l2s_cli.sdk import Block, DataError, Labels
from l2s_cli.sdk.records import BadRecord, Record, RecordFormat, Tokens, json_records
from l2s_cli.tasks.entity_relation import corp, json_notation
from l2s_cli.tasks.entity_relation.features import Extractor, extract
from l2s_cli.tasks.entity_relation.passages import MOST_ENTITIES, NO_RELATION, ordered_pairs
from l2s_cli.tasks.entity_relation.schema import ENTITY, NOTHING, PAIR


class Corpus(RecordFormat):
    unlabelled_hint = "no entity has a type"

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.extractor = Extractor(labels)

    def records(self, pieces: Iterator[str], name: str) -> Iterator[Record | DataError | None]:
        opening = ""
        while not opening.strip() and (piece := next(pieces, None)) is not None:
            opening += piece
        pieces = itertools.chain([opening], pieces)
        return json_records(pieces, name) if opening.lstrip().startswith(("[", "{")) else corp.records(pieces)

    def tokens(self, record: Record) -> Tokens:
        """Pairs are labelled only if their entities are."""
        is_json = record.value is not None
        words, entities, relations = json_notation.parse(record.value) if is_json else corp.parse(record.text)
        if len(entities) > MOST_ENTITIES:
            raise BadRecord(f"the sentence has more than {MOST_ENTITIES} entities, which is the limit; split it")
        rows = [(kind or None, ENTITY, start, stop) for start, stop, kind in entities]
        for head, tail in ordered_pairs(len(entities)):
            unrelated = NO_RELATION if entities[head].type and entities[tail].type else None
            rows.append((relations.get((head, tail), unrelated), PAIR, head, tail))
        labels, *numbers = zip(*rows or [(None, NOTHING, 0, 0)])
        columns = [words, *[()] * (len(labels) - 1)]
        return Tokens([""] * len(labels), labels, columns, dict(zip(("kind", "first", "second"), numbers)), not rows)

    def add_features(self, block: Block) -> None:
        extract(self.extractor, block)

    def fill(self, record: str, outputs: list[int]) -> str:
        names = self.labels.names()
        answers = [names[action - 1] for action in outputs if action]
        entities = math.isqrt(len(answers))  # Each makes a pair with every other.
        related = {pair: name for pair, name in zip(ordered_pairs(entities), answers[entities:]) if name != NO_RELATION}
        if record.startswith("{"):
            return json_notation.fill(json.loads(record), answers[:entities], related)
        return corp.fill(record, answers[:entities], related)
