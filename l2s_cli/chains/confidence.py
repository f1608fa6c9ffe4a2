"""What a chain's marginals say of each predicted label, from which the probability of a whole span follows.

The predicted states from i to j make a span with the probability P(yᵢ)·Πₜ P(yₜ | yₜ₋₁)·P(it ends | yⱼ), where t runs
from i + 1 to j. That is exact, since P(y | x) is a Markov chain. The last factor is 1 unless tags leave ends unsaid.
"""

from l2s_cli.chains.chain import Chain
from l2s_cli.features.batch import Batch
from l2s_cli.native import Vector, entry, inline, kernel
from l2s_cli.sdk.tag_set import CONTINUES, UNSAID
from l2s_cli.search.answers import Chance


@inline
def _given_the_last(chain: Chain, token: int, state: int) -> float:
    """The probability of a state, if the token before has its predicted one."""
    marginals, previous = chain.marginals, chain.predicted[token - 1]
    if marginals.of_state(token, state) == 0 or marginals.of_state(token - 1, previous) == 0:
        return 0.0
    return min(marginals.of_edge(token, previous, state) / marginals.of_state(token - 1, previous), 1.0)


@kernel
def _note_chances(chain: Chain, chances: Vector[Chance], first: int) -> None:
    path, actions = chain.predicted, chain.tags.actions
    for token in range(len(path)):
        chance = chances[first + token]
        chance.alone = chain.marginals.of_state(token, path[token])
        chance.given_last = _given_the_last(chain, token, path[token]) if token else chance.alone
        chance.ending = 1.0
        if actions[path[token] + 1].ending == UNSAID and token + 1 < len(path):
            for state in range(chain.lattice.states):
                if actions[state + 1].code & CONTINUES:
                    chance.ending -= _given_the_last(chain, token + 1, state)


@entry
def predict_with_chances(chain: Chain, batch: Batch, chances: Vector[Chance]) -> None:
    """As `predict_all`, and fill in a chance for each of the batch's outputs."""
    chances.resize(len(batch.outputs))
    for visit in batch:
        chain.predict(batch, visit)
        if visit.stop_output > visit.first_output:
            chain.marginals.compute()
            _note_chances(chain, chances, visit.first_output)
