"""Options are declared once, beside the code that reads them, and serve the shell, Python and the model file.

Reading an option is recorded. That is how a model knows what to save, and how an option that nothing read is
refused rather than ignored.
"""

import enum
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from l2s_cli.errors import OptionError

T = TypeVar("T")


class Saved(enum.Enum):
    NO = enum.auto()
    DEFAULT = enum.auto()  # A reloaded model starts from it; giving it again overrides.
    FIXED = enum.auto()  # The weights mean nothing without it, so a different value is an error.


class Option(Generic[T]):
    """An attribute of a `Section`, named as on the command line.

    `kind` is the type of one value where the default does not show it. A tuple as the default makes the
    option repeatable. `choices` maps each spelling to its meaning. `bare` is the value when none follows.
    """

    def __init__(
        self,
        default: T,
        help: str,
        *,
        kind: type | None = None,
        short: str | None = None,
        metavar: str | None = None,
        choices: Mapping[str, Any] | Iterable[str] | None = None,
        low: float = -math.inf,
        high: float = math.inf,
        bare: str | None = None,
        saved: Saved = Saved.NO,
    ) -> None:
        self.default, self.help, self.short, self.metavar = default, help, short, metavar
        self.low, self.high, self.bare, self.saved = low, high, bare, saved
        self.repeats = isinstance(default, tuple)
        self.kind = kind or (str if default is None or self.repeats else type(default))
        self.choices = choices if isinstance(choices, Mapping | None) else {name: name for name in choices}

    def __set_name__(self, section: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, section: None, owner: type) -> Self: ...
    @overload
    def __get__(self, section: "Section", owner: type) -> T: ...
    def __get__(self, section: "Section | None", owner: type) -> "T | Self":
        return self if section is None else section.settings.read(self, self.default)

    def convert(self, given: Any) -> Any:
        """Check a value, given as text or as a Python value."""
        if not self.repeats:
            return self._convert_one(given)
        return tuple(map(self._convert_one, given if isinstance(given, list | tuple) else [given]))

    def _convert_one(self, given: Any) -> Any:
        if self.choices is not None:
            if str(given) not in self.choices:
                raise OptionError(f"--{self.name} is one of {', '.join(self.choices)}, not '{given}'")
            return self.choices[str(given)]
        if self.kind is bool:
            if given not in (True, False):
                raise OptionError(f"{self.name} is True or False, not {given!r}")
            return bool(given)
        if self.kind not in (int, float):
            if self.kind is str and self.name != "search_task" and not isinstance(given, str | os.PathLike):
                raise OptionError(f"{self.name} takes a string, not {given!r}")
            return os.fspath(given) if isinstance(given, os.PathLike) else given
        try:
            number = self.kind(str(given))
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and self.low <= number <= self.high):
            wanted = "a whole number" if self.kind is int else "a number"
            wanted += f" from {self.low:.10g}" * (self.low > -math.inf) + f" to {self.high:.10g}" * (
                self.high < math.inf
            )
            raise OptionError(f"--{self.name} takes {wanted}, not '{given}'")
        return number


class Settings:
    """The options of one run: those given, over those stored in the model that it started from."""

    def __init__(self, given: Mapping[str, Any], stored: Mapping[str, Any] | None = None) -> None:
        self.given = {name: value for name, value in given.items() if value is not None}
        self.stored = dict(stored or {})
        self.loaded = stored is not None
        self.to_save = dict(self.stored)
        self.defaults: dict[str, Any] = {}  # A task's own, in place of the declared ones.
        self._read: set[str] = set()

    def read(self, option: Option[Any], default: T) -> T:
        name = option.name
        self._read.add(name)
        value = self.stored.get(name, self.defaults.get(name, default))
        value = tuple(value) if option.repeats else value
        if name in self.stored and value not in (None, default, option.default) and not option.choices:
            value = option.convert(value)  # Kernels rely on the declared limits, whoever wrote the file.
        if name in self.given:
            before, value = value, option.convert(self.given[name])
            if option.saved is Saved.FIXED and self.loaded and value != before:
                was = f"with {before}" if before else "without it"
                raise OptionError(f"--{name} cannot change: the model was trained {was}; leave it out")
        if option.saved is not Saved.NO:
            self.to_save[name] = value
        return value  # type: ignore[no-any-return]

    def refuse_unread(self, job: str) -> None:
        if unread := [name for name in self.given if name not in self._read]:
            raise OptionError(f"--{unread[0]} has no effect on {job}; leave it out")


class Section:
    """A group of options, as `--help` shows them. An instance reads their values from the settings."""

    title: ClassVar[str] = "Task"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @classmethod
    def declared(cls) -> list[Option[Any]]:
        return [value for base in cls.__mro__[::-1] for value in vars(base).values() if isinstance(value, Option)]

    def get(self, name: str, default: T) -> T:
        """Read an option whose default depends on the job."""
        return self.settings.read(getattr(type(self), name), default)

    def given(self, name: str) -> bool:
        return name in self.settings.given


def declared_in(sections: Iterable[type[Section]]) -> list[Option[Any]]:
    return [option for section in sections for option in section.declared()]
