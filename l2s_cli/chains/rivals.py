"""Loss-augmented inference: the path ŷ that maximises w·φ(x, ŷ) + Δ(ŷ), and the constraint that it makes.

Hamming loss is a sum over tokens, so Viterbi finds ŷ exactly (Taskar, Guestrin and Koller, 2003). Span F1 is not,
so ŷ is sought among the k best paths (as for SVM-struct: Tsochantaridis and others, 2005).
"""

from l2s_cli.chains.chain import Chain
from l2s_cli.chains.dual import TOLERANCE
from l2s_cli.chains.terms import Terms
from l2s_cli.features.batch import Visit
from l2s_cli.features.hashing import mix
from l2s_cli.inference.k_best import KBest
from l2s_cli.native import Int32, Struct, Vector, kernel


class Rival(Struct):
    sentence: int  # Hashes, which are the same in every pass.
    paths: int
    importance: float
    loss: float
    first: int  # The terms of its ψ.
    stop: int


class Rivals(Struct):
    """Those that one thread has found, and the learner has not yet taken."""

    chain: Chain
    k_best: KBest
    path: Vector[Int32]
    candidate: Vector[Int32]
    found: Vector[Rival]
    terms: Terms

    def __init__(self, chain: Chain, count: int) -> None:
        super().__init__(chain=chain, k_best=KBest(viterbi=chain.viterbi, count=count), terms=Terms())

    @kernel
    def _search_list(self) -> None:
        chain, top = self.chain, 0.0
        self.k_best.begin()
        self.path.resize(chain.lattice.length)
        while self.k_best.advance(self.candidate):
            value = chain.lattice.score(self.candidate) + chain.loss(self.candidate)
            if self.k_best.given == 1 or value > top:
                top = value
                for token in range(len(self.path)):
                    self.path[token] = self.candidate[token]

    @kernel
    def seek(self, visit: Visit) -> None:
        """For the sentence that the chain has just predicted. A rival that is beaten by its margin is not kept."""
        chain, lattice, path, reference = self.chain, self.chain.lattice, self.path, self.chain.reference
        if chain.tags.by_spans:
            self._search_list()
        else:
            chain.viterbi.decode(1.0, path)
        if not chain.loss(path):
            return
        chain.find_reference()
        loss = chain.loss(path) - chain.loss(reference)
        if loss <= 0 or loss - lattice.score(reference) + lattice.score(path) <= TOLERANCE * loss:
            return
        rival = self.found.add()
        rival.sentence, rival.importance, rival.loss = visit.first_line().number, chain.importance, loss
        for index in chain.inputs.features.index:
            rival.sentence = mix(rival.sentence, index)
        for token in range(len(path)):
            rival.sentence = mix(rival.sentence, chain.gold[token])
            rival.paths = mix(mix(rival.paths + 1, path[token]), reference[token])
        rival.first = len(self.terms.terms)
        self.terms.add_difference(chain, reference, path, 1.0)
        rival.stop = len(self.terms.terms)
