"""A sum of parts of φ(x, y), each some features in one state times a factor: what every chain model learns from.

Collecting terms only reads the weight table, so any thread may do it.
"""

from l2s_cli.chains.chain import Chain
from l2s_cli.features.vectors import Features
from l2s_cli.inference.lattice import Path
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.scorers.linear.gradient import Gradient


class Term(Struct):
    first: int
    stop: int
    state: int
    factor: float


class Terms(Struct):
    features: Features
    terms: Vector[Term]
    single: Features

    def __init__(self) -> None:
        super().__init__(features=Features(), single=Features())

    @inline
    def clear(self) -> None:
        self.features.resize(0)
        self.terms.size = 0

    @inline
    def take_token(self, chain: Chain, token: int) -> int:
        """Copy a token's features. Returns where they start, for `add`."""
        first = len(self.features)
        self.features.extend(chain.features.index, chain.features.value, chain.starts[token], chain.starts[token + 1])
        return first

    @inline
    def add(self, first: int, state: int, factor: float) -> None:
        """A term of the features that were copied last."""
        term = self.terms.add()
        term.first, term.stop, term.state, term.factor = first, len(self.features), state, factor

    @kernel
    def add_edge(self, chain: Chain, row: int, state: int, factor: float) -> None:
        self.features.add(chain.edge_features.index[row], 1.0)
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
    def make_rows(self, gradient: Gradient) -> None:
        """This may move the weight table, so no other thread may be reading it."""
        gradient.weights.locate(self.features, 0, len(self.features), True)

    @kernel
    def add_to(self, gradient: Gradient, first: int, stop: int) -> None:
        """Merge a range of the terms, whose rows have been made."""
        features, single = self.features, self.single
        for place in range(first, stop):
            term = self.terms[place]
            single.resize(term.stop - term.first)
            for i in range(len(single)):
                single.at[i], single.value[i] = features.at[term.first + i] + term.state, features.value[term.first + i]
            gradient.add(single, term.factor)

    @kernel
    def descend(self, gradient: Gradient, rate: float) -> None:
        """End an example with an AdaGrad step against the sum, and start afresh."""
        self.make_rows(gradient)
        self.add_to(gradient, 0, len(self.terms))
        gradient.prepare()
        gradient.descend(rate)
        gradient.tick()
        self.clear()
