"""Choosing a job's scorer and its update rule, from the options and from how the learner will train it."""

from l2s_cli.errors import OptionError
from l2s_cli.options import Options, Section, Settings, declared_in
from l2s_cli.scorers.linear.table import TRAINING_PLANES, Table
from l2s_cli.scorers.losses import LossOptions
from l2s_cli.scorers.options import ScorerOptions, Use
from l2s_cli.scorers.rule import Rule
from l2s_cli.scorers.rules import RULES
from l2s_cli.scorers.rules.adagrad import AdaGrad
from l2s_cli.scorers.rules.vw import VwOptions, VwRule
from l2s_cli.scorers.scorer import Scorer, ScorerState

VW_BITS = 18
_MOST_CLASSES_IN_WHOLE_ROWS = 128

_RULES_OPTIONS = declared_in(part for rule in RULES for part in rule.options(Use()))
SECTIONS: list[type[Section]] = list(dict.fromkeys([ScorerOptions, LossOptions, *(o.section for o in _RULES_OPTIONS)]))


def asks_for_regression(settings: Settings) -> bool:
    """Whether options of VW's own loss or update are given. VW's command lines for search mean regression by them."""
    return any(settings.given.get(option.name, False) is not False for option in declared_in([LossOptions, VwOptions]))


def _rule(settings: Settings, use: Use) -> type[Rule]:
    if use.dual_c is not None:
        return Rule
    named = {rule: flag.name for rule in RULES for flag in rule.flags() if settings.value(flag)}
    if len(named) > 1:
        one, other, *_ = named.values()
        raise OptionError(f"--{one} and --{other} are different update rules; a model can have only one")
    return next(iter(named), VwRule if use.rate is None else AdaGrad)


class ScorerChoice:
    """A kind of scorer. `settings` are those given, with its defaults filled in."""

    def __init__(self, settings: Settings, use: Use) -> None:
        self.use, self.rule = use, _rule(settings, use)
        bits = {"bit_precision": VW_BITS} if use.flat else {}
        self.settings = settings.with_defaults(bits | self.rule.defaults(settings, use) | dict(settings.defaults))

    def options(self) -> Options:
        """Those that it obeys."""
        obeyed = [*ScorerOptions.without(ScorerOptions.learning_rate), *self.rule.options(self.use)]
        if self.use.dual_c is not None:
            return obeyed
        flags = [flag for rule in RULES for flag in rule.flags()]
        return [*obeyed, *flags, LossOptions] if self.use.rate is None else [*obeyed, *flags]

    def make(self, classes: int, training: bool, state: ScorerState | Scorer | None = None) -> Scorer:
        """A scorer that starts afresh or from a state. Unless `training`, it can only score."""
        use, bits = self.use, ScorerOptions(self.settings).bit_precision
        key_bits = 32 if bits is None else bits - (classes - 1).bit_length()  # As in VW, the classes share the bits.
        if key_bits < 0:
            raise OptionError(f"-b {bits} has no room for {classes} classes; raise it")
        in_blocks = use.rate is not None and classes > _MOST_CLASSES_IN_WHOLE_ROWS
        table = Table(classes, key_bits, TRAINING_PLANES if training else 1, in_blocks)
        scorer = Scorer(table, self.rule(self.settings, use, table), use)
        if training:
            table.check_room()
            table.set(inclusion=use.inclusion, is_selective=use.selective or use.inclusion < 1)
            table.fetches_whole_rows = use.flat
            self._load_rule(scorer.rule, classes)
        if state is not None:
            scorer.restore(state)
        return scorer

    def _load_rule(self, rule: Rule, classes: int) -> None:
        if self.use.dual_c is not None:
            rule.penalise_lazily(self.use.dual_c * ScorerOptions(self.settings).l1, 0.0, adaptive=False)
        elif self.use.rate is not None:
            measurement = rule.measurement()
            rule.set(descend_address=rule.descent().load(), measure_address=measurement.load() if measurement else 0)
        else:
            rule.fit_all_address = rule.regression(classes).load()
            if self.use.combines:
                rule.fit_one_address = rule.regression(1).load()
