"""Classes, as numbers or names in the data, and as the actions 1…K inside."""

import math
import os
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import key_of_bytes
from l2s_cli.formats.cursor import NEWLINE, BadLine, Cursor
from l2s_cli.formats.numbers import read_number
from l2s_cli.formats.printing import printable, put_integer, put_text
from l2s_cli.native import Byte, Struct, Vector, inline, kernel
from l2s_cli.native.callback import Callback
from l2s_cli.options import Option, Options, Saved, Section, Settings

MOST_CLASSES = 1_000_000
TOO_MANY = f"'{{text}}' takes the classes past {MOST_CLASSES:,}, which is the limit"
UNDECIDED = -1
_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")
_NAMES_SHOWN = 12


class LabelOptions(Section):
    title = "Labels"
    named_labels = Option[str | None](
        None, "The names of the classes, in place of numbers.", metavar="A,B,…", saved=Saved.FIXED
    )
    indexing = Option(
        UNDECIDED, "Whether classes are numbered from 0 or from 1. The data decides otherwise.", low=0, high=1
    )


def _bytes_of(name: str) -> Vector[Byte]:
    text = Vector[int](Byte)
    text.assign(np.frombuffer(os.fsencode(name), np.uint8))
    return text


class Labels(Struct):
    """The classes of a model. A name is the same class whether its accents are composed or not.

    Numbers run from 1 to K or from 0 to K−1, whichever the data shows first; class 0 is then action K.
    """

    count: int
    base: int
    named: bool
    collected: bool  # The names come from the data, so more data may add to them.
    collecting: bool  # An unknown name becomes the next class.
    lenient: bool  # An unknown name is a class that no prediction matches, as test data may well have.
    restored: int  # How many classes the saved model had.
    parts: int  # How many columns a name joins.
    keys: HashMap  # The hash of each way to spell a name.
    actions: Vector[int]  # By a key's number; 0 for a key that has none.
    spelling: Vector[Byte]  # The names as first seen, end to end.
    ends: Vector[int]
    vetted: bool  # Each new name must pass `vet`.
    new_name: Vector[Byte]  # One that is vetted or beyond ASCII, on its way to Python.
    add_new_name: Callback
    # The unknown names met while lenient. Apart from the others, which a writer may be reading meanwhile.
    unseen: HashMap
    unseen_spelling: Vector[Byte]  # A line each.

    def __init__(self, count: int = 0, names: Sequence[str] = (), base: int = UNDECIDED) -> None:
        """With neither a count nor names, names are collected from the data."""
        super().__init__(count=count, base=base, named=bool(names) or not count, parts=1)
        self.set(keys=HashMap(), actions=[0], unseen=HashMap())
        self.add_new_name = Callback(self._add_new_name)
        self._vet: Callable[[str], str | None] = lambda name: None
        self._refusal: str | None = None
        self.collected = self.collecting = not count and not names
        for name in names:
            self.add(name)

    @classmethod
    def from_options(cls, settings: Settings, count: int) -> "Labels":
        options = LabelOptions(settings)
        if options.named_labels is None:
            return cls(count, base=options.indexing if count else UNDECIDED)
        names = [name.strip() for name in options.named_labels.split(",")]
        if len(set(names)) < len(names) or "" in names or count not in (0, len(names)):
            raise OptionError(f"--named_labels needs {count or 'some'} different names, separated by commas")
        return cls(names=names)

    def options(self) -> Options:
        """Those that these labels obey. Python only."""
        return [LabelOptions.named_labels] if self.named else [LabelOptions]

    def add(self, name: str) -> int:
        """A name's action, made if need be. Python only."""
        spellings = list(map(_bytes_of, dict.fromkeys([name, *(unicodedata.normalize(form, name) for form in _FORMS)])))
        found = (self.find(text, 0, len(text)) for text in spellings)
        action = next(filter(None, found), 0) or self._enter(spellings[0], 0, len(spellings[0]))
        for text in spellings:
            self._spell(key_of_bytes(text, 0, len(text)), action)
        return action

    def vet(self, fault: Callable[[str], str | None]) -> None:
        """From now on, make a bad line of a new name for which this function gives a cause. Python only."""
        self.vetted, self._vet = True, fault

    def _add_new_name(self) -> None:
        name = os.fsdecode(self.new_name.tobytes())
        self._refusal = self._vet(name)
        if self._refusal is None:
            self.add(name)

    def cause(self, bad: BadLine, text: str) -> str:
        """The message of a bad line, given the text that it marked. Python only."""
        return str(bad).format(text=printable(text), labels=printable(self.describe()), refusal=self._refusal)

    def parts_of(self, name: str) -> list[str]:
        """What a name puts in each of its columns. Spaces part them, or tabs if one holds a space. Python only."""
        return name.split("\t" if "\t" in name else " ", self.parts - 1)

    def names(self) -> list[str]:
        """How each action is written, from action 1 on. Python only."""
        if not self.named:
            return [str(self.written(action, self.base == 0)) for action in range(1, self.count + 1)]
        spelling, ends = self.spelling.array().tobytes(), self.ends.array().tolist()
        return [os.fsdecode(spelling[start:stop]) for start, stop in zip([0, *ends], ends)]

    def all_names(self) -> list[str]:
        """`names`, then the unknown ones read so far, which are the actions from K + 1 on. Python only."""
        return self.names() + os.fsdecode(self.unseen_spelling.array().tobytes()).split("\n")[:-1]

    def are_settled(self) -> bool:
        """Whether reading can no longer change them."""
        return not (self.collecting or self.lenient) if self.named else self.base != UNDECIDED

    def describe(self) -> str:
        if self.named:
            names = self.names()
            return ", ".join(names if len(names) <= _NAMES_SHOWN else [*names[:_NAMES_SHOWN], "…"])
        return f"0 to {self.count - 1}" if self.base == 0 else f"1 to {self.count}"

    def state(self) -> dict[str, Any]:
        return {"names": self.names()} if self.named else {"base": self.base}

    def restore(self, state: dict[str, Any]) -> None:
        """Take back what `state` gave. Names that are collected may still grow, so that a resumed model learns more."""
        if state.get("base", UNDECIDED) != UNDECIDED:
            if self.base not in (UNDECIDED, state["base"]):
                raise OptionError(f"--indexing cannot change: the model's classes start at {state['base']}")
            self.base = state["base"]
        names = state.get("names", ())
        self.restored = len(names) or self.count
        for text in map(_bytes_of, names[self.count :]):  # Not by `add`: format 1 may have a class for each spelling.
            self._enter(text, 0, len(text))
        for name in names:
            if not name.isascii():
                self.add(name)

    @inline
    def find(self, text: Vector[Byte], start: int, stop: int) -> int:
        """The action that a name stands for, or 0."""
        return self.actions[self.keys.find(key_of_bytes(text, start, stop))]

    @kernel
    def _spell(self, key: int, action: int) -> None:
        if not self.keys.find(key):
            self.keys.add(key)
            self.actions.push(action)

    @kernel
    def _enter(self, text: Vector[Byte], start: int, stop: int) -> int:
        put_text(self.spelling, text, start, stop)
        self.ends.push(len(self.spelling))
        self.count += 1
        self._spell(key_of_bytes(text, start, stop), self.count)
        return self.count

    @kernel
    def _collect(self, text: Vector[Byte], start: int, stop: int) -> int:
        if self.count == MOST_CLASSES:
            raise BadLine(TOO_MANY)
        is_ascii = True
        for at in range(start, stop):
            is_ascii &= text[at] < 0x80
        if is_ascii and not self.vetted:
            return self._enter(text, start, stop)
        self.new_name.size = 0
        put_text(self.new_name, text, start, stop)
        self.add_new_name.call()
        if not self.find(text, start, stop):
            raise BadLine("{refusal}")
        return self.find(text, start, stop)

    @kernel
    def _number_unseen(self, text: Vector[Byte], start: int, stop: int) -> int:
        key = key_of_bytes(text, start, stop)
        if self.unseen.find(key) or len(self.unseen) == MOST_CLASSES:
            return self.unseen.find(key) or MOST_CLASSES
        put_text(self.unseen_spelling, text, start, stop)
        self.unseen_spelling.push(NEWLINE)
        return self.unseen.add(key)

    @kernel
    def read(self, cursor: Cursor, text: Vector[Byte], start: int, stop: int) -> int:
        """The action that this text stands for; beyond K for an unknown name when `lenient`."""
        cursor.mark(start, stop)
        if self.named:
            action = self.find(text, start, stop)
            if action:
                return action
            if self.collecting:
                return self._collect(text, start, stop)
            if self.lenient:
                return self.count + self._number_unseen(text, start, stop)
            if self.collected:
                raise BadLine(
                    "'{text}' is a new class, which a model learns only from data that it can read twice; give a file"
                )
            raise BadLine("'{text}' is not one of the classes, which are {labels}")
        number = read_number(cursor, text, start, stop)
        if math.isnan(number):
            raise BadLine("'{text}' is not one of the classes {labels}; for names, leave the count out")
        if self.base == UNDECIDED and (number == 0 or number == self.count):
            self.base = int(number != 0)
        lowest = int(self.base != 0)
        if number != math.floor(number) or not lowest <= number < lowest + self.count:
            raise BadLine("'{text}' is not one of the classes, which are {labels}")
        return int(number) if number else self.count

    @kernel
    def written(self, action: int, zero_based: bool) -> int:
        return 0 if zero_based and action == self.count else action

    @kernel
    def put(self, out: Vector[Byte], action: int, zero_based: bool) -> None:
        """Append an action as the data spells it."""
        if self.named and 1 <= action <= self.count:
            put_text(out, self.spelling, self.ends[action - 2] if action > 1 else 0, self.ends[action - 1])
        else:
            put_integer(out, self.written(action, zero_based))
