"""Beam search over any decoder.

A hypothesis is a path of actions. To extend one, the decoder is run along it, from its latest checkpoint if the
task has a `steps` loop, and halted at the next decision. Each round extends the hypotheses that are in the
earliest step of that loop, so that those compared have read equally far; the others wait.
"""

import math
from typing import NamedTuple

from l2s_cli.features.batch import Batch
from l2s_cli.native import Struct, Vector, entry, inline, kernel
from l2s_cli.reductions.problems import Problem, Problems
from l2s_cli.search.checkpoints import NO_CHECKPOINT
from l2s_cli.search.engine import MOST_WORK, Engine, TaskBug, TooLong, begin_visit, end_visit, execute
from l2s_cli.search.hypotheses import NONE, ROOT, Node, Shortlist, Tree
from l2s_cli.search.run import DECODE, NEVER, NOT_REPEATED, NOT_RESUMED, PEEK

_DEEP = 1000  # A task that has made this many decisions is taken to make one for each token at least.
_TOO_LONG = (
    f"a beam would replay more than {MOST_WORK:,} decisions on this example, which is the limit; "
    "split it, or mark the task's loop with search.steps"
)


class Answer(Struct):
    place: int  # Of its visit.
    first_output: int
    stop_output: int
    score: float


class Ranked(NamedTuple):
    outputs: list[int]
    score: float


class Beam(Struct):
    # Whether scores were trained as sums over paths. If not, each decision's are made log-probabilities.
    sums_scores: bool
    ranks: bool  # Whether to list each example's complete hypotheses in `answers`, worst first.
    answers: Vector[Answer]
    tree: Tree
    live: Vector[int]  # The hypotheses, best first.
    shortlist: Shortlist
    child: Node  # Scratch: the hypothesis being offered to the shortlist.
    lookback: int  # How far before a checkpoint the task has been seen to read the path.

    def __init__(self, width: int, ranks: bool, sums_scores: bool) -> None:
        super().__init__(sums_scores=sums_scores, ranks=ranks)
        self.set(tree=Tree(), shortlist=Shortlist(width), child=Node(number=NONE))

    @inline
    def begin(self, engine: Engine, learning: bool) -> None:
        self.lookback = engine.run.setup.history_length + 1
        self.shortlist.keeps_good = learning
        self.tree.clear()
        self.live.size = 0
        self.live.push(ROOT)

    def ranking(self, batch: Batch, count: int) -> list[list[Ranked]]:
        """For each visit, so many of the best answers that differ, best first. Python only."""
        found: list[dict[tuple[int, ...], float]] = [{} for _ in range(len(batch.visits))]
        outputs = batch.outputs.array().tolist()
        for place, first, stop, score in reversed(self.answers.array().tolist()):
            found[place].setdefault(tuple(outputs[first:stop]), score)
        return [[Ranked(list(answer), score) for answer, score in answers.items()][:count] for answers in found]


@kernel
def _run_along(engine: Engine, beam: Beam, node: Node) -> None:
    """Run the decoder up to a hypothesis's next decision, with as much of its earlier path as the task reads."""
    run = engine.run
    resumed_at = 0 if node.checkpoint == NO_CHECKPOINT else run.checkpoints.saved[node.checkpoint].time
    while True:
        first_known = max(resumed_at - beam.lookback, 0)
        beam.tree.write_path(node.number, first_known, run.trajectory.path)
        execute(
            engine,
            PEEK,
            engine.learned,
            run.episode.seed,
            replayed=node.depth,
            first_known=first_known,
            resume=node.checkpoint,
            wants_references=beam.shortlist.keeps_good,
            saves_checkpoints=True,
        )
        if not run.looked_back:
            break
        beam.lookback = 2 * max(run.looked_back, beam.lookback)
    if run.checkpoint == NO_CHECKPOINT and run.halted:  # Decisions before the loop are replayed on every run.
        beam.lookback = NEVER


@kernel
def _peek(engine: Engine, beam: Beam, node: Node) -> None:
    """Find a hypothesis's next decision, if it has one."""
    run, trajectory = engine.run, engine.run.trajectory
    if node.depth >= _DEEP and node.checkpoint == NO_CHECKPOINT:
        length = float(max(node.depth, len(run.policy.sentence)))
        if len(beam.live) * length * length / 2 > MOST_WORK:
            raise TooLong(_TOO_LONG)
    node.first_score = len(trajectory.scores)
    _run_along(engine, beam, node)
    node.stop_score = len(trajectory.scores)
    node.peeked, node.checkpoint = True, run.checkpoint
    if run.halted:
        node.pending, node.step = len(trajectory.problems) - 1, run.step
        node.token, node.learner = trajectory.decisions[node.pending].token, trajectory.decisions[node.pending].learner
    else:
        node.pending, node.step = NONE, NEVER


@kernel
def _log_normaliser(problems: Problems, problem: Problem, scale: float) -> float:
    lowest, total = float(problems.best(problem, math.inf).estimate), 0.0
    for at in range(problem.first_choice, problem.stop_choice):
        total += math.exp(scale * (lowest - problems.choices[at].estimate))
    return math.log(total) - scale * lowest


@kernel
def _extend(engine: Engine, beam: Beam, parent: Node) -> None:
    """Offer the shortlist each action of a hypothesis's next decision."""
    trajectory, problems, child = engine.run.trajectory, engine.run.policy.problems, beam.child
    problem, classifier = trajectory.problems[parent.pending], engine.run.policy.classifier(parent.learner)
    has_costs = beam.shortlist.keeps_good and trajectory.decisions[parent.pending].knows_best
    least = problems.least_cost(problem) if has_costs else 0.0
    margin, scale, base = classifier.margin(), 1.0, parent.total
    if not beam.sums_scores:
        scale = classifier.sharpness()
        base += _log_normaliser(problems, problem, scale)
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        regret = choice.cost - least if has_costs else 0.0
        total = base + scale * choice.estimate - margin * regret
        if beam.shortlist.wants(total, parent.regret + regret):
            child.parent, child.depth, child.checkpoint = parent.number, parent.depth + 1, parent.checkpoint
            child.action, child.lane = choice.action, choice.lane
            child.first, child.stop = choice.first, choice.stop
            child.total, child.regret = total, parent.regret + regret
            beam.shortlist.offer(child)


@kernel
def _release_unused(engine: Engine, beam: Beam) -> None:
    """Free the checkpoints that no live hypothesis starts from, and the problems if none is waiting."""
    run, waiting = engine.run, False
    for number in beam.live:
        node = beam.tree.nodes[number]
        waiting |= node.peeked and node.pending != NONE
        if node.checkpoint != NO_CHECKPOINT:
            run.checkpoints.saved[node.checkpoint].wanted = True
    run.checkpoints.release_unwanted()
    if not waiting:
        run.policy.problems.choices.size = 0
        if not beam.shortlist.keeps_good:  # An update needs their features.
            run.forget_problems()


@entry
def advance(engine: Engine, beam: Beam) -> bool:
    """One round; false if every hypothesis is complete."""
    nodes, shortlist, earliest = beam.tree.nodes, beam.shortlist, NEVER
    for number in beam.live:
        if not nodes[number].peeked:
            _peek(engine, beam, nodes[number])
        earliest = min(earliest, nodes[number].step)
    if earliest == NEVER:
        return False
    shortlist.clear()
    for number in beam.live:
        if nodes[number].step == earliest:
            _extend(engine, beam, nodes[number])
        else:
            shortlist.offer(nodes[number])
    beam.live.size, has_good = 0, False
    for node in shortlist.ranked:
        beam.live.push(beam.tree.keep(node))
        has_good |= node.regret == 0
    if shortlist.keeps_good and not has_good:
        beam.live.push(beam.tree.keep(shortlist.good[0]))
    _release_unused(engine, beam)
    return True


@kernel
def _report(engine: Engine, beam: Beam, number: int, poses_again: bool) -> None:
    """Run the decoder along a complete hypothesis, for the visit's outputs and loss."""
    run, depth = engine.run, beam.tree.nodes[number].depth
    beam.tree.write_path(number, 0, run.trajectory.path)
    replayed = 0 if poses_again else depth
    execute(engine, DECODE, engine.learned, run.episode.seed, replayed=replayed, forced=depth, reports=True)
    if run.time != depth:
        if run.looping:
            raise TaskBug(NOT_RESUMED)
        raise TaskBug(NOT_REPEATED)


@entry
def decode_in_beam(engine: Engine, beam: Beam) -> None:
    """Report the best complete hypothesis; if the beam `ranks`, after listing all the others."""
    episode, answers = engine.run.episode, beam.answers
    beam.begin(engine, False)
    while advance(engine, beam):
        pass
    wants_decisions = episode.batch.keeps_scores or episode.batch.feature_keys_wanted > 0
    if not beam.ranks:
        _report(engine, beam, beam.live[0], wants_decisions)
        return
    while len(answers) and answers[len(answers) - 1].place == episode.place:  # Left by an attempt that failed.
        answers.size -= 1
    for rank in range(len(beam.live) - 1, -1, -1):
        _report(engine, beam, beam.live[rank], rank == 0 and wants_decisions)
        answer = answers.add()
        answer.place, answer.score = episode.place, 0.0 - beam.tree.nodes[beam.live[rank]].total
        answer.first_output, answer.stop_output = episode.visit.first_output, episode.visit.stop_output


@entry
def predict_in_beam(engine: Engine, beam: Beam, batch: Batch) -> None:
    for visit in batch:
        begin_visit(engine, batch, visit)
        decode_in_beam(engine, beam)
        end_visit(engine, visit)
