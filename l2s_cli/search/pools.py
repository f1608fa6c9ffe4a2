"""Choices that are ways to one outcome, as all links into a cluster are, pool their probability."""

import math

from l2s_cli.features.hash_map import HashMap
from l2s_cli.native import Struct, Vector, kernel
from l2s_cli.reductions.problems import Problem, Problems


class Pool(Struct):
    leader: int  # Its choice with the lowest estimate.
    mass: float  # Σ exp(leader's estimate − estimate) over its choices.


class Pools(Struct):
    numbers: HashMap
    pools: Vector[Pool]

    def __init__(self) -> None:
        super().__init__(numbers=HashMap())

    @kernel
    def merge(self, problems: Problems, problem: Problem, groups: Vector[int]) -> None:
        """Give each group's best choice the score log Σ exp of the group. Learning estimates afresh, without this."""
        choices, first = problems.choices, problem.first_choice
        if len(groups) != problem.stop_choice - first:
            raise ValueError("groups need one number for each allowed action or candidate")
        self.numbers.clear()
        self.pools.size = 0
        for at in range(first, problem.stop_choice):
            number = self.numbers.find(groups[at - first])
            if not number:
                number = self.numbers.add(groups[at - first])
                self.pools.add().leader = at
            pool = self.pools[number - 1]
            lead = float(choices[pool.leader].estimate - choices[at].estimate)
            if lead > 0:
                pool.leader, pool.mass = at, pool.mass * math.exp(-lead) + 1
            else:
                pool.mass += math.exp(lead)
        for pool in self.pools:
            choices[pool.leader].estimate -= math.log(pool.mass)
