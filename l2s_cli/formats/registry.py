"""The formats that a task's tokens may come in, and the choice among them.

A new format is one entry in `FORMATS`. Each imports its reader only when it is chosen, which keeps start-up short.
"""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from l2s_cli.errors import OptionError
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.options import Option, Options, Saved, Section, Settings

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_UPOS = "upos"


class Registration(NamedTuple):
    extensions: tuple[str, ...]
    # Makes a reader of tokens with labels and features. The flag says that the labels are span tags.
    tokens: Callable[[Settings, Labels, bool], Format]
    also_reads: tuple[str, ...] = ()  # The other formats that a model trained on this one takes.
    label_column: str | None = None  # Its default.
    predicts: str | None = None  # The format that such a model takes by default, if that is another.


def _vw_tokens(settings: Settings, labels: Labels, spans: bool) -> Format:
    from l2s_cli.formats import vw_labels
    from l2s_cli.formats.vw_text import VwText

    return VwText(settings, vw_labels.CLASS, labels, multiline=True)


def _conll_tokens(settings: Settings, labels: Labels, spans: bool) -> Format:
    from l2s_cli.formats.conll import Conll
    from l2s_cli.formats.templates import Templated

    options = FormatOptions(settings)
    columns = options.label_column.split(",") if options.label_column else []
    if settings.stored.get("format", "conll") != "conll":
        rows = Conll.of_words(labels, len(set(columns)) or 1)
    elif all(column.isdecimal() and int(column) > 0 for column in columns):
        word = None if options.word_column is None else options.word_column - 1
        rows = Conll(labels, sorted({int(column) - 1 for column in columns}), word)
    else:
        raise OptionError("--label_column takes numbers from 1 for CoNLL columns; for names, give --format conllu")
    return Templated(settings, rows, [FormatOptions.label_column, FormatOptions.word_column])


def _conllu_tokens(settings: Settings, labels: Labels, spans: bool) -> Format:
    from l2s_cli.formats.conllu import Conllu
    from l2s_cli.formats.templates import Templated

    names = FormatOptions(settings).get("label_column", _UPOS).split(",")
    if "head" in map(str.lower, names):
        raise OptionError("--label_column cannot be head; to predict heads, give --search_task dep_parser")
    return Templated(settings, Conllu(labels, names, spans), [FormatOptions.label_column])


def _text_tokens(settings: Settings, labels: Labels, spans: bool) -> Format:
    from l2s_cli.formats.texts import Texts

    options, name = FormatOptions(settings), chosen_format(settings)
    if not settings.loaded and name == "text":
        raise OptionError("raw text has no labels to learn from; train on JSON Lines or columns, and then predict it")
    if settings.stored.get("format") == "conllu":
        raise OptionError("this model was trained on the words of a treebank alone, so it cannot read text")
    return Texts(settings, labels, name, options.label_column, [FormatOptions.label_column], options.given("format"))


FORMATS = {
    "vw": Registration((".vw",), _vw_tokens),
    # The reader tells a spreadsheet's user how to save it.
    "conll": Registration((".conll", ".csv"), _conll_tokens, also_reads=("jsonl", "text")),
    "jsonl": Registration((".jsonl", ".json", ".ndjson"), _text_tokens, also_reads=("text", "conll"), predicts="text"),
    "text": Registration((), _text_tokens),
    "conllu": Registration((".conllu", ".conllup"), _conllu_tokens, also_reads=("conll",), label_column=_UPOS),
}


class FormatOptions(Section):
    title = "Columns"
    format = Option[str | None](
        None,
        "A task's input format. By default the file's extension, then the model's format, then vw.",
        choices=list(FORMATS),
        saved=Saved.FIRST,
    )
    label_column = Option[str | None](
        None,
        "The label's column: a number from 1 (the last by default), or in CoNLL-U a name (upos). Several are joined."
        " In JSON, the labels' key.",
        metavar="C,…",
        saved=Saved.FIXED,
    )
    word_column = Option[int | None](
        None,
        "The word's column in CoNLL, from 1. By default the first that is neither a label nor a numbering.",
        kind=int,
        metavar="C",
        low=1,
        saved=Saved.FIXED,
    )
    objects = Option(
        False,
        "A task of your own takes each example as the Python object that it is, not as a list of tokens.",
        saved=Saved.FIXED,
    )


def by_extension(name: str) -> str | None:
    path = PurePath(name.lower())
    extension = (path.with_suffix("") if path.suffix in _COMPRESSED else path).suffix
    return next((name for name, format in FORMATS.items() if extension in format.extensions), None)


def chosen_format(settings: Settings) -> str:
    """The name of the input's format: as --format says, or the files' extension, or the model."""
    found = sorted(filter(None, set(map(by_extension, settings.files))))
    options, trained = FormatOptions(settings), settings.stored.get("format")
    given = options.format if options.given("format") else None
    if len(found) > 1 and not given:
        raise OptionError(f"the files are in different formats, {' and '.join(found)}; give those of one at a time")
    name = given or (found[0] if found else (trained and FORMATS[trained].predicts) or trained or "vw")
    if trained not in (None, name) and name not in FORMATS[trained].also_reads:
        raise OptionError(f"the model was trained on {trained}, so it cannot read {name}; mend the input or --format")
    return name


def token_format(settings: Settings, labels: Labels, spans: bool = False) -> Format:
    """The input's format, with a label and features for each token. `spans` says that the labels are span tags."""
    return FORMATS[chosen_format(settings)].tokens(settings, labels, spans)


def options_of(format: Format, settings: Settings) -> Options:
    """The options that a task's format obeys, with the one that chose it."""
    was_chosen = format.name and settings.given.get("format", format.name) == format.name
    return [*format.options, FormatOptions.format] if was_chosen else format.options


def defaults_of(format: Format) -> dict[str, str | None]:
    """What the choice of a format has settled, so that the model keeps it."""
    return {"format": format.name, "label_column": FORMATS[format.name].label_column if format.name else None}
