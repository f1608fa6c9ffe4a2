"""The path that maximises score(y) + b·Hamming(y) (Viterbi, 1967).

    δ₁(j) = start(j) + n(1, j)
    δₜ(j) = maxᵢ [δₜ₋₁(i) + edge(i, j)] + n(t, j)        with n(t, j) = node(t, j) + b·wrong(t, j)

With the bonus b = 0 this predicts, with b = 1 it is loss-augmented inference, and with b = −inf it finds the best
path that agrees with the labels. Each δₜ is kept less its maximum, so long sentences lose no precision.
"""

from l2s_cli.inference.lattice import FORBIDDEN, Lattice, Path
from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.native.lanes import WIDE, bits, load, store, where, wide
from l2s_cli.native.primitives import lowest_bit


class Viterbi(Struct):
    lattice: Lattice
    best: Vector[Float32]  # δ
    reached: Vector[Int32]  # The states of the last token whose δ is finite.

    @inline
    def through(self, token: int, state: int, path: Path) -> float:
        """The best score of reaching a state, and of the step from it to the rest of a path."""
        lattice = self.lattice
        last = token + 1 == lattice.length
        step = lattice.edge(lattice.end(), state) if last else lattice.edge(state, path[token + 1])
        return self.best[token * lattice.width + state] + step

    @kernel
    def _normalise(self, row: int) -> None:
        """List the states that a token can reach, and shift its scores so that the best is 0."""
        best, reached, count, top = self.best, self.reached, 0, FORBIDDEN
        reached.resize(self.lattice.width)
        for lane in range(0, self.lattice.width, WIDE):
            finite = bits(load(best, row + lane, wide()) > FORBIDDEN)
            while finite:
                state, finite = lane + lowest_bit(finite), finite & (finite - 1)
                reached[count], count, top = state, count + 1, max(top, best[row + state])
        reached.size = count
        if count:
            for at in range(row, row + self.lattice.width, WIDE):
                store(best, at, load(best, at, wide()) - top)

    @kernel
    def _fill(self, bonus: float) -> None:
        lattice, best, reached, width = self.lattice, self.best, self.reached, self.lattice.width
        best.resize(lattice.length * width)
        reached.size = 0  # No state comes before the first token.
        for row in range(0, len(best), width):
            for lane in range(0, width, WIDE):
                top = wide() + FORBIDDEN if row else load(lattice.edges, lattice.start() * width + lane, wide())
                for place in range(len(reached)):
                    state = reached[place]
                    score = load(lattice.edges, state * width + lane, wide()) + best[row - width + state]
                    top = where(top > score, top, score)
                top += load(lattice.nodes, row + lane, wide())
                if bonus:
                    top = where(load(lattice.wrong, row + lane, wide()) > 0, top + bonus, top)
                store(best, row + lane, top)
            self._normalise(row)

    @kernel
    def trace(self, path: Path, stop: int) -> bool:
        """Put the best states before `stop` into a path whose rest is set. False if none leads there."""
        for token in range(stop - 1, -1, -1):
            chosen, top = 0, FORBIDDEN
            for state in range(self.lattice.states):
                score = self.through(token, state, path)
                if score > top:
                    chosen, top = state, score
            if top == FORBIDDEN:
                return False
            path[token] = chosen
        return True

    @kernel
    def decode(self, bonus: float, path: Path) -> bool:
        """False if every path is forbidden."""
        self._fill(bonus)
        path.resize(self.lattice.length)
        return self.trace(path, len(path))
