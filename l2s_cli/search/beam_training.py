"""Training inside a beam (LaSO: Daumé and Marcu, 2005), with the max-violation update (Huang et al., 2012).

A path is good if none of its actions cost more than another would have. The best good path is kept beside the
beam, and the update goes towards it and away from the beam's best, at the round where it trailed most.
"""

from l2s_cli.features.batch import Batch
from l2s_cli.native import Struct, entry, kernel
from l2s_cli.reductions.problems import Choice
from l2s_cli.search.beam import Beam, advance, decode_in_beam
from l2s_cli.search.engine import Engine, begin_visit, decode, end_visit
from l2s_cli.search.hypotheses import ROOT, Node
from l2s_cli.search.training import Trainer, train_on_example


class BeamTrainer(Struct):
    beam: Beam  # Unless it `sums_scores`, training is greedy, and it serves only the examples that are held out.
    greedy: Trainer  # Also for the examples that give no reference to judge paths by.
    choice: Choice  # Scratch.

    def __init__(self, beam: Beam, greedy: Trainer) -> None:
        super().__init__(beam=beam, greedy=greedy, choice=Choice())


@kernel
def _largest_violation(engine: Engine, beam: Beam) -> tuple[int, int, float]:
    """Search. Returns the good path and the beam's best at the round where it trailed most, and by how much."""
    nodes, good, bad, largest = beam.tree.nodes, ROOT, ROOT, 0.0
    beam.begin(engine, True)
    while advance(engine, beam):
        best = nodes[beam.live[0]]
        violation = beam.shortlist.good[0].total - best.total
        if best.regret > 0 and violation >= largest:
            bad, largest = best.number, violation
            for number in beam.live:
                if nodes[number].regret == 0:
                    good = number
                    break
    return good, bad, largest


@kernel
def _accumulate(engine: Engine, trainer: BeamTrainer, node: Node, slope: float) -> None:
    """Add a hypothesis's last action to the coming update."""
    parent, choice, policy = trainer.beam.tree.nodes[node.parent], trainer.choice, engine.run.policy
    choice.lane, choice.first, choice.stop = node.lane, node.first, node.stop
    problem = engine.run.trajectory.problems[parent.pending]
    policy.classifier(parent.learner).accumulate(policy.problems, problem, choice, slope)


@kernel
def _learn_from_paths(engine: Engine, trainer: BeamTrainer) -> bool:
    """False if the task gave no reference."""
    good, bad, violation = _largest_violation(engine, trainer.beam)
    has_reference = False
    for decision in engine.run.trajectory.decisions:
        has_reference |= decision.knows_best
    if not has_reference:
        return False
    nodes, policy, visit = trainer.beam.tree.nodes, engine.run.policy, engine.run.episode.visit
    visit.problems = nodes[bad].depth
    while good != bad:  # Back to where the two paths part.
        if nodes[good].depth >= nodes[bad].depth:
            _accumulate(engine, trainer, nodes[good], 1.0)
            good = nodes[good].parent
        else:
            _accumulate(engine, trainer, nodes[bad], -1.0)
            bad = nodes[bad].parent
    policy.step(violation)
    policy.end_example(visit.problems)
    return True


@entry
def train_in_beam(engine: Engine, trainer: BeamTrainer, batch: Batch) -> None:
    """For an example that is learned from, the prediction reported is the greedy one, which costs little."""
    episode = engine.run.episode
    for visit in batch:
        begin_visit(engine, batch, visit)
        if not (visit.learn and visit.labelled):
            decode_in_beam(engine, trainer.beam)
        elif trainer.beam.sums_scores:
            decode(engine)
            if not _learn_from_paths(engine, trainer):
                batch.outputs.size, batch.scores.size = episode.earlier_outputs, episode.earlier_scores
                begin_visit(engine, batch, visit)
                train_on_example(engine, trainer.greedy)
        else:
            train_on_example(engine, trainer.greedy)
        end_visit(engine, visit)
