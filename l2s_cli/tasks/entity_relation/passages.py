"""A sentence with its entities and relations, whatever file it came from."""

import abc
from typing import NamedTuple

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
            raise Malformed("two relations join the same head and tail, and a pair can have only one", line)


class Malformed(Exception):
    def __init__(self, cause: str, line: int = 0) -> None:
        """`line` counts from the record's first."""
        super().__init__(cause)
        self.line = line


class Notation(abc.ABC):
    """One way to write a passage down."""

    @abc.abstractmethod
    def parse(self, record: str) -> Passage:
        """May raise `Malformed`."""

    @abc.abstractmethod
    def fill(self, record: str, types: list[str], relations: dict[tuple[int, int], str]) -> str:
        """The record with these answers in place of its own."""
