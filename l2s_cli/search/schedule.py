"""The options of search, and what they mean for who rolls in and out at each stage of training."""

from itertools import accumulate

from l2s_cli.errors import OptionError
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.reductions import cost_sensitive
from l2s_cli.search.engine import Engine
from l2s_cli.search.run import Mixture

REDUCTIONS = {
    "hinge": cost_sensitive.HINGE,
    "softmax": cost_sensitive.SOFTMAX,
    "perceptron": cost_sensitive.PERCEPTRON,
    "csoaa": cost_sensitive.REGRESSION,
    "wap": cost_sensitive.ALL_PAIRS,
}
_POLICIES = {"learn": "learn", "ref": "ref", "mix_per_state": "mix_per_state", "mix_per_roll": "mix_per_roll"}
_POLICIES |= {"policy": "learn", "oracle": "ref", "mix": "mix_per_roll"}
# Each algorithm's roll-in, roll-out and interpolation.
_ALGORITHMS: dict[str, tuple[str, str, str | None]] = {
    "searn": ("mix_per_state", "mix_per_state", "policy"),
    "dagger": ("mix_per_state", "none", "data"),
    "aggrevate": ("mix_per_state", "ref", "data"),
    "lols": ("learn", "mix_per_roll", None),
}
_KEPT = Saved.DEFAULT


class SearchOptions(Section):
    title = "Search"
    search_reduction = Option("hinge", "The cost-sensitive learner.", choices=list(REDUCTIONS), saved=Saved.FIXED)
    search_beam = Option(1, "Keep this many hypotheses, in training and prediction.", low=1, high=100_000, saved=_KEPT)
    search_history_length = Option(1, "Condition on this many earlier actions.", low=0, high=100, saved=Saved.FIXED)
    search_max_bias_ngram_length = Option(
        1, "Make features of runs of earlier actions up to this length.", low=0, high=100, saved=Saved.FIXED
    )
    search_max_quad_ngram_length = Option(
        0, "Cross such runs, up to this length, with the other features.", low=0, high=100, saved=Saved.FIXED
    )
    search_condition_feature_value = Option(1.0, "The value of the features of earlier actions.", saved=Saved.FIXED)
    search_algorithm = Option[str | None](
        None,
        "A preset for the options below. Without one: LOLS, with no roll-outs where the task's costs are exact.",
        choices=list(_ALGORITHMS),
        saved=_KEPT,
    )
    search_rollin = Option[str | None](None, "Who reaches the states to learn from.", choices=_POLICIES, saved=_KEPT)
    search_rollout = Option[str | None](
        None,
        "Who finishes the structure after a trial action.",
        choices=_POLICIES | {"none": "none"},
        saved=_KEPT,
    )
    search_interpolation = Option[str | None](
        None,
        "How mixtures leave the reference: with the data seen, or with each new policy as in SEARN.",
        choices=("data", "policy"),
        saved=_KEPT,
    )
    search_alpha = Option(
        1e-3,
        "Under data interpolation, the rate of leaving the reference per decision.",
        low=0,
        high=1,
        saved=_KEPT,
    )
    search_beta = Option(
        0.5,
        "The newest policy's share of a SEARN mixture; under LOLS, the reference's.",
        low=1e-6,
        high=1,
        saved=_KEPT,
    )
    search_passes_per_policy = Option(1, "The passes that train each policy of a SEARN mixture.", low=1, saved=_KEPT)
    search_rollout_num_steps = Option(
        0, "End a roll-out after this many calls of loss; 0 for never.", low=0, saved=_KEPT
    )
    search_subsample_time = Option(
        0.0,
        "Learn from this fraction of the decisions or, from 1 up, about this many an example.",
        low=0,
        saved=_KEPT,
    )
    search_no_caching = Option(False, "Do not reuse answers among roll-outs. Changes nothing but the time.")


class Schedule:
    def __init__(self, settings: Settings) -> None:
        options = SearchOptions(settings)
        roll_in, roll_out, interpolation = _ALGORITHMS[options.search_algorithm or "lols"]
        if options.given("search_alpha"):
            interpolation = interpolation or "data"
        self.interpolation = options.search_interpolation or interpolation
        if self.interpolation and not options.search_algorithm:  # As in VW, both sides then mix.
            roll_in = roll_out = "mix_per_state"
        if self.interpolation == "data" and options.given("search_alpha"):
            settings.to_save["search_interpolation"] = "data"
        self.roll_in, self.roll_out = options.search_rollin or roll_in, options.search_rollout or roll_out
        self.alpha, self.beta = options.search_alpha, options.search_beta
        self.passes_per_policy = options.search_passes_per_policy
        if options.given("search_passes_per_policy") and not self.keeps_members:
            raise OptionError("--search_passes_per_policy needs --search_algorithm searn")
        asked_for = options.search_rollout or options.search_algorithm
        self.engine_values = {
            "alpha": self.alpha,
            "anneals_in": self.interpolation == "data" and self.roll_in.startswith("mix"),
            "anneals_out": self.interpolation == "data" and self.roll_out.startswith("mix"),
            "rolls_out": self.roll_out != "none",
            "trusts_exact": self.roll_out == "ref" or not asked_for,
            "rollout_losses": options.search_rollout_num_steps,
            "subsample": options.search_subsample_time,
        }

    @property
    def keeps_members(self) -> bool:
        return self.interpolation == "policy"

    def apply(self, engine: Engine, members: int, predicts_by_members: bool) -> None:
        """Set the mixtures, given how many policies SEARN has finished.

        After n of them, policy i has the share β(1−β)^(n−i) and the reference (1−β)^n. Prediction drops the
        reference and scales the rest up.
        """
        weights = [(1 - self.beta) ** (members - member) for member in range(1, members + 1)]
        shares = [*(total / sum(weights) for total in accumulate(weights[:-1])), 1.0] if members else []
        mixed = (1 - self.beta) ** members if self.keeps_members else self.beta

        def mixture(policy: str) -> Mixture:
            reference = {"ref": 1.0, "learn": 0.0, "none": 0.0}.get(policy, mixed)
            return Mixture(reference=reference, per_state=policy == "mix_per_state", shares=shares)

        engine.set(rolling_in=mixture(self.roll_in), rolling_out=mixture(self.roll_out), **self.engine_values)
        engine.learned = Mixture(shares=shares if predicts_by_members else [])
