"""A sum of parts of φ(x, y), each some features in one state times a factor: what every chain model learns from.

Collecting terms leaves the scorer alone, so any thread may do it.
"""

import math

from l2s_cli.chains.chain import Chain
from l2s_cli.features.vectors import Features
from l2s_cli.inference.lattice import Path
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.scorers import Inputs, Scorer


class Term(Struct):
    first: int
    stop: int
    state: int
    factor: float


class Terms(Struct):
    features: Features
    terms: Vector[Term]
    inputs: Inputs  # The same features, for the scorer.

    def __init__(self) -> None:
        inputs = Inputs()
        super().__init__(features=inputs.features, inputs=inputs)

    @inline
    def clear(self) -> None:
        self.features.resize(0)
        self.terms.size = 0

    @inline
    def take_token(self, chain: Chain, token: int) -> int:
        """Copy a token's features. Returns where they start, for `add`."""
        first, source = len(self.features), chain.inputs.features
        self.features.extend(source.index, source.value, chain.starts[token], chain.starts[token + 1])
        return first

    @inline
    def add(self, first: int, state: int, factor: float) -> None:
        """A term of the features that were copied last."""
        term = self.terms.add()
        term.first, term.stop, term.state, term.factor = first, len(self.features), state, factor

    @kernel
    def add_edge(self, chain: Chain, row: int, state: int, factor: float) -> None:
        self.features.add(chain.edges.features.index[row], 1.0)
        self.add(len(self.features) - 1, state, factor)

    @kernel
    def add_difference(self, chain: Chain, path: Path, other: Path, factor: float) -> None:
        """A multiple of φ(x, path) − φ(x, other)."""
        ours = theirs = chain.lattice.start()
        for token in range(len(path)):
            if path[token] != other[token]:
                first = self.take_token(chain, token)
                self.add(first, path[token], factor)
                self.add(first, other[token], -factor)
            if path[token] != other[token] or ours != theirs:
                self.add_edge(chain, ours, path[token], factor)
                self.add_edge(chain, theirs, other[token], -factor)
            ours, theirs = path[token], other[token]
        if ours != theirs:
            self.add_edge(chain, chain.lattice.end(), ours, factor)
            self.add_edge(chain, chain.lattice.end(), theirs, -factor)

    @kernel
    def admit(self, scorer: Scorer) -> None:
        """Give the terms their weights. No other thread may be scoring meanwhile."""
        scorer.prepare(self.inputs, 0, len(self.features), True)
        for term in self.terms:
            scorer.reserve(self.inputs, term.first, term.stop, term.state)

    @kernel
    def accumulate(self, scorer: Scorer, first: int, stop: int) -> None:
        """Hand the scorer a range of the terms, which have been admitted."""
        for place in range(first, stop):
            term = self.terms[place]
            scorer.accumulate(self.inputs, ((term.first, term.stop),), term.state, term.factor)

    @kernel
    def descend(self, scorer: Scorer) -> None:
        """End an example with a step against the sum, and start afresh."""
        scorer.prepare(self.inputs, 0, len(self.features), True)
        self.accumulate(scorer, 0, len(self.terms))
        scorer.step(math.inf, scorer.measure())
        scorer.end_example(1.0)
        self.clear()
