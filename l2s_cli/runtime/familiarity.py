"""Noticing input that the model cannot use: another tag set, a namespace left out, a task edited since training.

The input is divided into parts: its namespaces or columns, and the features that a task makes itself. For each part,
training keeps the hashes of its commonest values and the share of the part that they made up. Prediction says so when
they make up far less of its input.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import DEFAULT_NAMESPACE, Block, Line
from l2s_cli.features.hashing import MASK, key_of_bytes
from l2s_cli.formats.printing import printable
from l2s_cli.native import Struct, Vector, entry, kernel
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.options import OWN_TASK
from l2s_cli.runtime.stage import Stage, restoring

# A part is a namespace's first byte, or one of these.
_OWN_FEATURES = 256
_FIRST_COLUMN = 257

_EMPTY = ord("_")
_SPARSER = 64  # The sample takes this many examples, then every second one for as long, then every third…
_MOST_OF_AN_EXAMPLE = 200
_MOST_OWN_FEATURES = 10_000
_ENOUGH_EXAMPLES = 200  # Prediction judges its input once the sample has so many.
_COMMON_VALUES = 64
_MOST_VALUES = 4 * _COMMON_VALUES  # Training that goes on with other data adds that data's common values.

NOTE = "common_values"
# For each part: its common "values", the "share" of the part that they made up, and the share of examples "without" it.
Profile = dict[str, dict[str, Any]]
Integers = NDArray[np.int64]


class _Sample(Struct):
    """The values of a few hundred examples. Which those are depends on their positions alone."""

    columns: Vector[int]  # Those that the model reads. Without any, it reads namespaces.
    parts: Vector[int]
    values: Vector[int]
    owners: Vector[int]  # For each value, the number of its example in the sample.
    examples: int
    seen: int
    next_position: int


@kernel
def _add_value(sample: _Sample, part: int, value: int) -> None:
    sample.parts.push(part)
    sample.values.push(value & MASK)
    sample.owners.push(sample.examples)


@kernel
def _add_line(sample: _Sample, block: Block, line: Line) -> None:
    for column in sample.columns:
        if line.first_field + column < line.stop_field:
            field = block.fields[line.first_field + column]
            if field.stop > field.start + 1 or block.text[field.start] != _EMPTY:
                _add_value(sample, _FIRST_COLUMN + column, key_of_bytes(block.text, field.start, field.stop))
    if not len(sample.columns):
        for at in range(line.first_span, line.stop_span):
            span = block.spans[at]
            for feature in range(span.first, min(span.stop, span.first + _MOST_OF_AN_EXAMPLE)):
                _add_value(sample, span.namespace, block.index[feature])


@entry
def _add_examples(sample: _Sample, batch: Batch) -> None:
    while sample.next_position < sample.seen + len(batch.visits):
        visit = batch.visits[sample.next_position - sample.seen]
        example, start = visit.example(), len(sample.values)
        for number in range(example.first, example.stop):
            if len(sample.values) < start + _MOST_OF_AN_EXAMPLE:
                _add_line(sample, visit.block, visit.block.lines[number])
        sample.examples += 1
        sample.next_position += 1 + sample.next_position // _SPARSER
    sample.seen += len(batch.visits)


def _counted(values: Integers) -> tuple[Integers, Integers]:
    """The different values, and how often each occurs. `np.unique` would cost a short job an import."""
    ranked = np.sort(values)
    edges = np.flatnonzero(np.diff(ranked, prepend=-1, append=-1))
    return ranked[edges[:-1]], np.diff(edges)


def _count_among(values: Integers, known: NDArray[Any]) -> int:
    """How many of the values are among the known ones, which are sorted."""
    return int((np.searchsorted(known, values, "right") - np.searchsorted(known, values, "left")).sum())


class Sampling(Callback):
    def start(self, job: Job) -> None:
        self.watch(job.stage)

    def watch(self, stage: Stage) -> None:
        self.stage, self.sample, self.is_sampling = stage, _Sample(), True
        self.own_features: list[int] = []
        # Only a task that is given apart from its model can have changed since training.
        self.own_features_wanted = _MOST_OWN_FEATURES if stage.saved_options.get("search_task") == OWN_TASK else 0

    def before_batch(self, batch: Batch) -> None:
        batch.feature_keys_wanted = self.own_features_wanted - len(self.own_features) if self.is_sampling else 0

    def after_batch(self, batch: Batch) -> None:
        if not self.is_sampling:
            return
        if not self.sample.seen:  # A new model knows its columns only once some have been read.
            self.sample.set(columns=list(self.stage.format.used_columns().values()))
        _add_examples(self.sample, batch)
        if len(batch.feature_keys):
            self.own_features += batch.feature_keys.array().tolist()
            del self.own_features[self.own_features_wanted :]
            batch.feature_keys.size = 0  # A pipe's batch is used again.
            self.before_batch(batch)

    def parts(self) -> Iterator[tuple[int, Integers, int]]:
        """Each part, its values in order, and the number of examples that lack it."""
        parts, values, owners = self.sample.parts.array(), self.sample.values.array(), self.sample.owners.array()
        for part in np.flatnonzero(np.bincount(parts)).tolist():
            yield part, values[parts == part], self.sample.examples - len(_counted(owners[parts == part])[0])
        if self.own_features:
            yield _OWN_FEATURES, np.array(self.own_features) & MASK, 0

    def profile(self) -> Profile:
        """Common values come from a part's first half, and their share from its second, so it is not flattered."""
        profile = {}
        for part, values, lacking in self.parts():
            early, late = np.array_split(values, 2)
            seen, counts = _counted(early)
            common = np.sort(seen[np.argsort(-counts, kind="stable")[:_COMMON_VALUES]])
            profile[str(part)] = {
                "values": common.astype(np.uint32),
                "share": _count_among(late, common) / max(len(late), 1),
                "without": (lacking + 1) / (self.sample.examples + 2),
            }
        return profile


def merged(earlier: Profile | None, later: Profile) -> Profile:
    """The profile of a model that was trained on both: it expects only what they agree on."""
    if earlier is None:
        return later
    profile = {}
    for part in sorted(earlier.keys() & later.keys()):
        one, other = earlier[part], later[part]
        values = _counted(np.concatenate([one["values"], other["values"]]).astype(np.int64))[0]
        profile[part] = {
            "values": values[:_MOST_VALUES].astype(np.uint32),
            "share": min(one["share"], other["share"]) if len(values) <= _MOST_VALUES else 0.0,
            "without": max(one["without"], other["without"]),
        }
    return profile


class Profiling(Sampling):
    """Keeps the profile of the training data in the model."""

    def after_pass(self, job: Job) -> None:
        if self.is_sampling and self.sample.examples:
            earlier = self.stage.notes.get(NOTE)
            with restoring(earlier):
                self.stage.notes[NOTE] = merged(earlier, self.profile())
        self.is_sampling = False


class Comparing(Sampling):
    """Says once if the input to prediction is far from the model's profile."""

    def start(self, job: Job) -> None:
        super().start(job)
        self.warn, self.is_sampling = job.warn, NOTE in job.stage.notes

    def after_batch(self, batch: Batch) -> None:
        super().after_batch(batch)
        if self.is_sampling and self.sample.examples >= _ENOUGH_EXAMPLES:
            self._judge()

    def finish(self, job: Job) -> None:
        if self.is_sampling and self.sample.examples:
            self._judge()

    def _judge(self) -> None:
        self.is_sampling = False
        with restoring(self.stage.notes):
            findings = list(self._findings(self.stage.notes[NOTE]))
        if findings:
            self.warn(f"far fewer features are known than in training: {'; '.join(findings)}")

    def _findings(self, profile: Profile) -> Iterator[str]:
        found = {part: values for part, values, _ in self.parts()}
        for part, usual in sorted((int(part), usual) for part, usual in profile.items()):
            if (title := _title(part, self.stage.format.used_columns())) is None:
                continue
            if part not in found:
                if usual["without"] < 0.1 and usual["without"] ** self.sample.examples < 0.005:
                    yield f"nothing is given for {title}"
                continue
            known, expected = _count_among(found[part], usual["values"]), usual["share"] * len(found[part])
            if usual["share"] >= 0.15 and expected >= 20 and known < expected / 4:
                share = known / len(found[part])
                yield f"the values that made up {usual['share']:.0%} of {title} make up {share:.0%} here"


def _title(part: int, columns: Mapping[str, int]) -> str | None:
    """What messages call a part; None for a column that this input's format does not have."""
    if part == _OWN_FEATURES:
        return "the task's own features"
    if part >= _FIRST_COLUMN:
        return next((name for name, column in columns.items() if column == part - _FIRST_COLUMN), None)
    return "the unnamed namespace" if part == DEFAULT_NAMESPACE else f"namespace {printable(chr(part))}"
