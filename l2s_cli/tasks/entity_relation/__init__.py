"""Type the entities of a sentence, and find the relations between them."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import Any, ClassVar

from l2s_cli.sdk import (
    Block,
    Format,
    Metric,
    Option,
    OptionError,
    Saved,
    Search,
    Section,
    Sentence,
    Struct,
    Task,
    sentences,
)
from l2s_cli.sdk.vw import vw_sequences
from l2s_cli.tasks.entity_relation.corpus import Corpus
from l2s_cli.tasks.entity_relation.items import Rules, read_items
from l2s_cli.tasks.entity_relation.joint import Joint, decide_jointly
from l2s_cli.tasks.entity_relation.program import Solver
from l2s_cli.tasks.entity_relation.schema import VW_LABELS, VW_SCHEMA, Schema, observed_schema
from l2s_cli.tasks.entity_relation.stepwise import EASY_FIRST, ENTITIES_FIRST, decide_stepwise

_VW_LDF = 3  # VW's fourth order is its first, learned by another reduction.
# The program decides everything at once, so these options of search have nothing to act on.
_STEPWISE = ("beam", "algorithm", "rollin", "rollout", "interpolation", "alpha", "beta", "reduction", "history_length")


class RelationOptions(Section):
    title = "Entities and relations"
    constraints = Option(False, "Let a relation join only entities of fitting types.", saved=Saved.FIXED)
    search_order = Option(
        ENTITIES_FIRST,
        "0: entities first. 1: each pair right after its entities. 2: hard decisions may be put off. 3: as 0.",
        low=0,
        high=_VW_LDF,
        only=lambda options: not options.ilp,
        saved=Saved.FIXED,
    )
    entity_cost = Option(1.0, "The loss for a wrong type.", low=0, saved=Saved.DEFAULT)
    relation_cost = Option(1.0, "The loss for missing a relation.", low=0, saved=Saved.DEFAULT)
    relation_none_cost = Option(0.5, "The loss for a relation where there is none.", low=0, saved=Saved.DEFAULT)
    skip_cost = Option(
        0.01,
        "The loss for putting a decision off, in order 2.",
        low=0,
        saved=Saved.DEFAULT,
        only=lambda options: options.search_order == EASY_FIRST,
    )
    ilp = Option(False, "Decide all at once, under the constraints, by an integer linear program.", saved=Saved.FIXED)
    ilp_tolerance = Option(
        0.0,
        "Reuse an earlier solution even if its margins are off by this share. 0 is exact.",
        low=0,
        high=0.9,
        only=lambda options: options.ilp,
    )


class Data(Struct):
    rules: Rules
    uses_ilp: bool
    joint: Joint


class entity_relation(Task):
    """Type the given entities and find their relations, in CoNLL04's notations or VW's layout."""

    options = (RelationOptions,)
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0}
    solver: Solver | None = None

    @staticmethod
    def decoder(search: Search, tokens: Sentence, data: Data) -> None:
        items = read_items(search, tokens, data.rules)
        if data.uses_ilp:
            decide_jointly(search, tokens, items, data.rules, data.joint)
        else:
            decide_stepwise(search, tokens, items, data.rules)

    def reader(self) -> Format:
        if self.labels.collecting:
            return Corpus(self.labels)
        if self.labels.count != VW_LABELS:
            raise OptionError("entity_relation takes --search 10 for VW's layout, and no count for a corpus")
        self.labels.base, self.schema = 1, VW_SCHEMA
        return vw_sequences(self.settings, self.labels)

    def survey(self, blocks: Iterable[Block]) -> None:
        self.schema = observed_schema(sentences(blocks, self.labels), self.labels)

    def state(self) -> dict[str, Any]:
        return self.schema

    def restore(self, state: dict[str, Any]) -> None:
        self.schema = state

    def start(self, training: bool) -> None:
        options = RelationOptions(self.settings)
        self.rules = Rules(
            schema=Schema(**self.schema),
            skip=self.labels.count + 1,
            order=ENTITIES_FIRST if options.search_order == _VW_LDF else options.search_order,
            constrained=options.constraints,
            entity_cost=options.entity_cost,
            relation_cost=options.relation_cost,
            none_cost=options.relation_none_cost,
            skip_cost=options.skip_cost,
        )
        if options.ilp:  # The solver reuses earlier solutions, so it takes the examples in turn.
            self._check_ilp()
            self.solver = Solver(self.rules.schema, options.ilp_tolerance)
            self.data = Data(rules=self.rules, uses_ilp=True, joint=Joint(self.solver))

    def make_data(self) -> Struct:
        return self.data or Data(rules=self.rules)

    def _check_ilp(self) -> None:
        if not find_spec("highspy"):
            raise OptionError("--ilp needs highspy: pip install 'l2s-cli[ilp]'")
        for name in _STEPWISE:
            if f"search_{name}" in self.settings.given:
                raise OptionError(f"--search_{name} has no effect beside --ilp; leave it out")

    def actions(self) -> dict[str, int]:
        count = self.rules.skip if self.rules.order == EASY_FIRST else self.labels.count
        return {"entity": count, "pair": count}

    def metric(self) -> Metric:
        from l2s_cli.tasks.entity_relation.metric import EntitiesAndRelations

        return EntitiesAndRelations(self.labels, self.rules.schema)

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        return [label(output) for output in outputs if output]

    def summary(self) -> dict[str, str]:
        return self.solver.summary() if self.solver else {}
