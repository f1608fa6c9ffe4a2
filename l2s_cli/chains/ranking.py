"""`--search_kbest` for a chain model: each sentence's best paths, as labels."""

from l2s_cli.chains.chain import Chain
from l2s_cli.features.batch import Batch
from l2s_cli.inference.k_best import KBest
from l2s_cli.native import Float32, Int32, Struct, Vector, entry


class Ranker(Struct):
    chain: Chain  # Its own, since other threads may be predicting later batches.
    k_best: KBest
    path: Vector[Int32]
    labels: Vector[Int32]  # Of one sentence's paths, end to end.
    scores: Vector[Float32]

    def __init__(self, chain: Chain, count: int) -> None:
        super().__init__(chain=chain, k_best=KBest(viterbi=chain.viterbi, count=count))

    def best(self, batch: Batch) -> list[list[tuple[list[int], float]]]:
        """For each visit of a batch that has run, the best answers that differ, best first."""
        ranked = []
        for place in range(len(batch.visits)):
            _list_paths(self, batch, place)
            found: dict[tuple[int, ...], float] = {}
            rows = self.labels.array().reshape(len(self.scores), self.chain.lattice.length)
            for labels, score in zip(rows.tolist(), self.scores.array().tolist()):
                found.setdefault(tuple(labels), score)
            ranked.append([(list(labels), score) for labels, score in found.items()])
        return ranked


@entry
def _list_paths(ranker: Ranker, batch: Batch, place: int) -> None:
    chain, path = ranker.chain, ranker.path
    ranker.labels.size = ranker.scores.size = 0
    chain.score(batch, batch.visits[place])
    if chain.viterbi.decode(0.0, path):
        ranker.k_best.begin()
        while ranker.k_best.advance(path):
            ranker.scores.push(chain.lattice.score(path))
            for token in range(len(path)):
                ranker.labels.push(chain.label(path, token))
