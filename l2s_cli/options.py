"""Options are declared once, beside the code that reads them, and serve the shell, Python and the model file.

Each part of a job (a learner, a format, a task) lists the options that it obeys in its `options`. A model saves the
listed ones that say so, and an option that is given but that no part lists is refused. Reading one changes nothing.
"""

import enum
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, overload

from l2s_cli.errors import OptionError

T = TypeVar("T")
Options: TypeAlias = "Iterable[type[Section] | Option[Any]]"  # A section stands for all of its options.


class Saved(enum.Enum):
    """Whether a model keeps an option."""

    NO = enum.auto()
    DEFAULT = enum.auto()  # A reloaded model starts from it; giving it again overrides.
    FIXED = enum.auto()  # The weights mean nothing without it, so a different value is an error.
    FIRST = enum.auto()  # A later run may give another value, but the model keeps its first.


class Need(enum.Flag):
    """What a job must have for an option to affect it."""

    NOTHING = 0
    TRAINING = enum.auto()
    PREDICTION = enum.auto()
    INPUT = enum.auto()  # Data that has an end, which a daemon lacks.
    EXAMPLES = enum.auto()  # Each example runs in this process, and not on a cluster.


class File(enum.Enum):
    """What a job does with the file that an option names."""

    READ = enum.auto()
    WRITTEN = enum.auto()


class Option(Generic[T]):
    """An attribute of a `Section`, named as on the command line.

    `kind` is the type of one value where the default does not show it. A tuple as the default makes the
    option repeatable. `choices` maps each spelling to its meaning. `bare` is the value when none follows.

    It has an effect only in a job that has all it `needs`, and `only` where that function of its section is true.
    Where a job lacks what it needs, the message ends in its `remedy`.
    If it names a `file`, the path is the first group of the pattern `path` in its value.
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
        needs: Need = Need.NOTHING,
        only: Callable[[Any], object] | None = None,
        file: File | None = None,
        path: str = "(.+)",
        remedy: str = "leave it out",
    ) -> None:
        self.default, self.help, self.short = default, help, short
        self.metavar = metavar or ("FILE" if file else None)
        self.low, self.high, self.bare, self.saved = low, high, bare, saved
        self.needs, self.only, self.file, self.path = needs, only, file, path
        self.remedy = remedy
        self.repeats = isinstance(default, tuple)
        self.kind = kind or (str if default is None or self.repeats else type(default))
        self.choices = choices if isinstance(choices, Mapping | None) else {name: name for name in choices}

    def __set_name__(self, section: "type[Section]", name: str) -> None:
        self.section, self.name = section, name

    @overload
    def __get__(self, section: None, owner: type) -> Self: ...
    @overload
    def __get__(self, section: "Section", owner: type) -> T: ...
    def __get__(self, section: "Section | None", owner: type) -> "T | Self":
        return self if section is None else section.settings.value(self)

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
        if self.kind in (int, float):
            return self._number(given)
        if self.kind is str and not isinstance(given, str | os.PathLike):
            raise OptionError(f"{self.name} takes a string, not {given!r}")
        return os.fspath(given) if isinstance(given, os.PathLike) else given

    def _number(self, given: Any) -> Any:
        try:
            number = self.kind(str(given))
        except ValueError:
            number = math.nan
        if math.isfinite(number) and self.low <= number <= self.high:
            return number
        wanted = "a whole number" if self.kind is int else "a number"
        if self.low > -math.inf:
            wanted += f" from {self.low:.10g}"
        if self.high < math.inf:
            wanted += f" to {self.high:.10g}"
        raise OptionError(f"--{self.name} takes {wanted}, not '{given}'")

    def paths_in(self, given: Any) -> list[re.Match[str]]:
        """Where a value names files: the first group of each match is a path."""
        values = self.convert(given) if self.repeats else [self.convert(given)]
        matches = (re.fullmatch(self.path, value, re.DOTALL) for value in values if isinstance(value, str))
        return [match for match in matches if match]


class Settings:
    """The options of one run, which never change.

    An option's value is the one `given`, else the one `stored` in the model that the run started from, else that in
    `defaults`, else its declared default. `files` are the names of the input, from which a format may be told.
    """

    def __init__(
        self,
        given: Mapping[str, Any],
        stored: Mapping[str, Any] | None = None,
        files: Iterable[str] = (),
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        self.given = MappingProxyType({name: value for name, value in given.items() if value is not None})
        self.stored = MappingProxyType(dict(stored or {}))
        self.defaults = MappingProxyType(dict(defaults or {}))
        self.loaded, self.files = stored is not None, tuple(files)

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Settings":
        """A copy with more defaults, such as a task's own."""
        return Settings(self.given, self.stored if self.loaded else None, self.files, {**self.defaults, **defaults})

    def value(self, option: Option[T]) -> T:
        name = option.name
        value: Any = self.stored.get(name, self.defaults.get(name, option.default))
        if option.repeats:
            value = tuple(value)
        if name in self.stored and value not in (None, option.default) and not option.choices:
            value = option.convert(value)  # Kernels rely on the declared limits, whoever wrote the file.
        if name in self.given:
            before, value = value, option.convert(self.given[name])
            if option.saved is Saved.FIXED and self.loaded and value != before:
                was = f"with {before}" if before else "without it"
                raise OptionError(f"--{name} cannot change: the model was trained {was}; leave it out")
        return value  # type: ignore[no-any-return]

    def _applies(self, option: Option[Any]) -> bool:
        return option.only is None or bool(option.only(option.section(self)))

    def saved(self, options: Options) -> dict[str, Any]:
        """What a model keeps, given the options that its parts obey."""
        kept = dict(self.stored)
        for option in declared_in(options):
            if option.saved is Saved.NO or (option.saved is Saved.FIRST and option.name in kept):
                continue
            if self._applies(option):
                kept[option.name] = self.value(option)
            else:
                kept.pop(option.name, None)
        return kept

    def check(self, options: Options, job: str, lacks: Mapping[Need, str]) -> None:
        """Refuse what is given with a bad value, or to no effect on a job whose parts obey these options.

        `job` is what messages call the job. `lacks` has what they call it for each need that it does not meet.
        """
        obeyed = {option.name: option for option in declared_in(options)}
        for name in self.given:
            option = obeyed.get(name)
            if option is None or not self._applies(option):
                raise OptionError(f"--{name} has no effect on {job}; leave it out")
            for need, title in lacks.items():
                if need in option.needs:
                    raise OptionError(f"--{name} has no effect on {title}; {option.remedy}")
            self.value(option)

    def paths(self, options: Options, use: File) -> dict[str, list[str]]:
        """The files that the given options name for reading, or for writing, by the option's shortest spelling."""
        return {
            option.short or f"--{option.name}": [match[1] for match in option.paths_in(self.given[option.name])]
            for option in declared_in(options)
            if option.file is use and option.name in self.given
        }


class Section:
    """A group of options, as `--help` shows them. An instance reads their values from the settings."""

    title: ClassVar[str] = "Task"
    _declared: ClassVar[tuple[Option[Any], ...]] = ()

    def __init_subclass__(cls) -> None:
        members = (value for base in cls.__mro__[::-1] for value in vars(base).values())
        cls._declared = tuple(value for value in members if isinstance(value, Option))

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @classmethod
    def declared(cls) -> list[Option[Any]]:
        return list(cls._declared)

    @classmethod
    def without(cls, *left_out: Option[Any]) -> list[Option[Any]]:
        return [option for option in cls.declared() if option not in left_out]

    def get(self, name: str, default: T) -> T:
        """An option's value, or `default` if it has none."""
        value = getattr(self, name)
        return default if value is None else value

    def given(self, name: str) -> bool:
        return name in self.settings.given


def declared_in(options: Options) -> list[Option[Any]]:
    return [option for part in options for option in ([part] if isinstance(part, Option) else part.declared())]
