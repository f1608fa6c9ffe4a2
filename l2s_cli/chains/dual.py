"""Dual coordinate descent on the structural SVM with squared slacks (Chang, Srikumar and Roth, 2013).

    minimise ½‖w‖² + Σᵢ Cᵢ·ξᵢ²        where ξᵢ = max over y of [Δ(yᵢ, y) − w·ψᵢy] and ψᵢy = φ(xᵢ, yᵢ) − φ(xᵢ, y)

Each sentence i has a working set of constraints y, with αᵢy ≥ 0 and w = Σ αᵢy·ψᵢy. One step on one of them is

    v = Δ − w·ψ − (Σy αᵢy) / 2Cᵢ
    α ← max(0, α + v / (‖ψ‖² + 1/2Cᵢ))        w += (the change in α)·ψ

Under --l1 the scorer reads w moved C·l1 towards zero, which adds l1·C·‖w‖₁ (Shalev-Shwartz and Zhang, 2014).

Working sets are not saved. Training that starts from weights w₀ therefore has ‖w − w₀‖² in place of ‖w‖².
"""

from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.shuffle import shuffle
from l2s_cli.native import Int32, Struct, Vector, inline, kernel
from l2s_cli.scorers.vector_store import VectorStore

TOLERANCE = 0.01  # A constraint is added if v is over this share of its Δ.
_NONE = -1


class Constraint(Struct):
    key: int  # A hash of its two paths.
    owner: int  # Its working set,
    earlier: int  # and the constraint before it there.
    first: int  # Its ψ, in `store`.
    stop: int
    norm: float  # ‖ψ‖²
    loss: float
    alpha: float


class WorkingSet(Struct):
    latest: int
    softness: float  # 1/2Cᵢ
    total: float  # Σ α


class Dual(Struct):
    store: VectorStore
    sentences: HashMap
    sets: Vector[WorkingSet]
    constraints: Vector[Constraint]
    order: Vector[Int32]  # Of the working sets in the current sweep.
    steps: int  # Over working sets, in all sweeps.

    def __init__(self, store: VectorStore) -> None:
        super().__init__(store=store, sentences=HashMap())

    @inline
    def _violation(self, constraint: Constraint) -> float:
        owner = self.sets[constraint.owner]
        return constraint.loss - self.store.dot(constraint.first, constraint.stop) - owner.total * owner.softness

    @kernel
    def improve(self, number: int) -> None:
        """One step on each constraint of a working set, the newest first."""
        owner = self.sets[number]
        at = owner.latest
        while at != _NONE:
            constraint = self.constraints[at]
            change = max(-constraint.alpha, self._violation(constraint) / (constraint.norm + owner.softness))
            constraint.alpha += change
            owner.total += change
            if change:
                self.store.add_to_weights(constraint.first, constraint.stop, change)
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
    def consider(self, number: int, key: int, loss: float) -> None:
        """Take the ψ that the scorer has accumulated, and keep it if it is violated."""
        store, constraint = self.store, self.constraints.add()
        constraint.key, constraint.owner, constraint.loss, constraint.first = key, number, loss, len(store)
        constraint.norm = store.take_gradient()
        constraint.stop = len(store)
        if self._violation(constraint) <= TOLERANCE * loss:
            store.truncate(constraint.first)
            self.constraints.size -= 1
            return
        constraint.earlier, self.sets[number].latest = self.sets[number].latest, len(self.constraints) - 1
        store.count_as_seen(constraint.first, constraint.stop)

    @kernel
    def sweep(self, count: int) -> None:
        """Improve so many working sets, going round them in shuffled order."""
        if not len(self.sets):
            return
        for _ in range(count):
            if not len(self.order):
                shuffle(self.order, len(self.sets), self.steps)
            self.improve(self.order[len(self.order) - 1])
            self.order.size -= 1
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
                self.store.move(first, old.stop, to)
                new.key, new.owner, new.norm, new.loss, new.alpha = old.key, old.owner, old.norm, old.loss, old.alpha
                new.first, new.stop, new.earlier, owner.latest = to, to + size, owner.latest, kept
                kept, to = kept + 1, to + size
        self.constraints.size = kept
        self.store.truncate(to)
