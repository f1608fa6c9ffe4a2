"""Cost-sensitive learning from VW text: costs listed on a line, or a line for each candidate."""

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, gather
from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Struct, entry, kernel
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.cost_sensitive import ALL_PAIRS, CostSensitive, learn
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.flat_answers import Candidates, CheapestClasses
from l2s_cli.reductions.line_predictor import LinkOptions
from l2s_cli.reductions.probabilities import LogLoss
from l2s_cli.reductions.problems import ANY_COST, Problem, Problems
from l2s_cli.scorers import LossOptions


class Chooser(Struct):
    classifier: CostSensitive
    pipeline: FeaturePipeline
    problems: Problems
    problem: Problem
    next_problems: Problems  # The next visit's candidates, while the current ones are learned from.


@kernel
def _pose_classes(chooser: Chooser, visit: Visit) -> None:
    """The listed classes, or all of them if the line lists none."""
    problems, line, classes = chooser.problems, visit.first_line(), chooser.classifier.scorer.classes
    problems.clear()
    gather(chooser.pipeline, visit.block, visit.example().first, NO_LINE, problems.features)
    chooser.problem.stop_fixed = len(problems.features)
    for at in range(line.first_cost, line.stop_cost):
        listed = visit.block.costs[at]
        if listed.action <= classes:  # Beyond them is a name that training never saw.
            visit.labelled |= problems.add_choice(listed.action, listed.action - 1, listed.cost).has_cost()
    if not len(problems.choices):
        for place in range(classes):
            action = (place or classes) if line.zero_based else place + 1
            problems.add_choice(action, action - 1, UNKNOWN_COST)


@kernel
def _pose_candidates(chooser: Chooser, visit: Visit, problems: Problems) -> None:
    """A candidate for each line, numbered by its place unless it has an id."""
    block, lines = visit.block, visit.example()
    problems.clear()
    shared = lines.first if visit.first_line().shared else NO_LINE
    for at in range(lines.first + (shared != NO_LINE), lines.stop):
        line, choice = block.lines[at], problems.add_choice(len(problems.choices) + 1, 0, UNKNOWN_COST)
        if line.stop_cost > line.first_cost:
            choice.action, choice.cost = (
                block.costs[line.first_cost].action,
                block.costs[line.first_cost].cost,
            )
        choice.first = len(problems.features)
        gather(chooser.pipeline, block, at, shared, problems.features)
        choice.stop = len(problems.features)
        visit.labelled |= line.labelled


@kernel
def _judge(chooser: Chooser, visit: Visit) -> None:
    """Record the winner. Its loss is, as in VW, its cost: less the least cost, except among candidates."""
    problems, problem = chooser.problems, chooser.problem
    place, highest = problems.best_place(problem, ANY_COST), -ANY_COST
    if not problem.has_candidates:  # Of equal classes the lowest wins, in whatever order they are listed.
        wrap = chooser.classifier.scorer.classes + (not visit.first_line().zero_based)
        for at in range(place + 1, len(problems.choices)):
            one, other = problems.choices[at], problems.choices[place]
            if one.estimate == other.estimate and one.action % wrap < other.action % wrap:
                place = at
    best = problems.choices[place]
    visit.prediction, visit.score = best.action, place
    if visit.labelled:
        for choice in problems.choices:
            highest = max(highest, choice.cost if choice.has_cost() else highest)
        visit.loss = min(best.cost, highest) - (0.0 if problem.has_candidates else problems.least_cost(problem))


@entry
def _choose(chooser: Chooser, batch: Batch) -> None:
    problem, scorer, has_next = chooser.problem, chooser.classifier.scorer, False
    for visit in batch:
        if has_next:
            scorer.finish_preparing()
            chooser.problems, chooser.next_problems, has_next = chooser.next_problems, chooser.problems, False
        elif problem.has_candidates:
            _pose_candidates(chooser, visit, chooser.problems)
        else:
            _pose_classes(chooser, visit)
        problems = chooser.problems
        problem.stop_choice, visit.weight, visit.features = len(problems.choices), 1.0, len(problems.features)
        if not problem.stop_choice:
            continue
        learning = visit.learn and visit.labelled
        problems.estimate(scorer, problem, learning)
        problems.favour(problem, batch.offsets)
        _judge(chooser, visit)
        if batch.keeps_scores or problem.has_candidates:
            for choice in problems.choices:
                batch.add_score(visit, 0, choice.action, choice.estimate)
        if learning:
            has_next = problem.has_candidates and scorer.can_prepare_ahead() and batch.done + 1 < len(batch.visits)
            if has_next:
                _pose_candidates(chooser, batch[batch.done + 1], chooser.next_problems)
                scorer.prepare_ahead(chooser.next_problems.inputs)
            learn(chooser.classifier, problems, problem)
            scorer.end_example(1.0)


class _FlatCosts(FlatLearner):
    method: int
    has_candidates: bool
    scores_are_costs = True

    def build(self) -> None:
        self.chooser = Chooser(
            classifier=CostSensitive(method=self.method, scorer=self.scorer, targets=self.targets),
            pipeline=self.pipeline,
            problems=Problems(),
            next_problems=Problems(),
            problem=Problem(importance=1.0, has_candidates=self.has_candidates),
        )

    def process(self, batch: Batch) -> None:
        _choose(self.chooser, batch)


class ListedCosts(_FlatCosts):
    """`--csoaa` and `--wap`."""

    title, has_candidates = "--csoaa or --wap", False

    def __init__(self, settings: Settings, classes: int, method: int) -> None:
        self.method, self.combines = method, method == ALL_PAIRS
        super().__init__(settings, vw_labels.COSTS, Labels.from_options(settings, classes))
        self.answers = CheapestClasses(self.labels)

    def options(self) -> Options:
        return [*super().options(), *self.labels.options()]


class CandidateCosts(_FlatCosts):
    """`--csoaa_ldf` and `--wap_ldf`: label-dependent features."""

    title, has_candidates, combines = "label-dependent features", True, True

    def __init__(self, settings: Settings, method: int) -> None:
        super().__init__(settings, vw_labels.CANDIDATE, multiline=True)
        self.method, self.shows = method, LinkOptions(settings).one_of("csoaa_rank", "probabilities")
        self.answers = Candidates(LossOptions(settings).loss_function, self.shows)
        if self.shows == "probabilities":
            self.log_loss = LogLoss()
            if LinkOptions(settings).link == "glf1":
                raise OptionError("--probabilities has a logistic link of its own; leave --link out")

    def options(self) -> Options:
        link = [LinkOptions.link] if self.shows == "probabilities" else []
        return [*super().options(), LinkOptions.csoaa_rank, LinkOptions.probabilities, *link]

    def process(self, batch: Batch) -> None:
        first = batch.done
        super().process(batch)
        if self.log_loss is not None:
            self.log_loss.add_candidates(batch, first)
