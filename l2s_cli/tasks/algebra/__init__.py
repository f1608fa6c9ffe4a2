"""Algebra word problems: choose a system of equations, fill it with the text's numbers, and solve it."""

from l2s_cli.tasks.algebra.task import Algebra

__all__ = ["Algebra"]
