"""Decoding under constraints by an integer linear program. It needs the extra `l2s-cli[ilp]`."""

from l2s_cli.inference.amortized import Amortized, Savings
from l2s_cli.inference.ilp import Program, Rule

__all__ = ["Amortized", "Program", "Rule", "Savings"]
