"""What the options of search mean for who rolls in and out at each stage of training."""

from itertools import accumulate

from l2s_cli.errors import OptionError
from l2s_cli.options import Settings
from l2s_cli.search.mixture import Mixture
from l2s_cli.search.options import ALGORITHMS, SearchOptions
from l2s_cli.search.pruning import Pruning
from l2s_cli.search.rollouts import Rollouts
from l2s_cli.search.searched_reference import ReferenceSearch
from l2s_cli.search.training import Trainer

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
    """The algorithm that the options describe. It checks them, and makes the mixtures and the trainer."""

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
        self.alpha = alpha if alpha is not None else _ALPHA if by_data else 0.0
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

    def check_training(self, exact_costs: bool) -> None:
        if self.options.search_bandit:
            self._refuse(list(_ROLLING), "under --search_bandit")
            if self.keeps_members or self.options.search_beam > 1:
                raise OptionError("--search_bandit trains one greedy policy, so neither a SEARN mixture nor a beam")
        rolls_out = self.roll_out != "none" and not (exact_costs and self.trusts_exact)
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
        if exact_costs or self.roll_in == self.roll_out == "learn":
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

    def mixture(self, policy: str, members: int) -> Mixture:
        """Who decides under a policy's name, once SEARN has finished so many members.

        After n of them, member i has the share β(1−β)^(n−i) and the reference (1−β)^n. Without the reference, the
        shares are scaled up.
        """
        weights = [(1 - self.beta) ** (members - member) for member in range(1, members + 1)]
        shares = [*(total / sum(weights) for total in accumulate(weights[:-1])), 1.0] if members else []
        if not policy.startswith("mix"):  # Under `none`, the roll-outs that a searched reference needs are its own.
            return Mixture(reference=policy != "learn", shares=shares)
        reference = (1 - self.beta) ** members if self.keeps_members else self.beta
        per_state = policy == "mix_per_state"
        return Mixture(
            reference=reference, first_reference=reference, decay=self.alpha, per_state=per_state, shares=shares
        )

    def trainer(self, members: int, decisions_learned: int) -> Trainer:
        options, reference = self.options, self.mixture("ref", members)
        return Trainer(
            rolling_in=self.mixture(self.roll_in, members).set(perturbation=options.search_perturb_oracle),
            rollouts=Rollouts(
                mixture=self.mixture(self.roll_out, members),
                reference=reference,
                learned=self.mixture("learn", members),
                pruning=Pruning(enabled=options.search_algorithm is None and not self.keeps_members),
                most_losses=options.search_rollout_num_steps,
            ),
            reference_search=ReferenceSearch(options.search_completions, options.search_subsample_time, reference),
            rolls_out=self.roll_out != "none",
            trusts_exact=self.trusts_exact,
            subsample=options.search_subsample_time,
            decisions_learned=decisions_learned,
        )
