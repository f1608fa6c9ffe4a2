"""The linear-chain conditional random field (Lafferty, McCallum and Pereira, 2001).

With P(y | x) ∝ exp w·φ(x, y) and y the reference, each sentence takes one step against

    g = ∇ −log P(y | x) = Σ over nodes and edges p of [P(p | x) − (1 if p is on y)]·φ(x, p)

Parts whose factor is negligible are left out, which keeps updates, and so models, sparse. By default, averaging the
weights takes the place of a penalty on them.

With a margin, training raises each wrong state's score by a cost, so the right path must win by that much
(softmax-margin: Gimpel and Smith, 2010). The weights then grow, and would make the model too sure of itself. So
training also multiplies all scores by a sharpness, which prediction leaves out:

    P(y | x) ∝ exp [sharpness·w·φ(x, y) + cost(y)]
"""

from collections.abc import Callable

from l2s_cli.chains.chain import NO_STATE, Chain
from l2s_cli.chains.options import ChainOptions
from l2s_cli.chains.terms import Terms
from l2s_cli.chains.trainer import Trainer
from l2s_cli.features.batch import Batch
from l2s_cli.native import Struct, Vector, entry, inline, kernel
from l2s_cli.options import Settings
from l2s_cli.scorers import Use
from l2s_cli.sdk.tag_set import UNLABELLED, kind_of

NEGLIGIBLE = 0.02
_RATE = 0.2
_SHARPNESS_A_MARGIN = 0.125  # With this, a tagger's confidence matches its accuracy on development data.


class Objective(Struct):
    margin: float  # The cost of a wrong state,
    miss_cost: float  # and what is added where it is outside any span but the right one is not.
    slopes: Vector[float]  # Scratch: in the score that each state's own weights give one token.


@kernel
def _add_costs(chain: Chain, objective: Objective) -> None:
    lattice, actions, sharpness = chain.lattice, chain.tags.actions, 1 + _SHARPNESS_A_MARGIN * objective.margin
    for at in range(len(lattice.edges)):
        lattice.edges[at] *= sharpness
    for token in range(lattice.length):
        row, right = token * lattice.width, chain.reference[token]
        for state in range(lattice.states):
            lattice.nodes[row + state] *= sharpness
            if state != right and chain.gold[token] != UNLABELLED:
                misses = kind_of(actions[state + 1].code) == 0 and kind_of(actions[right + 1].code) != 0
                lattice.nodes[row + state] += objective.margin + (objective.miss_cost if misses else 0.0)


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
def _add_nodes(chain: Chain, terms: Terms, token: int, slopes: Vector[float]) -> None:
    slopes.resize(chain.lattice.states)
    for state in range(len(slopes)):
        slopes[state] = chain.marginals.of_state(token, state) - (state == chain.reference[token])
    for state in range(len(chain.shared)):
        if chain.shared[state] != NO_STATE:
            slopes[chain.shared[state]] += slopes[state]
    first = -1
    for state in range(len(slopes)):
        if abs(slopes[state]) > NEGLIGIBLE:
            first = terms.take_token(chain, token) if first < 0 else first
            terms.add(first, state, slopes[state] * chain.importance)


@kernel
def _add_transitions(chain: Chain, terms: Terms, token: int) -> None:
    lattice = chain.lattice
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
def _train(chain: Chain, objective: Objective, terms: Terms, batch: Batch) -> None:
    for visit in batch:
        if chain.predict(batch, visit):
            chain.find_reference()
            if objective.margin or objective.miss_cost:
                _add_costs(chain, objective)
            chain.marginals.compute()
            for token in range(chain.lattice.length):
                _add_nodes(chain, terms, token, objective.slopes)
                _add_transitions(chain, terms, token)
            terms.descend(chain.scorer)


class Crf(Trainer):
    @staticmethod
    def use(settings: Settings) -> Use:
        return Use(rate=_RATE, rounds=True)

    def __init__(self, settings: Settings, new_chain: Callable[[], Chain]) -> None:
        options = ChainOptions(settings)
        self.chain, self.terms = new_chain().set(dropout=options.crf_dropout), Terms()
        self.objective = Objective(margin=options.crf_margin, miss_cost=options.crf_miss_cost)

    def run(self, batch: Batch) -> None:
        _train(self.chain, self.objective, self.terms, batch)
