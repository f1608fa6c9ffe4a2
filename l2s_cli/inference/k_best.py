"""The k best paths, best first, from Viterbi's table (Lawler, 1972).

Every path but the best is a detour from a better one: it has the same states after some token t, another at t,
and the best states before t. Its regret, how far it scores below the best path, is that of its parent y plus

    [δₜ(yₜ) + edge(yₜ, yₜ₊₁)] − [δₜ(j) + edge(j, yₜ₊₁)]        for the state j at t.

A detour's own detours leave it before its t, so each path is found once. The time is O(k·T·K) for K states.
"""

from l2s_cli.inference.lattice import FORBIDDEN, Path
from l2s_cli.inference.viterbi import Viterbi
from l2s_cli.native import Int32, Struct, Vector, kernel


class Detour(Struct):
    regret: float
    parent: int
    token: int
    state: int


class KBest(Struct):
    viterbi: Viterbi
    count: int  # k
    detours: Vector[Detour]  # By regret: those that have been given, and then the best that wait.
    given: int
    paths: Vector[Int32]  # Those that have been given, end to end.

    @kernel
    def _put(self, place: int, regret: float, parent: int, token: int, state: int) -> None:
        detour = self.detours[place]
        detour.regret, detour.parent, detour.token, detour.state = regret, parent, token, state

    @kernel
    def _offer(self, regret: float, token: int, state: int) -> None:
        """A detour from the path being given."""
        detours = self.detours
        if len(detours) < self.count:
            detours.add()
        elif regret >= detours[len(detours) - 1].regret:
            return
        place = len(detours) - 1
        while detours[place - 1].regret > regret:
            moved = detours[place - 1]
            self._put(place, moved.regret, moved.parent, moved.token, moved.state)
            place -= 1
        self._put(place, regret, self.given, token, state)

    @kernel
    def begin(self) -> None:
        """Start the list anew. Viterbi's last decoding must have found a path."""
        self.detours.size = self.paths.size = self.given = 0
        self.detours.add().token = self.viterbi.lattice.length

    @kernel
    def advance(self, path: Path) -> bool:
        """Give the next path; false when there are no more."""
        if self.given == len(self.detours):
            return False
        viterbi, detour, length = self.viterbi, self.detours[self.given], self.viterbi.lattice.length
        regret, stop = detour.regret, detour.token
        path.resize(length)
        for token in range(stop, length):
            path[token] = detour.state if token == stop else self.paths[detour.parent * length + token]
        viterbi.trace(path, stop)
        for state in path:
            self.paths.push(state)
        for token in range(stop):
            top = viterbi.through(token, path[token], path)
            for state in range(viterbi.lattice.states):
                score = viterbi.through(token, state, path)
                if state != path[token] and score > FORBIDDEN:
                    self._offer(regret + (top - score), token, state)
        self.given += 1
        return True
