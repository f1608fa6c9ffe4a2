"""The engine runs a decoder over an example. Every search algorithm is a loop around its `execute`."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import Struct, entry, inline, kernel
from l2s_cli.native.primitives import attempt
from l2s_cli.search.checkpoints import NO_CHECKPOINT
from l2s_cli.search.interface import Search
from l2s_cli.search.mixture import Mixture
from l2s_cli.search.run import DECODE, NEVER, NOT_REPEATED, PEEK, READS_GOLD, ROLL_OUT, Run
from l2s_cli.search.sentence import hide_gold

MOST_WORK = 20_000_000_000  # Decisions in the roll-outs or the beam of one example: some minutes.
NO_LOSS = "the task declares no loss and no costs, so nothing can be learned; call search.loss"


class DecoderFailed(Exception):
    """The decoder raised, or was stopped. Running it again in the interpreter says what, and where."""


class TaskBug(Exception):
    """The decoder returned, but broke a rule."""


class TooLong(Exception):
    """Searching the example would take too long. The message says what would help."""


class Engine(Struct):
    search: Search
    run: Run
    decoder: int  # The address of its code, for this example.
    usual_decoder: int  # And for the next.
    final_loss: int  # The address of code that adds a loss computed from the outputs, or 0.
    task_data: int  # The address of the decoder's third argument.
    seed: int
    learned: Mixture  # The policy as it predicts.


@entry
def begin_visit(engine: Engine, batch: Batch, visit: Visit) -> None:
    """Load an example, and forget the last."""
    run, episode, block, example = engine.run, engine.run.episode, visit.block, visit.example()
    episode.batch, episode.visit, episode.runs = batch, visit, 0
    episode.place = batch.order[batch.done] if len(batch.order) else batch.done
    episode.learning, episode.scored = visit.learn, visit.learn or batch.scored
    episode.key, episode.seed = mix(engine.seed, visit.serial), engine.seed
    episode.earlier_outputs, episode.earlier_scores = len(batch.outputs), len(batch.scores)
    episode.memo.signatures.clear()
    episode.memo.actions.size = run.trajectory.scores.size = run.trajectory.guide.size = 0
    run.policy.sentence.load(block, example)
    if run.setup.hides_gold and not visit.learn:
        hide_gold(run.policy.sentence, True)
    run.policy.begin_example()
    run.policy.set_learning(visit.learn)
    run.forget_problems()
    run.checkpoints.clear()
    visit.weight, visit.unlabelled_lines = 1.0, 0
    visit.first_score = visit.stop_score = visit.decisions = visit.memo_hits = visit.problems = 0
    for at in range(example.first, example.stop):
        line = block.lines[at]
        visit.unlabelled_lines += not line.labelled
        if line.stop_span > line.first_span:
            episode.seed = mix(episode.seed, block.index[block.spans[line.first_span].first])
    visit.labelled = visit.unlabelled_lines < example.stop - example.first


@inline
def end_visit(engine: Engine, visit: Visit) -> None:
    if visit.labelled and engine.run.policy.sentence.strings.hides_gold:
        _score(engine, visit)
    visit.features, engine.decoder = engine.run.policy.features_used, engine.usual_decoder


@kernel
def is_sampled(engine: Engine, subsample: float, time: int, count: int) -> bool:
    """Whether --search_subsample_time keeps this one of so many decisions."""
    chance = subsample if subsample < 1 else subsample / count
    return subsample == 0 or uniform(mix(~engine.run.episode.key, time)) < chance


@inline
def _call(engine: Engine, function: int) -> None:
    run = engine.run
    if run.episode.batch.interrupted:
        raise DecoderFailed
    if not attempt(function, engine.search, run.policy.sentence, engine.task_data) and not run.halted:
        raise DecoderFailed


@inline
def _has_final_loss(engine: Engine) -> bool:
    run = engine.run
    if engine.final_loss == 0 or run.plan.mode == PEEK:
        return False
    return run.episode.visit.labelled and not run.policy.sentence.strings.hides_gold


@entry
def _follow_plan(engine: Engine) -> None:
    run, plan, episode = engine.run, engine.run.plan, engine.run.episode
    scores = len(run.trajectory.scores)
    run.rewind()
    _call(engine, engine.decoder)
    if run.time < plan.replayed and not run.halted:
        raise TaskBug(NOT_REPEATED)
    if _has_final_loss(engine) and not run.halted:
        _call(engine, engine.final_loss)
    if not abs(run.loss) < 1e30:
        raise TaskBug("the task's loss is not a finite number")
    episode.runs += 1
    if plan.mode == ROLL_OUT:
        run.trajectory.scores.size = scores
    if plan.reports:
        episode.visit.first_output, episode.visit.stop_output = run.first_output, len(episode.batch.outputs)
        episode.visit.loss = run.loss
    else:
        episode.batch.outputs.size = run.first_output


@inline
def execute(
    engine: Engine,
    mode: int,
    mixture: Mixture,
    seed: int,
    *,
    replayed: int = 0,
    forced: int = 0,
    first_known: int = 0,
    resume: int = NO_CHECKPOINT,
    horizon: int = NEVER,
    wants_references: bool = False,
    saves_checkpoints: bool = False,
    reports: bool = False,
) -> None:
    """Run the decoder once. `Plan` explains the arguments."""
    plan = engine.run.plan
    plan.mode, plan.mixture, plan.seed = mode, mixture, seed
    plan.replayed, plan.forced, plan.first_known = replayed, forced, first_known
    plan.resume, plan.horizon = resume, horizon
    plan.wants_references, plan.saves_checkpoints = wants_references, saves_checkpoints
    plan.reports, plan.keeps_outputs = reports, reports or _has_final_loss(engine)
    _follow_plan(engine)


@inline
def decode(engine: Engine, mode: int = DECODE) -> None:
    """Predict with the learned policy, for the visit's outputs and loss."""
    execute(engine, mode, engine.learned, engine.run.episode.seed, reports=True)


@entry
def _score(engine: Engine, visit: Visit) -> None:
    """Find the loss of a prediction that was made without the gold answer, by replaying it with that in view."""
    run, outputs = engine.run, engine.run.episode.batch.outputs
    decisions, first, stop = run.time, visit.first_output, visit.stop_output
    hide_gold(run.policy.sentence, False)
    run.episode.runs = 0  # Its scratch space is filled anew.
    execute(engine, DECODE, engine.learned, run.episode.seed, replayed=decisions, reports=True)
    if run.time != decisions or len(outputs) - run.first_output != stop - first:
        raise TaskBug(READS_GOLD)
    for place in range(stop - first):
        if outputs[first + place] != outputs[run.first_output + place]:
            raise TaskBug(READS_GOLD)
    outputs.size, visit.first_output, visit.stop_output = run.first_output, first, stop


@entry
def predict_greedily(engine: Engine, batch: Batch) -> None:
    for visit in batch:
        begin_visit(engine, batch, visit)
        decode(engine)
        end_visit(engine, visit)
