"""What the options of search mean for who rolls in and out at each stage of training."""

from itertools import accumulate

from l2s_cli.errors import OptionError
from l2s_cli.options import Settings
from l2s_cli.search.completions import Completions
from l2s_cli.search.engine import Engine
from l2s_cli.search.options import ALGORITHMS, SearchOptions
from l2s_cli.search.run import Mixture

_ALPHA, _BETA = 1e-3, 0.5
# The options that steer roll-in and roll-out, each with the value, if any, that describes training in a beam too.
_ROLLING = {"search_algorithm": "laso", "search_rollin": "learn", "search_rollout": "none"} | dict.fromkeys(
    (
        "search_interpolation",
        "search_alpha",
        "search_beta",
        "search_passes_per_policy",
        "search_rollout_num_steps",
        "search_subsample_time",
        "search_perturb_oracle",
        "search_completions",
    )
)


class Schedule:
    """In a mixture, the reference's share is its base times (1−α)ⁿ, after learning from n decisions."""

    def __init__(self, settings: Settings) -> None:
        options = self.options = SearchOptions(settings)
        algorithm, alpha, beta = options.search_algorithm, options.search_alpha, options.search_beta
        roll_in, roll_out, interpolation = ALGORITHMS[algorithm or "lols"]
        self.interpolation = options.search_interpolation or interpolation or ("data" if alpha is not None else None)
        if self.interpolation and not algorithm:  # As in VW, both sides then mix.
            roll_in = roll_out = "mix_per_state"
        elif options.search_perturb_oracle and not algorithm:
            roll_in = "ref"
        self.roll_in, self.roll_out = options.search_rollin or roll_in, options.search_rollout or roll_out
        by_data = self.interpolation == "data"
        self.alpha = _ALPHA * by_data if alpha is None else alpha
        self.beta = beta or (1.0 if by_data else _BETA)
        self.keeps_members = self.interpolation == "policy"
        self.passes_per_policy = options.search_passes_per_policy
        self.trusts_exact = algorithm in (None, "laso") and not (
            options.search_rollout or options.search_rollout_num_steps
        )
        defaults = {option.name: option.default for option in options.declared()} | dict(settings.defaults)
        # Those that the user set, now or for the model that is being resumed.
        self.rolling_options = [
            name for name, in_beam in _ROLLING.items() if getattr(options, name) not in (in_beam, defaults[name])
        ]

    def _refuse(self, names: list[str], reason: str) -> None:
        for name in names:
            if self.options.given(name):
                raise OptionError(f"--{name} has no effect {reason}; leave it out")

    def check_prediction(self) -> None:
        steering = [name for name in _ROLLING if not (self.keeps_members and name == "search_beta")]
        self._refuse([*steering, "search_bandit", "search_beam_training", "search_feature_inclusion"], "on prediction")

    def check_training(self, hamming: bool) -> None:
        if self.options.search_bandit:
            self._refuse(list(_ROLLING), "under --search_bandit")
            if self.keeps_members or self.options.search_beam > 1:
                raise OptionError("--search_bandit trains one greedy policy, so neither a SEARN mixture nor a beam")
        rolls_out = self.roll_out != "none" and not (hamming and self.trusts_exact)
        if not rolls_out:
            self._refuse(["search_rollout_num_steps"], "where nothing is rolled out")
        if not (
            self.keeps_members or self.roll_in.startswith("mix") or (rolls_out and self.roll_out.startswith("mix"))
        ):
            self._refuse(["search_alpha", "search_beta", "search_interpolation"], "where no mixture rolls in or out")
        if not self.keeps_members:
            self._refuse(["search_passes_per_policy"], "without --search_algorithm searn")
        if self.options.search_beam == 1:
            self._refuse(["search_beam_training"], "without --search_beam")
        if self.roll_in == "learn":
            self._refuse(["search_perturb_oracle"], "where the reference never rolls in")
        if hamming or self.roll_in == self.roll_out == "learn":
            self._refuse(["search_completions"], "where no reference is searched for")

    def trains_in_beam(self, averaged: bool) -> bool:
        """LaSO, unless the options ask for roll-outs or the learner can only learn one decision at a time."""
        options = self.options
        possible = options.search_beam > 1 and averaged and not (self.rolling_options or self.keeps_members)
        wanted = options.search_beam_training == "paths"
        if options.search_algorithm == "laso" or (wanted and options.given("search_beam_training")):
            if self.rolling_options:
                raise OptionError(f"--{self.rolling_options[0]} has no effect on LaSO; leave it out")
            if not possible:
                raise OptionError(
                    "LaSO needs --search_beam above 1, and --search_reduction hinge, perceptron or softmax"
                )
            return True
        return possible and wanted

    def apply(self, engine: Engine, members: int, predicts_by_members: bool) -> None:
        """Set the mixtures, given how many policies SEARN has finished.

        After n of them, policy i has the share β(1−β)^(n−i) and the reference (1−β)^n. Prediction drops the
        reference and scales the rest up.
        """
        weights = [(1 - self.beta) ** (members - member) for member in range(1, members + 1)]
        shares = [*(total / sum(weights) for total in accumulate(weights[:-1])), 1.0] if members else []
        mixed = (1 - self.beta) ** members if self.keeps_members else self.beta

        def mixture(policy: str) -> Mixture:
            if not policy.startswith("mix"):  # With no roll-out, those that a searched reference needs are its own.
                return Mixture(reference=policy != "learn", shares=shares)
            per_state = policy == "mix_per_state"
            return Mixture(reference=mixed, fresh=mixed, fading=self.alpha, per_state=per_state, shares=shares)

        options = self.options
        engine.run.perturbation = options.search_perturb_oracle
        engine.set(
            rolling_in=mixture(self.roll_in),
            rolling_out=mixture(self.roll_out),
            reference=mixture("ref"),
            unaided=mixture("learn"),
            learned=Mixture(shares=shares if predicts_by_members else []),
            completions=Completions(width=options.search_completions),
            next_completions=Completions(width=options.search_completions),
            rolls_out=self.roll_out != "none",
            trusts_exact=self.trusts_exact,
            rollout_losses=options.search_rollout_num_steps,
            subsample=options.search_subsample_time,
        )
