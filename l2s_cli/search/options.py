"""The options of search."""

from l2s_cli.options import Option, Saved, Section

_REDUCTIONS = ("hinge", "softmax", "perceptron", "csoaa", "wap")
_POLICIES = {"learn": "learn", "ref": "ref", "mix_per_state": "mix_per_state", "mix_per_roll": "mix_per_roll"}
_POLICIES |= {"policy": "learn", "oracle": "ref", "mix": "mix_per_roll"}
# Each algorithm's roll-in, roll-out and interpolation.
ALGORITHMS: dict[str, tuple[str, str, str | None]] = {
    "searn": ("mix_per_state", "mix_per_state", "policy"),
    "dagger": ("mix_per_state", "none", "data"),
    "aggrevate": ("mix_per_state", "ref", "data"),
    "lols": ("learn", "mix_per_roll", None),
    "laso": ("learn", "mix_per_roll", None),  # Only examples with no reference are rolled out.
}
_KEPT = Saved.DEFAULT


class SearchOptions(Section):
    title = "Search"
    search_reduction = Option("hinge", "The cost-sensitive learner.", choices=_REDUCTIONS, saved=Saved.FIXED)
    search_beam = Option(1, "Keep this many hypotheses, in training and prediction.", low=1, high=100_000, saved=_KEPT)
    search_beam_training = Option(
        "paths",
        "Under a beam, learn from its whole paths (LaSO), or from single decisions as without one.",
        choices=("paths", "decisions"),
        saved=_KEPT,
    )
    search_history_length = Option(1, "Condition on this many earlier actions.", low=0, high=100, saved=Saved.FIXED)
    search_max_bias_ngram_length = Option(
        1, "Make features of runs of earlier actions up to this length.", low=0, high=100, saved=Saved.FIXED
    )
    search_max_quad_ngram_length = Option(
        0, "Cross such runs, up to this length, with the other features.", low=0, high=100, saved=Saved.FIXED
    )
    search_condition_feature_value = Option(1.0, "The value of the features of earlier actions.", saved=Saved.FIXED)
    search_feature_inclusion = Option(
        1.0,
        "The chance that an update gives a new feature weights. Below 1, most rare features stay out of the model.",
        low=0.001,
        high=1,
        saved=_KEPT,
    )
    search_algorithm = Option[str | None](
        None,
        "A preset for those below. By default LaSO in a beam, else LOLS with only the roll-outs that can matter.",
        choices=list(ALGORITHMS),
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
    search_alpha = Option[float | None](
        None,
        "The rate at which mixtures leave the reference, per decision learned from. [0.001 under data interpolation]",
        kind=float,
        low=0,
        high=1,
        saved=_KEPT,
    )
    search_beta = Option[float | None](
        None,
        "The newest policy's share of a SEARN mixture; elsewhere, the reference's share at the start. [0.5]",
        kind=float,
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
    search_interpret = Option(False, "Run the task's decoder in the interpreter, as for a debugger.")
    search_must_compile = Option(False, "Stop with an error if the task's decoder does not compile.")
    search_linear_ordering = Option(
        False, "Learn from decisions in the order made. This is always so; VW needs the flag."
    )
    search_perturb_oracle = Option(
        0.0, "The chance that the reference takes a random action while rolling in.", low=0, high=1, saved=_KEPT
    )
    search_completions = Option(
        1,
        "Where the task gives no reference, search for one, keeping this many completions; 0 for no search.",
        low=0,
        high=100_000,
        saved=_KEPT,
    )
    search_bandit = Option(
        0.0,
        "Learn only from the loss of the structure shown, exploring with this chance.",
        metavar="EPSILON",
        low=0,
        high=1,
        saved=_KEPT,
    )
    search_kbest = Option(1, "Predict up to this many answers, each under its rank and score.", low=1, high=100_000)
