"""The averaged structured perceptron (Collins, 2002).

With ŷ the prediction and y the reference, a mistake takes one step against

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
from l2s_cli.scorers import Use


@entry
def _train(chain: Chain, terms: Terms, batch: Batch) -> None:
    for visit in batch:
        if chain.predict(batch, visit):
            if visit.loss:
                chain.find_reference()
                terms.add_difference(chain, chain.predicted, chain.reference, chain.importance)
            terms.descend(chain.scorer)


class Perceptron(Trainer):
    @staticmethod
    def use(settings: Settings) -> Use:
        return Use(rate=1.0)

    def __init__(self, settings: Settings, new_chain: Callable[[], Chain]) -> None:
        self.chain, self.terms = new_chain(), Terms()

    def run(self, batch: Batch) -> None:
        _train(self.chain, self.terms, batch)
