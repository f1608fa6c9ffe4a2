"""The averaged structured perceptron (Collins, 2002).

With ŷ the prediction and y the reference, a mistake takes one step of `linear.gradient` against

    g = φ(x, ŷ) − φ(x, y)

The size of the step would only scale the weights, so there is no option for it.
"""

from collections.abc import Callable

from l2s_cli.chains.chain import Chain
from l2s_cli.chains.terms import Terms
from l2s_cli.chains.trainer import Trainer
from l2s_cli.features.batch import Batch
from l2s_cli.native import entry
from l2s_cli.options import Settings
from l2s_cli.scorers.linear.gradient import Gradient


@entry
def _train(chain: Chain, terms: Terms, gradient: Gradient, batch: Batch) -> None:
    for visit in batch:
        if chain.predict(batch, visit):
            if visit.loss:
                chain.find_reference()
                terms.add_difference(chain, chain.predicted, chain.reference, chain.importance)
            terms.descend(gradient, 1.0)


class Perceptron(Trainer):
    def __init__(self, settings: Settings, new_chain: Callable[[], Chain]) -> None:
        self.chain = new_chain()
        self.terms, self.gradient = Terms(), Gradient(self.chain.weights)

    def run(self, batch: Batch) -> None:
        _train(self.chain, self.terms, self.gradient, batch)
