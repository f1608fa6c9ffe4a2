"""The linear-chain conditional random field (Lafferty, McCallum and Pereira, 2001).

With P(y | x) ∝ exp w·φ(x, y) and y the reference, each sentence takes one step against

    g = ∇ −log P(y | x) = Σ over nodes and edges p of [P(p | x) − (1 if p is on y)]·φ(x, p)

Parts whose factor is negligible are left out, which keeps updates, and so models, sparse. By default, averaging the
weights takes the place of a penalty on them.
"""

from collections.abc import Callable

from l2s_cli.chains.chain import Chain
from l2s_cli.chains.terms import Terms
from l2s_cli.chains.trainer import Trainer
from l2s_cli.features.batch import Batch
from l2s_cli.native import entry, inline, kernel
from l2s_cli.options import Settings
from l2s_cli.scorers import Use

NEGLIGIBLE = 0.02
_RATE = 0.2


@inline
def _matters(chain: Chain, token: int, state: int) -> bool:
    """An edge is no likelier than its states, so this finds all edges that matter too."""
    return state == chain.reference[token] or chain.marginals.of_state(token, state) > NEGLIGIBLE


@kernel
def _add_edges(chain: Chain, terms: Terms, token: int, state: int) -> None:
    """Those that lead to a state."""
    possible, on_reference = chain.marginals.of_state(token, state) > 0, state == chain.reference[token]
    for previous in range(chain.lattice.states):
        if _matters(chain, token - 1, previous):
            slope = chain.marginals.of_edge(token, previous, state) if possible else 0.0
            slope -= on_reference and previous == chain.reference[token - 1]
            if abs(slope) > NEGLIGIBLE:
                terms.add_edge(chain, previous, state, slope * chain.importance)


@kernel
def _add_token(chain: Chain, terms: Terms, token: int) -> None:
    lattice, first = chain.lattice, -1
    for state in range(lattice.states):
        slope = chain.marginals.of_state(token, state) - (state == chain.reference[token])
        if abs(slope) > NEGLIGIBLE:
            first = terms.take_token(chain, token) if first < 0 else first
            terms.add(first, state, slope * chain.importance)
    for state in range(lattice.states):
        if _matters(chain, token, state):
            slope = chain.marginals.of_state(token, state) - (state == chain.reference[token])
            if token:
                _add_edges(chain, terms, token, state)
            elif abs(slope) > NEGLIGIBLE:
                terms.add_edge(chain, lattice.start(), state, slope * chain.importance)
            if token + 1 == lattice.length and abs(slope) > NEGLIGIBLE:
                terms.add_edge(chain, lattice.end(), state, slope * chain.importance)


@entry
def _train(chain: Chain, terms: Terms, batch: Batch) -> None:
    for visit in batch:
        if chain.predict(batch, visit):
            chain.find_reference()
            chain.marginals.compute()
            for token in range(chain.lattice.length):
                _add_token(chain, terms, token)
            terms.descend(chain.scorer)


class Crf(Trainer):
    @staticmethod
    def use(settings: Settings) -> Use:
        return Use(rate=_RATE, rounds=True)

    def __init__(self, settings: Settings, new_chain: Callable[[], Chain]) -> None:
        self.chain, self.terms = new_chain(), Terms()

    def run(self, batch: Batch) -> None:
        _train(self.chain, self.terms, batch)
