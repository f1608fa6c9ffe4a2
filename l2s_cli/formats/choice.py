"""Which format a task's tokens come in."""

from pathlib import PurePath

from l2s_cli.errors import OptionError
from l2s_cli.formats import conllu, vw_labels
from l2s_cli.formats.conll import Conll
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.templates import Templated
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Option, Options, Saved, Section, Settings

FORMATS = ("vw", "conll", "conllu")
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_PREDICTABLE = ("lemma", "upos", "xpos", "feats", "deprel", "misc")


class FormatOptions(Section):
    title = "Columns"
    format = Option[str | None](
        None,
        "A task's input format. By default the file's extension, then the model's format, then vw.",
        choices=FORMATS,
        saved=Saved.FIRST,
    )
    label_column = Option[str | None](
        None,
        "The label's column: a number from 1 (the last by default), or in CoNLL-U a name (upos). Several are joined.",
        metavar="C,…",
        saved=Saved.FIXED,
    )


def _by_extension(name: str) -> str | None:
    path = PurePath(name.lower())
    extension = (path.with_suffix("") if path.suffix in _COMPRESSED else path).suffix[1:]
    return extension if extension in FORMATS else None


def chosen_format(settings: Settings) -> str:
    """One of FORMATS. A new model keeps it, for input whose name says nothing."""
    found = sorted(filter(None, set(map(_by_extension, settings.files))))
    options, trained = FormatOptions(settings), settings.stored.get("format")
    given = options.format if options.given("format") else None
    if len(found) > 1 and not given:
        raise OptionError(f"the files are in different formats, {' and '.join(found)}; give those of one at a time")
    name = given or (found[0] if found else trained or "vw")
    if trained not in (None, name) and (trained, name) != ("conllu", "conll"):
        raise OptionError(f"the model was trained on {trained}, so it cannot read {name}; mend the input or --format")
    return name


def options_of(format: Format, settings: Settings) -> Options:
    """The options that a task's format obeys, with those that chose it."""
    options = list(format.options)
    if format.name and settings.given.get("format", format.name) == format.name:
        options.append(FormatOptions.format)
    if isinstance(format, Templated):
        options.append(FormatOptions.label_column)
    return options


def defaults_of(format: Format) -> dict[str, str | None]:
    """What the choice of a format has settled, so that the model keeps it."""
    return {"format": format.name, "label_column": "upos" if format.name == "conllu" else None}


def _numbered(columns: list[str]) -> list[int]:
    if not all(column.isdecimal() and int(column) > 1 for column in columns):
        raise OptionError("--label_column takes numbers from 2 for CoNLL columns; for names, give --format conllu")
    return [*{int(column) - 1 for column in columns}]


def _named(columns: list[str]) -> list[int]:
    if not set(columns) <= set(_PREDICTABLE):
        raise OptionError(f"--label_column for CoNLL-U is one or more of {', '.join(_PREDICTABLE)}")
    return [*{conllu.NAMES.index(column) for column in columns}]


def token_format(settings: Settings, labels: Labels) -> Format:
    """A format with a label and features for each token."""
    name, trained = chosen_format(settings), settings.stored.get("format")
    if name == "vw":
        return VwText(settings, vw_labels.CLASS, labels, multiline=True)
    if "conllu" in (name, trained):
        columns = _named(str(FormatOptions(settings).get("label_column", "upos")).lower().split(","))
        rows = conllu.Conllu(labels, columns) if name == "conllu" else Conll.of_words(labels, len(columns))
        return Templated(settings, rows, reads_all_columns=False)
    given = FormatOptions(settings).label_column
    return Templated(settings, Conll(labels, _numbered(given.split(",") if given else [])), reads_all_columns=True)
