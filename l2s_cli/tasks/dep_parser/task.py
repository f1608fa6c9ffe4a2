"""The parser's options, its formats and its place in the model."""

import copy
import sys
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.choice import chosen_format
from l2s_cli.formats.conllu import Conllu
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_trees import VwTrees
from l2s_cli.metrics.attachment import Attachment
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Byte, Vector
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.search.options import SearchOptions
from l2s_cli.search.task import Task
from l2s_cli.tasks.dep_parser import features
from l2s_cli.tasks.dep_parser.budget import Budget
from l2s_cli.tasks.dep_parser.decoder import LONGEST_IN_BEAM, Parser, parse_sentence
from l2s_cli.tasks.dep_parser.state import MOVES
from l2s_cli.tasks.dep_parser.templates import Templates
from l2s_cli.tasks.dep_parser.words import Annotations

_SYSTEMS = {"hybrid": "hybrid", "eager": "eager", "1": "hybrid", "2": "eager"}
_VW_RELATIONS = 12
_SHOWN = 12
_LEARNING_RATE = 0.12
_UNTAGGED = "l2s: warning: the model expects UPOS, and parses poorly without; tag it first, with a model for upos"


class ParserOptions(Section):
    title = "Dependency parser"
    transition_system = Option("eager", "Arc-hybrid (1) or arc-eager (2).", choices=_SYSTEMS, saved=Saved.FIXED)
    num_label = Option[int | None](
        None,
        f"The number of relations in VW text. By default that of --search, and at least {_VW_RELATIONS}.",
        kind=int,
        low=1,
        high=10_000,
        only=lambda options: chosen_format(options.settings) == "vw",
        saved=Saved.FIXED,
    )
    root_label = Option[str | None](
        None,
        "The relation that the root's arc has, and no other; 0 to learn it. By default one named root, if any.",
        metavar="RELATION",
        saved=Saved.FIXED,
    )
    feature_price = Option[float | None](
        None,
        "Compute costly features only where a guess without them has more than this chance of being wrong.",
        kind=float,
        low=0,
        high=0.99,
        saved=Saved.DEFAULT,
    )


class dep_parser(Task):
    """Parse each sentence into a labelled dependency tree, by shifts and reductions."""

    decoder = staticmethod(parse_sentence)
    hamming = True  # Moves come with their exact costs, and every other decision is simply right or wrong.
    options = (ParserOptions,)
    defaults: ClassVar[dict[str, Any]] = {
        "search_history_length": 0,
        "search_reduction": "softmax",
        "search_feature_inclusion": 0.5,
        "search_beam_training": "decisions",
    }
    data: Parser

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        return {"learning_rate": _LEARNING_RATE} if SearchOptions(settings).search_reduction == "softmax" else {}

    def __init__(self, settings: Settings, labels: Labels) -> None:
        self.chosen = ParserOptions(settings)
        super().__init__(settings, labels)
        self.warned = False
        self.data = self._new_parser()

    def _new_parser(self) -> Parser:
        eager = self.chosen.transition_system == "eager"
        return Parser(
            eager=eager,
            annotations=Annotations(),
            budget=Budget(self._price()),
            longest=LONGEST_IN_BEAM if SearchOptions(self.settings).search_beam > 1 else 0,
            move_features=Templates(features.MOVE + (features.EAGER if eager else features.HYBRID)),
            relation_features=Templates(features.RELATION),
            lifted_features=Templates(features.LIFTED),
            lower_features=Templates(features.LOWER),
        )

    def _price(self) -> float | None:
        price, search = self.chosen.feature_price, SearchOptions(self.settings)
        if price is not None and self.settings.loaded and self.settings.stored.get("feature_price") is None:
            raise OptionError("--feature_price needs a model that was trained with it, at any price")
        if price and search.search_beam * search.search_kbest > 1:
            raise OptionError("--feature_price is for greedy parsing; with a beam, give --feature_price 0")
        if price is not None and (search.search_algorithm or search.search_rollout):
            raise OptionError(
                "--feature_price learns from exact costs; leave out --search_algorithm and --search_rollout"
            )
        return price

    def reader(self) -> Format:
        name = chosen_format(self.settings)
        if name == "conllu":
            for option in self.settings.given.keys() & {"quadratic", "cubic"}:
                raise OptionError(f"--{option} has no effect on parsing CoNLL-U, which has no namespaces; leave it out")
            return Conllu(self.labels, gold=("head", "deprel"))
        if name != "vw":
            raise OptionError("dep_parser reads CoNLL-U or VW text; for ten columns, give --format conllu")
        if self.labels.named and self.labels.count:
            raise OptionError("relations in VW text are numbers; give --num_label in place of --named_labels")
        self.labels = Labels(self.chosen.num_label or max(self.labels.count, _VW_RELATIONS), base=1)
        return VwTrees(self.settings, self.labels)

    def start(self, training: bool) -> None:
        names, named = self.labels.names(), self.chosen.root_label
        if named is None:
            named = next((name for name in names if name.lower() == "root"), "0")
        if str(named) not in (*names, "0"):
            raise OptionError(f"--root_label is 0 or one of the relations, which are {self.labels.describe()}")
        root = names.index(str(named)) + 1 if str(named) in names else 0
        inner = [action for action in range(1, len(names) + 1) if action != root]
        self.data.set(relations=len(names), root_relation=root, inner_relations=inner or [root])

    def twin(self) -> "dep_parser":
        twin = copy.copy(self)
        twin.data = self._new_parser()
        twin.restore(self.state())
        twin.start(training=False)
        return twin

    def actions(self) -> Sequence[int]:
        return [
            len(MOVES),
            self.labels.count,
            self.labels.count,
            2,
            1,
            *self.data.budget.actions(len(MOVES), self.labels.count),
        ]

    def state(self) -> dict[str, Any]:
        return {"columns": self.data.annotations.trained}

    def restore(self, state: dict[str, Any]) -> None:
        self.data.annotations.trained = state["columns"]

    def metric(self) -> Metric:
        return Attachment(self.labels)

    def _warn_if_untagged(self) -> None:
        if self.data.annotations.untagged and not self.warned:
            print(_UNTAGGED, file=sys.stderr)
            self.warned = True

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        self._warn_if_untagged()
        super().write(batch, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        lines, block = visit.lines(), visit.block
        shown = [block.lines[at] for at in range(lines.first, min(lines.stop, lines.first + _SHOWN))]
        gold = [line.head if line.labelled else "?" for line in shown]
        heads = batch.outputs.array()[visit.first_output : visit.stop_output : 2][:_SHOWN].tolist()
        return " ".join(map(str, gold)), " ".join(map(str, heads))

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        self._warn_if_untagged()
        return list(zip(outputs[::2], map(label, outputs[1::2])))
