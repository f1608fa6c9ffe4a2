"""Beam search over any decoder, and training inside it (LaSO: Daumé and Marcu, 2005; Huang et al., 2012).

A hypothesis is a path of actions. To extend one, the decoder is run along it, from its latest checkpoint if the
task has a `steps` loop, and halted at the next decision. Each round extends the hypotheses that are in the
earliest step of that loop, so that those compared have read equally far; the others wait.

In training, a path is good if none of its actions cost more than another would have. The best good path is
kept beside the beam, and the update goes towards it and away from the beam's best, at the round where it
trailed most.
"""

import math

from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.reductions.margin import add_choice
from l2s_cli.reductions.problems import Choice, Problem
from l2s_cli.search.checkpoints import NO_CHECKPOINT
from l2s_cli.search.engine import LONG_REPLAYS, MOST_WORK, Engine, TaskBug, TooLong, execute
from l2s_cli.search.run import DECODE, NEVER, NOT_REPEATED, NOT_RESUMED, PEEK

ROOT = 0
_NONE = -1
_DEEP = 1000  # A task that has made this many decisions is taken to make one for each token at least.


class Node(Struct):
    """A hypothesis: its parent's path and one more action."""

    parent: Int32
    depth: Int32
    action: Int32
    lane: Int32  # These three are its choice's.
    first: Int32
    stop: Int32
    total: float  # The sum of the estimates: lower is better.
    regret: Float32
    # Found by running the decoder along it.
    peeked: bool
    pending: Int32  # The number of its next decision's problem, or _NONE if the structure is complete.
    token: Int32
    learner: Int32
    step: int
    checkpoint: Int32
    first_score: Int32
    stop_score: Int32


class Answer(Struct):
    place: int  # Of its visit.
    first_output: int
    stop_output: int
    score: float


class Beam(Struct):
    width: int
    trains: bool  # Whether training happens inside the beam.
    # Whether scores were trained as sums over paths. If not, each decision's are made log-probabilities.
    sums_scores: bool
    ranks: bool  # Whether to list each example's complete hypotheses in `answers`, worst first.
    answers: Vector[Answer]
    nodes: Vector[Node]
    live: Vector[int]  # The hypotheses, best first.
    ranked: Vector[Node]  # Scratch: the next round's, best first.
    places: Vector[int]  # For each of `ranked`, its number if it is not new.
    on_path: Vector[int]  # The nodes whose actions `run.path` holds, from `laid_from` on.
    laid_from: int
    lookback: int  # How far before a checkpoint the task has been seen to read the path.
    offered: Node
    good: Vector[Node]  # One element: the best good hypothesis of the next round.
    good_place: int
    learning: bool
    saw_reference: bool
    choice: Choice

    def __init__(self, **values: object) -> None:
        super().__init__(offered=Node(), choice=Choice(), **values)
        self.good.resize(1)


@kernel
def _lay_path(engine: Engine, beam: Beam, number: int, lowest: int) -> None:
    """Make `run.path` a node's from a time on, rewriting only where it differs from the last one's.

    Two hypotheses may have parted long ago, so laying whole paths would take quadratic time.
    """
    path, known, depth = engine.run.path, len(beam.on_path), beam.nodes[number].depth
    path.resize(max(len(path), depth))
    beam.on_path.resize(depth)
    reusable, beam.laid_from = known if beam.laid_from <= lowest else 0, lowest
    while depth > lowest and not (depth <= reusable and beam.on_path[depth - 1] == number):
        depth -= 1
        node, step = beam.nodes[number], path[depth]
        beam.on_path[depth], number = number, node.parent
        parent = beam.nodes[number]
        step.action, step.token, step.learner = node.action, parent.token, parent.learner
        step.first_score, step.stop_score = parent.first_score, parent.stop_score


@kernel
def _peek(engine: Engine, beam: Beam, number: int, seed: int) -> None:
    run, node = engine.run, beam.nodes[number]
    if node.depth >= _DEEP and node.checkpoint == NO_CHECKPOINT:
        length = float(max(node.depth, len(run.policy.sentence)))
        if len(beam.live) * length * length / 2 > MOST_WORK:
            raise TooLong(LONG_REPLAYS)
    node.first_score = len(run.scores)
    while True:
        resumed_at = 0 if node.checkpoint == NO_CHECKPOINT else run.checkpoints.saved[node.checkpoint].time
        _lay_path(engine, beam, number, max(resumed_at - beam.lookback, 0))
        run.plan(PEEK, engine.learned, seed)
        run.replayed, run.resume, run.laid_from = node.depth, node.checkpoint, beam.laid_from
        run.saves_checkpoints, run.wants_references = True, beam.learning
        execute(engine)
        if not run.looked_back:
            break
        beam.lookback = 2 * max(run.looked_back, beam.lookback)
    if run.checkpoint == NO_CHECKPOINT and run.halted:  # Decisions before the loop are replayed on every run.
        beam.lookback = NEVER
    node.stop_score = len(run.scores)
    node.peeked, node.pending, node.step, node.checkpoint = True, _NONE, NEVER, run.checkpoint
    if run.halted:
        node.pending, node.step = len(run.problems) - 1, run.step
        node.token, node.learner = run.decisions[node.pending].token, run.decisions[node.pending].learner
        beam.saw_reference |= run.decisions[node.pending].knows_best


@inline
def _is_wanted(beam: Beam, total: float, regret: float) -> bool:
    if len(beam.ranked) < beam.width or total < beam.ranked[beam.width - 1].total:
        return True
    return beam.learning and regret == 0 and total < beam.good[0].total


@kernel
def _rank(beam: Beam, node: Node, place: int) -> None:
    """Enter a hypothesis for the next round. Of equals, the earlier stays ahead."""
    if beam.learning and node.regret == 0 and node.total < beam.good[0].total:
        beam.good[0], beam.good_place = node, place
    at = len(beam.ranked)
    if at < beam.width:
        beam.ranked.resize(at + 1)
        beam.places.resize(at + 1)
    while at > 0 and node.total < beam.ranked[at - 1].total:
        if at < beam.width:
            beam.ranked[at], beam.places[at] = beam.ranked[at - 1], beam.places[at - 1]
        at -= 1
    if at < beam.width:
        beam.ranked[at], beam.places[at] = node, place


@kernel
def _log_normaliser(engine: Engine, problem: Problem, scale: float) -> float:
    problems = engine.run.policy.problems
    lowest, total = float(problems.best(problem, math.inf).estimate), 0.0
    for at in range(problem.first_choice, problem.stop_choice):
        total += math.exp(scale * (lowest - problems.choices[at].estimate))
    return math.log(total) - scale * lowest


@kernel
def _extend(engine: Engine, beam: Beam, number: int) -> None:
    run, parent, child = engine.run, beam.nodes[number], beam.offered
    problem, problems = run.problems[parent.pending], run.policy.problems
    judged = beam.learning and run.decisions[parent.pending].knows_best
    least = problems.least_cost(problem) if judged else 0.0
    margin = run.policy.learner(parent.learner).margin()
    scale = 1.0 if beam.sums_scores else run.policy.learner(parent.learner).sharpness()
    base = parent.total + (0.0 if beam.sums_scores else _log_normaliser(engine, problem, scale))
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        regret = choice.cost - least if judged else 0.0
        total = base + scale * choice.estimate - margin * regret
        if _is_wanted(beam, total, parent.regret + regret):
            child.parent, child.depth, child.checkpoint = number, parent.depth + 1, parent.checkpoint
            child.action, child.lane, child.first, child.stop = (
                choice.action,
                choice.lane,
                choice.first,
                choice.stop,
            )
            child.total, child.regret = total, parent.regret + regret
            _rank(beam, child, _NONE)


@kernel
def _keep(beam: Beam, node: Node, place: int) -> None:
    if place == _NONE:
        place = len(beam.nodes)
        beam.nodes.push(node)
    beam.live.push(place)


@kernel
def _advance(engine: Engine, beam: Beam, seed: int) -> bool:
    """One round; false if every hypothesis is complete."""
    run, earliest = engine.run, NEVER
    for number in beam.live:
        if not beam.nodes[number].peeked:
            _peek(engine, beam, number, seed)
        earliest = min(earliest, beam.nodes[number].step)
    if earliest == NEVER:
        return False
    beam.ranked.size, beam.good[0].total = 0, math.inf
    for number in beam.live:
        if beam.nodes[number].step == earliest:
            _extend(engine, beam, number)
        else:
            _rank(beam, beam.nodes[number], number)
    beam.live.size, has_good, waiting = 0, False, False
    for at in range(len(beam.ranked)):
        _keep(beam, beam.ranked[at], beam.places[at])
        has_good |= beam.ranked[at].regret == 0
    if beam.learning and not has_good:
        _keep(beam, beam.good[0], beam.good_place)
    for number in beam.live:
        node = beam.nodes[number]
        waiting |= node.peeked and node.pending != _NONE
        if node.checkpoint != NO_CHECKPOINT:
            run.checkpoints.saved[node.checkpoint].wanted = True
    run.checkpoints.release_unwanted()
    if not waiting:  # Keep only what an update would need.
        run.policy.problems.choices.size = 0
        if not beam.learning:
            run.forget()
    return True


@kernel
def _begin(engine: Engine, beam: Beam, learning: bool) -> None:
    beam.lookback = engine.run.history_length + 1
    beam.nodes.size = beam.live.size = beam.on_path.size = 0
    beam.nodes.add().checkpoint = NO_CHECKPOINT
    beam.live.push(ROOT)
    beam.learning, beam.saw_reference = learning, False


@kernel
def _report(engine: Engine, beam: Beam, number: int, seed: int, keeps_scores: bool) -> None:
    """Run the decoder along a complete hypothesis, for the visit's outputs and loss."""
    run, depth = engine.run, beam.nodes[number].depth
    _lay_path(engine, beam, number, 0)
    run.plan(DECODE, engine.learned, seed)
    run.reports, run.forced, run.replayed = True, depth, 0 if keeps_scores else depth
    execute(engine)
    if run.time != depth:
        if run.looping:
            raise TaskBug(NOT_RESUMED)
        raise TaskBug(NOT_REPEATED)


@kernel
def decode_in_beam(engine: Engine, beam: Beam, seed: int) -> None:
    """Report the best complete hypothesis; if the beam `ranks`, after listing all the others."""
    run, answers = engine.run, beam.answers
    _begin(engine, beam, False)
    while _advance(engine, beam, seed):
        pass
    while len(answers) and answers[len(answers) - 1].place == engine.place:  # Left by an attempt that failed.
        answers.size -= 1
    for rank in range(len(beam.live) - 1 if beam.ranks else 0, -1, -1):
        _report(
            engine,
            beam,
            beam.live[rank],
            seed,
            rank == 0 and (run.batch.keeps_scores or run.batch.feature_keys_wanted > 0),
        )
        if beam.ranks:
            answer = answers.add()
            answer.place, answer.score = engine.place, 0.0 - beam.nodes[beam.live[rank]].total
            answer.first_output, answer.stop_output = run.visit.first_output, run.visit.stop_output


@kernel
def _add_last_action(engine: Engine, beam: Beam, number: int, sign: float) -> int:
    """Add the features of a node's last action to its learner's gradient, and return its parent."""
    node, choice, policy = beam.nodes[number], beam.choice, engine.run.policy
    problem, learner = (
        engine.run.problems[beam.nodes[node.parent].pending],
        policy.learner(beam.nodes[node.parent].learner),
    )
    choice.lane, choice.first, choice.stop = node.lane, node.first, node.stop
    for first, stop in (
        (problem.first_fixed, problem.stop_fixed),
        (problem.first_common, problem.stop_common),
        (node.first, node.stop),
    ):
        learner.weights.locate(policy.problems.features, first, stop, True)
    add_choice(learner.gradient, policy.problems, problem, choice, sign)
    return node.parent


@kernel
def train_in_beam(engine: Engine, beam: Beam, seed: int) -> bool:
    """Search, and update at the largest violation. False if the task gave no reference to judge paths by."""
    _begin(engine, beam, True)
    good, bad, largest = ROOT, ROOT, 0.0
    while _advance(engine, beam, seed):
        best = beam.nodes[beam.live[0]]
        if best.regret > 0 and beam.good[0].total - best.total >= largest:
            bad, largest = beam.live[0], beam.good[0].total - best.total
            for at in range(len(beam.live) - 1, 0, -1):
                good = beam.live[at] if beam.nodes[beam.live[at]].regret == 0 else good
    engine.run.visit.problems = beam.nodes[bad].depth
    while good != bad:  # Back to where the two paths part.
        if beam.nodes[good].depth >= beam.nodes[bad].depth:
            good = _add_last_action(engine, beam, good, 1.0)
        else:
            bad = _add_last_action(engine, beam, bad, -1.0)
    policy, reach = engine.run.policy, 0.0
    for number in range(policy.learners):
        reach += policy.learner(number).gradient.prepare()
    for number in range(policy.learners):
        policy.learner(number).gradient.descend(policy.learner(number).step(largest, reach))
    return beam.saw_reference
