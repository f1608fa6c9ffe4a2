"""The structural SVM: inference finds constraints (`rivals.py`), and coordinate descent satisfies them (`dual.py`).

On one thread the two alternate, a sentence at a time. In DEMI-DCD (Chang, Srikumar and Roth, 2013) other threads
find constraints while the learner keeps sweeping its working sets. They read its weights as they change, and wait
for it only between rounds, while it admits new features.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from l2s_cli.chains.chain import Chain
from l2s_cli.chains.dual import Dual
from l2s_cli.chains.options import ChainOptions
from l2s_cli.chains.rivals import Rivals
from l2s_cli.chains.trainer import Trainer
from l2s_cli.features.batch import Batch
from l2s_cli.native import entry, kernel
from l2s_cli.options import Settings
from l2s_cli.scorers import ScorerOptions, Use
from l2s_cli.scorers.vector_store import VectorStore

_SWEEPS = 3  # After each pass.
_ROUND = 64  # The sentences that a thread takes at a time.
_GLANCE = 16  # The working sets that the learner improves before it looks whether a round has ended.


@kernel
def _take(dual: Dual, rivals: Rivals, c: float) -> None:
    """Learn from rivals whose terms have been admitted."""
    for rival in rivals.found:
        number = dual.set_of(rival.sentence, c * rival.importance)
        if not dual.holds(number, rival.paths):
            rivals.terms.accumulate(rivals.chain.scorer, rival.first, rival.stop)
            dual.consider(number, rival.paths, rival.loss)
        dual.improve(number)
    rivals.found.size = 0
    rivals.terms.clear()


@entry
def _alternate(dual: Dual, rivals: Rivals, c: float, batch: Batch) -> None:
    for visit in batch:
        if rivals.chain.predict(batch, visit):
            rivals.seek(visit)
            rivals.terms.admit(rivals.chain.scorer)
            _take(dual, rivals, c)


@entry
def _infer(rivals: Rivals, batch: Batch, first: int, stop: int) -> None:
    for position in range(first, min(stop, len(batch.visits))):
        if rivals.chain.predict(batch, batch[position]):
            rivals.seek(batch[position])


@entry
def _admit(rivals: Rivals) -> None:
    rivals.terms.admit(rivals.chain.scorer)


@entry
def _learn(dual: Dual, rivals: Rivals, c: float) -> None:
    _take(dual, rivals, c)


@entry
def _sweep(dual: Dual, count: int, prunes: bool) -> None:
    dual.sweep(count)
    if prunes:
        dual.prune()


def _c(settings: Settings) -> float:
    """C. Divided by it, the objective has ‖w‖²/2C, to which --l2 adds."""
    c = ChainOptions(settings).svm_c
    return c / (1 + c * ScorerOptions(settings).l2)


class Svm(Trainer):
    @staticmethod
    def use(settings: Settings) -> Use:
        return Use(rate=1.0, dual_c=_c(settings))

    def __init__(self, settings: Settings, new_chain: Callable[[], Chain]) -> None:
        options, chain = ChainOptions(settings), new_chain()
        self.c, self.threads = _c(settings), options.svm_threads
        self.dual = Dual(VectorStore(chain.scorer))
        listed = options.svm_kbest if chain.tags.by_spans else 1
        # Each thread fills one while the learner empties its other.
        self.rivals = [Rivals(new_chain(), listed) for _ in range(2 * self.threads)] or [Rivals(chain, listed)]

    def run(self, batch: Batch) -> None:
        if self.threads:
            self._decouple(batch)
        else:
            _alternate(self.dual, self.rivals[0], self.c, batch)

    def _decouple(self, batch: Batch) -> None:
        filling, full = self.rivals[: self.threads], self.rivals[self.threads :]
        with ThreadPoolExecutor(self.threads) as pool:
            while batch.done < len(batch.visits) and not batch.interrupted:
                size = min(_ROUND, 1 + len(self.dual.sets) // (4 * self.threads))  # Early weights change fast.
                firsts = range(batch.done, batch.done + size * self.threads, size)
                running = [pool.submit(_infer, one, batch, at, at + size) for one, at in zip(filling, firsts)]
                for rivals in full:
                    _learn(self.dual, rivals, self.c)
                while len(self.dual.sets) and not all(future.done() for future in running):
                    _sweep(self.dual, _GLANCE, False)
                for future in running:
                    future.result()
                for rivals in filling:
                    _admit(rivals)
                filling, full, batch.done = full, filling, min(firsts.stop, len(batch.visits))
        for rivals in full:
            _learn(self.dual, rivals, self.c)

    def end_pass(self) -> None:
        _sweep(self.dual, _SWEEPS * len(self.dual.sets), True)
