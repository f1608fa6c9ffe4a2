"""Feature templates for formats of columns, such as `suffix3@-1+shape`, and the format that applies them."""

import itertools
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.features.embeddings import Embeddings, embed, table_of
from l2s_cli.features.extractor import COLUMN, FIRST, HERE, LAST, LIST, TRAIT, Extractor, extract
from l2s_cli.features.hashing import key
from l2s_cli.features.lexicon import LONGEST_AFFIX, TRAIT_NAMES, Lexicon
from l2s_cli.features.template_language import parse_template
from l2s_cli.features.word_lists import WordLists, add_list
from l2s_cli.formats import template_sets
from l2s_cli.formats.accents import composed
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import LARGEST_EXAMPLE
from l2s_cli.formats.printing import printable
from l2s_cli.formats.rows import RowFormat
from l2s_cli.formats.source import Source
from l2s_cli.formats.template_options import TemplateOptions
from l2s_cli.formats.template_sets import CROSSED_NAMESPACE, PLAIN_NAMESPACE
from l2s_cli.formats.vector_file import read_vectors
from l2s_cli.formats.word_sample import WordSample
from l2s_cli.native import Byte, Vector
from l2s_cli.options import Options, Settings

_LINES_A_WORD = 5  # Ample room for empty lines and comments.
LABEL_PREFIX = "label+"
NEEDS_OWN_FEATURES = "this model has features of your own, so each token is a word and a dictionary, given in Python"
_CRFPP_MACRO = re.compile(r"%x\[\s*([-+]?\d{1,9}),\s*(\d{1,9})\]")
_ANCHORS: dict[tuple[str, ...], int] = {(): HERE, ("first",): FIRST, ("last",): LAST}


class _Part(NamedTuple):
    """A part as it is hashed into its template's name."""

    attribute: str
    anchor: int
    lowest: int  # It gives a feature for each offset from this to the next, and they are not told apart.
    highest: int


def _parts(template: str, known: Mapping[str, Any]) -> list[_Part]:
    parts = []
    for name, (place, *more) in parse_template(template.removeprefix(LABEL_PREFIX)):
        if more or place.path not in _ANCHORS:
            raise OptionError(f"the template {template} reads a task's state; here a place is an offset, first or last")
        if name not in known:
            names = [one for one in known if not one.startswith(("prefix", "suffix"))]
            names += [f"{affix}1 to {affix}{LONGEST_AFFIX}" for affix in ("prefix", "suffix")]
            raise OptionError(f"the template {template} reads '{name}', but this input offers only {', '.join(names)}")
        parts.append(_Part(name, _ANCHORS[place.path], place.lowest, place.highest))
    if sum(part.lowest < part.highest for part in parts) > 1:
        raise OptionError(f"the template {template} has several ranges; give it one at most")
    return parts


def _extractor(
    templates: Sequence[str], columns: Mapping[str, int], lists: Mapping[str, Any]
) -> tuple[Extractor, list[str]]:
    """An extractor, and the template behind each of the features that it gives a word."""
    extractor = Extractor(lexicon=Lexicon(), lists=WordLists())
    known = {name: (TRAIT, number) for name, number in TRAIT_NAMES.items()}
    known |= {name: (COLUMN, number) for name, number in columns.items()}
    for number, (name, entries) in enumerate(lists.items()):
        known[name], text = (LIST, number), Vector[int](Byte)
        text.assign(entries)
        add_list(extractor.lists, number, extractor.lexicon, text)
    used: dict[tuple[int, int], int] = {}
    all_parts, made, expanded, seeds = [], [], [], set()
    for template in sorted(templates, key=lambda template: template.startswith(LABEL_PREFIX)):
        parts = _parts(template, known)
        namespace = CROSSED_NAMESPACE if template.startswith(LABEL_PREFIX) else PLAIN_NAMESPACE
        if (seed := key(namespace, *parts)) not in seeds:
            seeds.add(seed)
            for offsets in itertools.product(*(range(part.lowest, part.highest + 1) for part in parts)):
                for part, offset in zip(parts, offsets):
                    all_parts.append((used.setdefault(known[part.attribute], len(used)), part.anchor, offset))
                made.append((seed, len(all_parts), ord(namespace)))
                expanded.append(template)
    reach = max(abs(offset) for _, _, offset in all_parts)
    return extractor.set(attributes=list(used), parts=all_parts, templates=made, reach=reach), expanded


def _listed(given: Sequence[str]) -> list[str]:
    """The templates that --template gives. CRF++'s, or a file of them, get an error that shows how ours differ."""
    for one in given:
        if one not in TRAIT_NAMES and os.path.isfile(one):  # noqa: PTH113 (Path raises for a name that is too long)
            lines = Path(one).read_text(errors="replace").splitlines()
            for number, line in enumerate(lines, 1):
                if _CRFPP_MACRO.search(line):
                    raise DataError.at(one, number, _crfpp_advice(line))
            raise OptionError(f"--template takes the templates themselves, and {one} is a file; give what it holds")
        if _CRFPP_MACRO.search(one):
            raise OptionError(_crfpp_advice(one))
    return " ".join(given).replace(",", " ").split()


def _crfpp_advice(template: str) -> str:
    cells = [(int(row), int(column)) for row, column in _CRFPP_MACRO.findall(template)]
    ours = "+".join(f"{f'col{column + 1}' if column else 'word'}@{row}" for row, column in cells)
    return (
        f"'{printable(template.strip())}' is a CRF++ template; write it as --template {ours}, or use the built-in ones"
    )


def _read_lists(given: Iterable[str]) -> dict[str, NDArray[np.uint8]]:
    lists: dict[str, NDArray[np.uint8]] = {}
    for name, _, path in (one.partition("=") for one in given):
        if not (path and name.isidentifier()) or name in (*TRAIT_NAMES, *lists, "label"):
            raise OptionError(f"--word_list takes a new name and a file, as in cities=cities.txt, not '{name}'")
        try:
            lines = composed(b"".join(Source(path).pieces())).decode().split("\n")
        except UnicodeDecodeError:
            raise DataError(f"{path}: a word list must be UTF-8; convert it") from None
        lists[name] = np.frombuffer("".join(f"{line.strip()}\n" for line in lines).encode(), np.uint8)
    return lists


class Templated(RowFormat):
    """A format of columns whose words get features. The model keeps the templates and word lists themselves."""

    has_templates = True

    def __init__(self, settings: Settings, rows: RowFormat, options: Options = ()) -> None:
        """`options` are those by which the rows were laid out."""
        self.options = [TemplateOptions, *options]
        self.name = rows.name
        self.rows, self.labels = rows, rows.labels
        self.wordless_starts, self.unlabelled_hint = rows.wordless_starts, rows.unlabelled_hint
        chosen = TemplateOptions(settings)
        self.base, self.chosen_columns = chosen.base_templates, chosen.feature_columns
        self.added = _listed(chosen.template)
        self.lists = {} if settings.loaded else _read_lists(chosen.word_list)
        self.vectors: dict[str, Any] | None = None
        if chosen.word_vectors is not None and not settings.loaded:
            words, values, _ = read_vectors(Source(chosen.word_vectors))
            self.vectors = table_of(
                [unicodedata.normalize("NFC", word) for word in words], values, chosen.vector_dimensions
            )
        self.embeddings = Embeddings.of(self.vectors) if self.vectors else None
        self.templates: list[str] = []
        self.extractor: Extractor | None = None  # Made once the data has shown its columns.
        self.expanded: list[str] = []  # Then, the template of each of a word's features. A range gives several.
        self.takes_own_features = False  # Whether each word comes with a dictionary of the user's.
        self.own_names: dict[int, str] | None = None  # If they are wanted, the names of those by their hashes.
        self.cutting: dict[str, Any] | None = None  # How to cut raw text so that it gives such words as training's.
        self._sample = WordSample()

    @property
    def divisible(self) -> bool:  # type: ignore[override]
        return self.rows.divisible

    def _chosen_columns(self) -> list[str]:
        if self.chosen_columns is None:
            return self.rows.feature_columns()
        names = [] if self.chosen_columns == "none" else self.chosen_columns.lower().split(",")
        return [f"col{name}" if name.isdecimal() else name for name in names]

    def _first_templates(self, block: Block) -> list[str]:
        base, classes = self.base, list(map(self.labels.parts_of, self.labels.names()))
        if base == template_sets.SPANS:
            actions = block.lines.array()["action"][: template_sets.WORDS_SEEN].tolist()
            seen = [classes[action - 1] for action in actions if 0 < action <= len(classes)]
            base = template_sets.for_spans(seen, bool(self._chosen_columns()))
        if taken := self.lists.keys() & self.rows.input_columns().keys():
            raise OptionError(f"--word_list {min(taken)} has the name of a column; choose another")
        listed = [template for name in self.lists for template in template_sets.for_word_list(name)]
        if templates := template_sets.built_in(base, self._chosen_columns()) + listed + self.added:
            return templates
        raise OptionError("--base_templates none leaves no features; add some with --template")

    def state(self) -> dict[str, Any]:
        lists = [{"name": name, "entries": entries} for name, entries in self.lists.items()]
        own = {
            "templates": self.templates,
            "lists": lists,
            "vectors": self.vectors,
            "own_features": self.takes_own_features,
        }
        return self.rows.state() | own | {"cutting": self.cutting or self._sample.cutting()}

    def restore(self, state: dict[str, Any]) -> None:
        self.rows.restore(state)
        self.composes = self.rows.composes
        self.templates = list(map(str, state["templates"]))
        self.takes_own_features = bool(state.get("own_features"))
        self.lists = {one["name"]: one["entries"] for one in state["lists"]}
        self.vectors, self.cutting = state.get("vectors"), state.get("cutting")
        self.embeddings = Embeddings.of(self.vectors) if self.vectors else None

    def chunks(self, source: Source, cursor: Cursor, limit: int = LARGEST_EXAMPLE) -> Iterator[bytearray]:
        """The words that choose the templates come in one chunk, however the input arrives."""
        chunks, first = super().chunks(source, cursor, limit), bytearray()
        if self.base == template_sets.SPANS and not self.templates:
            for chunk in chunks:
                first += chunk
                if first.count(b"\n") > _LINES_A_WORD * template_sets.WORDS_SEEN:
                    break
        return itertools.chain([first] if first else [], chunks)

    def prepare(self, cursor: Cursor, block: Block) -> None:
        self.rows.prepare(cursor, block)

    def parse(self, cursor: Cursor, block: Block) -> None:
        first = len(block.examples)
        try:
            self.rows.parse(cursor, block)
        finally:  # The examples before a bad one are used too.
            self.add_features(block, first)

    def parse_until_error(self, cursor: Cursor, block: Block) -> DataError | None:
        error = super().parse_until_error(cursor, block)
        if error and self.name == "conll" and self.labels.lenient and block.source.endswith(".txt"):
            return DataError(f"{error}; or, if the file is raw text, give --format text")
        return error

    def add_features(self, block: Block, first: int, with_own: bool = False) -> None:
        """Give features to the words of a block's examples, from one of them on. Their fields must be filled.

        `with_own` says that the caller adds any features of the user's own.
        """
        if len(block.examples) > first:
            if self.takes_own_features and not with_own:
                raise OptionError(NEEDS_OWN_FEATURES)
            if self.extractor is None:
                self.templates = self.templates or self._first_templates(block)
                self.extractor, self.expanded = _extractor(self.templates, self.rows.input_columns(), self.lists)
            extract(self.extractor, block, first)
            if self.name == "conll" and not (self.labels.lenient or self.cutting):
                self._sample.add(block, first)
            if self.embeddings is not None:
                embed(self.embeddings, block, first)

    def _read_columns(self) -> dict[str, int]:
        templates = self.templates or [*self._chosen_columns(), *self.added]
        named = set(re.findall(r"[\w:]+", " ".join(templates)))
        return {name: field for name, field in self.rows.input_columns().items() if name in named}

    def gold_columns(self) -> Iterable[int]:
        return self.rows.gold_columns()

    def used_columns(self) -> dict[str, int]:
        titles = {re.sub(r"^COL(?=\d)", "column ", name.upper()): field for name, field in self._read_columns().items()}
        return {"the words": self.rows.word_field()} | titles if self.templates else {}

    def places(self, count: int) -> list[int]:
        """The fields that a token's values fill, the word's first. A new model takes tokens to have `count` values."""
        word = self.rows.word_field(count)
        offered = self.rows.input_columns()
        return [word, *sorted({*self._read_columns().values(), *map(offered.__getitem__, self.rows.feature_columns())})]

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        self.rows.write(batch, out)
