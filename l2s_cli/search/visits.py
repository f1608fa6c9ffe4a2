"""The search learner's kernel: what happens to each example of a batch."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import mix
from l2s_cli.native import entry, kernel
from l2s_cli.search.beam import Beam, decode_in_beam, train_in_beam
from l2s_cli.search.engine import Engine
from l2s_cli.search.rollouts import decode, train_by_rollouts


@kernel
def begin_visit(engine: Engine, batch: Batch, visit: Visit) -> int:
    """Load the example. Returns the seed of the policy's draws, which ignores where the example stands."""
    run, block, example = engine.run, visit.block, visit.lines()
    run.batch, run.visit, run.runs = batch, visit, 0
    engine.place = batch.order[batch.done] if len(batch.order) else batch.done
    run.learning, run.scored = visit.learn, visit.learn or batch.scored
    run.example_key = mix(engine.seed, visit.serial)
    run.policy.sentence.load(block, example)
    run.policy.begin_example()
    run.forget()
    run.checkpoints.clear()
    run.memo.clear()
    run.answers.size = run.scores.size = run.guide.size = 0
    engine.earlier_outputs, engine.earlier_scores = len(batch.outputs), len(batch.scores)
    visit.weight, visit.unlabelled_lines = 1.0, 0
    visit.first_score = visit.stop_score = visit.decisions = visit.memo_hits = visit.problems = 0
    seed = engine.seed
    for at in range(example.first, example.stop):
        line = block.lines[at]
        visit.unlabelled_lines += not line.labelled
        if line.stop_span > line.first_span:
            seed = mix(seed, block.index[block.spans[line.first_span].first])
    visit.labelled = visit.unlabelled_lines < example.stop - example.first
    for number in range(run.policy.learners):
        learner = run.policy.learner(number)
        learner.weights.reads_average = learner.averages() and learner.weights.planes > 1 and not visit.learn
    return seed


@kernel
def end_visit(engine: Engine, visit: Visit, learned: bool) -> None:
    policy = engine.run.policy
    visit.features, engine.decoder = policy.features_used, engine.usual_decoder
    if learned:
        for number in range(policy.learners):
            policy.learner(number).end_example(visit.problems)


@entry
def search_greedily(engine: Engine, batch: Batch) -> None:
    for visit in batch:
        seed = begin_visit(engine, batch, visit)
        if visit.learn and visit.labelled:
            train_by_rollouts(engine, seed)
        else:
            decode(engine, seed)
        end_visit(engine, visit, visit.learn and visit.labelled)


@entry
def search_in_beam(engine: Engine, beam: Beam, batch: Batch) -> None:
    """While training, the prediction that is reported is the greedy one, which costs little beside the beam."""
    for visit in batch:
        seed = begin_visit(engine, batch, visit)
        if not (visit.learn and visit.labelled):
            decode_in_beam(engine, beam, seed)
        elif beam.trains:
            decode(engine, seed)
            if not train_in_beam(engine, beam, seed):
                batch.outputs.size, batch.scores.size = engine.earlier_outputs, engine.earlier_scores
                train_by_rollouts(engine, begin_visit(engine, batch, visit))
        else:
            train_by_rollouts(engine, seed)
        end_visit(engine, visit, visit.learn and visit.labelled)
