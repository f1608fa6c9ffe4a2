"""Dual coordinate descent on the structural SVM with squared slacks (Chang, Srikumar and Roth, 2013).

    minimise ½‖w‖² + Σᵢ Cᵢ·ξᵢ²        where ξᵢ = max over y of [Δ(yᵢ, y) − w·ψᵢy] and ψᵢy = φ(xᵢ, yᵢ) − φ(xᵢ, y)

Each sentence i has a working set of constraints y, with αᵢy ≥ 0 and w = Σ αᵢy·ψᵢy. One step on one of them is

    v = Δ − w·ψ − (Σy αᵢy) / 2Cᵢ
    α ← max(0, α + v / (‖ψ‖² + 1/2Cᵢ))        w += (the change in α)·ψ

Working sets are not saved. Training that starts from weights w₀ therefore has ‖w − w₀‖² in place of ‖w‖².
"""

from l2s_cli.features.hashing import mix
from l2s_cli.features.numbering import Numbering
from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.scorers.linear.gradient import Gradient

TOLERANCE = 0.01  # A constraint is added if v is over this share of its Δ.
_NONE = -1


class Constraint(Struct):
    key: int  # A hash of its two paths.
    owner: int  # Its working set,
    earlier: int  # and the constraint before it there.
    first: int  # Its ψ, in `places` and `values`.
    stop: int
    norm: float  # ‖ψ‖²
    loss: float
    alpha: float


class WorkingSet(Struct):
    latest: int
    softness: float  # 1/2Cᵢ
    total: float  # Σ α


class Dual(Struct):
    gradient: Gradient  # Where a ψ is merged.
    sentences: Numbering
    sets: Vector[WorkingSet]
    constraints: Vector[Constraint]
    places: Vector[int]  # In the weight table.
    values: Vector[Float32]
    order: Vector[Int32]  # Of the working sets in the current sweep.
    steps: int  # Over working sets, in all sweeps.

    @inline
    def _violation(self, constraint: Constraint) -> float:
        table, owner, margin = self.gradient.weights.values, self.sets[constraint.owner], 0.0
        for i in range(constraint.first, constraint.stop):
            margin += table[self.places[i]] * self.values[i]
        return constraint.loss - margin - owner.total * owner.softness

    @kernel
    def improve(self, number: int) -> None:
        """One step on each constraint of a working set, the newest first."""
        table, owner = self.gradient.weights.values, self.sets[number]
        at = owner.latest
        while at != _NONE:
            constraint = self.constraints[at]
            change = max(-constraint.alpha, self._violation(constraint) / (constraint.norm + owner.softness))
            constraint.alpha += change
            owner.total += change
            for i in range(constraint.first, constraint.stop if change else 0):
                table[self.places[i]] += change * self.values[i]
            at = constraint.earlier

    @kernel
    def set_of(self, sentence: int, c: float) -> int:
        """The number of a sentence's working set, which is made if need be."""
        number = self.sentences.find(sentence)
        if not number:
            number, made = self.sentences.add(sentence), self.sets.add()
            made.latest, made.softness = _NONE, 0.5 / c
        return number - 1

    @kernel
    def holds(self, number: int, key: int) -> bool:
        at = self.sets[number].latest
        while at != _NONE and self.constraints[at].key != key:
            at = self.constraints[at].earlier
        return at != _NONE

    @kernel
    def admit(self, number: int, key: int, loss: float) -> None:
        """Take the ψ that `gradient` holds, and keep it if it is violated."""
        gradient, weights, constraint = self.gradient, self.gradient.weights, self.constraints.add()
        constraint.key, constraint.owner, constraint.loss, constraint.first = key, number, loss, len(self.places)
        for i in range(len(gradient.values)):
            if gradient.values[i]:
                self.places.push(gradient.places.keys[i])
                self.values.push(gradient.values[i])
                constraint.norm += gradient.values[i] ** 2
        constraint.stop = len(self.places)
        gradient.places.clear()
        gradient.values.size = 0
        if self._violation(constraint) <= TOLERANCE * loss:
            self.places.size = self.values.size = constraint.first
            self.constraints.size -= 1
            return
        constraint.earlier, self.sets[number].latest = self.sets[number].latest, len(self.constraints) - 1
        for i in range(constraint.first, constraint.stop):  # Workers' weights are mixed by how much each saw of them.
            weights.values[self.places[i] + weights.width] += self.values[i] ** 2

    @kernel
    def sweep(self, count: int) -> None:
        """Improve so many working sets, going round them in shuffled order."""
        order = self.order
        for _ in range(count if len(self.sets) else 0):
            if not len(order):
                order.resize(len(self.sets))
                for place in range(len(order)):
                    other = mix(mix(self.steps, place), 0) % (place + 1)
                    order[place] = order[other]
                    order[other] = place
            self.improve(order[len(order) - 1])
            order.size -= 1
            self.steps += 1

    @kernel
    def prune(self) -> None:
        """Drop the constraints whose α is 0."""
        for owner in self.sets:
            owner.latest = _NONE
        kept = to = 0
        for old in self.constraints:
            if old.alpha > 0:
                first, size, new, owner = old.first, old.stop - old.first, self.constraints[kept], self.sets[old.owner]
                for i in range(size):
                    self.places[to + i], self.values[to + i] = self.places[first + i], self.values[first + i]
                new.key, new.owner, new.norm, new.loss, new.alpha = old.key, old.owner, old.norm, old.loss, old.alpha
                new.first, new.stop, new.earlier, owner.latest = to, to + size, owner.latest, kept
                kept, to = kept + 1, to + size
        self.constraints.size, self.places.size, self.values.size = kept, to, to
