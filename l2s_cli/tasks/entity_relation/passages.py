"""A sentence with its entities and relations, whatever file it came from."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from l2s_cli.sdk.records import BadRecord

MOST_ENTITIES = 200  # Every ordered pair of them is judged.
NO_RELATION = "none"


class Entity(NamedTuple):
    start: int
    stop: int
    type: str | None


class Passage(NamedTuple):
    words: list[str]
    entities: list[Entity]
    relations: dict[tuple[int, int], str]  # By the numbers of head and tail among the entities.

    def relate(self, head: int, tail: int, name: str, line: int = 0) -> None:
        if self.relations.setdefault((head, tail), name) != name:
            raise BadRecord("two relations join the same head and tail, and a pair can have only one", line)


def ordered_pairs(entities: int) -> Iterator[tuple[int, int]]:
    """Each head and tail, in the order in which a corpus's pairs are judged."""
    return itertools.permutations(range(entities), 2)
