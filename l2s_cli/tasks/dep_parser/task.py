"""The parser's options, its formats and its place in the model."""

import sys
from collections.abc import Callable
from typing import Any, ClassVar

from l2s_cli.sdk import (
    Batch,
    Byte,
    Format,
    Labels,
    Metric,
    Option,
    OptionError,
    Saved,
    SearchOptions,
    Section,
    Sentence,
    Settings,
    Task,
    Vector,
)
from l2s_cli.sdk.formats import Conllu, VwTrees, chosen_format
from l2s_cli.tasks.dep_parser import features
from l2s_cli.tasks.dep_parser.budget import Budget
from l2s_cli.tasks.dep_parser.decoder import Parser, parse_sentence
from l2s_cli.tasks.dep_parser.features import templates
from l2s_cli.tasks.dep_parser.state import MOVES
from l2s_cli.tasks.dep_parser.words import SeenColumns, WordReader

_SYSTEMS = {"hybrid": "hybrid", "eager": "eager", "1": "hybrid", "2": "eager"}
_VW_RELATIONS = 12
_SHOWN = 12
_LEARNING_RATE = 0.12
_UNTAGGED = "l2s: warning: the model expects UPOS, and parses poorly without; tag it first, with morph_tagger"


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
    feature_dropout = Option(
        0.0,
        "The chance that training leaves a feature out. It helps with predicted tags.",
        low=0,
        high=0.9,
        saved=Saved.DEFAULT,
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
    exact_costs = True  # Moves come with their exact costs, and every other decision is simply right or wrong.
    options = (ParserOptions,)
    refuses = ("indexing",)
    defaults: ClassVar[dict[str, Any]] = {
        "search_history_length": 0,
        "search_reduction": "softmax",
        "search_feature_inclusion": 0.5,
        "search_beam_training": "decisions",
    }

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        return {"learning_rate": _LEARNING_RATE} if SearchOptions(settings).search_reduction == "softmax" else {}

    def __init__(self, settings: Settings, labels: Labels) -> None:
        self.chosen = ParserOptions(settings)
        super().__init__(settings, labels)
        self.price, self.seen = self._price(), SeenColumns()
        # Prediction notices a missing column by the model's profile of its training data, which format 1 lacks.
        self.has_profile, self.warned = True, False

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
            if crosses := self.settings.given.keys() & {"quadratic", "cubic"}:
                raise OptionError(
                    f"--{min(crosses)} has no effect on parsing CoNLL-U, which has no namespaces; leave it out"
                )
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
        self.root = names.index(str(named)) + 1 if str(named) in names else 0

    def actions(self) -> dict[str, int]:
        relations = self.labels.count
        learners = {"move": len(MOVES), "left": relations, "right": relations, "lifted": 2, "lower": 1}
        if self.price is not None:
            learners |= {"cheap move": len(MOVES), "cheap relation": relations, "gate": 2}
        return learners

    def make_data(self) -> Parser:
        eager, dropout = self.chosen.transition_system == "eager", self.chosen.feature_dropout
        inner = [action for action in range(1, self.labels.count + 1) if action != self.root]
        return Parser(
            eager=eager,
            root_relation=self.root,
            inner_relations=inner or [self.root],
            reader=WordReader(self.seen),
            budget=Budget(self.price),
            move_features=templates(features.MOVE + (features.EAGER if eager else features.HYBRID), dropout),
            relation_features=templates(features.RELATION, dropout),
            lifted_features=templates(features.LIFTED),
            lower_features=templates(features.LOWER),
        )

    def state(self) -> dict[str, Any]:
        return {"columns": self.seen.in_training, "has_profile": self.has_profile}

    def restore(self, state: dict[str, Any]) -> None:
        self.seen.in_training, self.has_profile = state["columns"], state.get("has_profile", False)

    def metric(self) -> Metric:
        from l2s_cli.sdk.metrics import Attachment

        return Attachment(self.labels)

    def _warn_if_untagged(self) -> None:
        if self.seen.lacked_upos and not (self.has_profile or self.warned):
            print(_UNTAGGED, file=sys.stderr)
            self.warned = True

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        self._warn_if_untagged()
        super().write(batch, out)

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        shown = [sentence[at] for at in range(min(len(sentence), _SHOWN))]
        gold = [token.head if token.labelled else "?" for token in shown]
        return " ".join(map(str, gold)), " ".join(map(str, outputs[: 2 * _SHOWN : 2]))

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        self._warn_if_untagged()
        return list(zip(outputs[::2], map(label, outputs[1::2])))
