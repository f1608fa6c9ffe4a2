"""Equations as trees, read by recursive descent. Nothing in them is ever run as code.

equation = sum "=" sum        product = factor {["*" | "/"] factor}
sum = product {("+" | "-") product}        factor = {"+" | "-"} (number | name | "(" sum ")")
"""

import math
import re
from typing import NamedTuple

LONGEST = 200  # Tokens, which also bounds the depth of recursion.
_TOKEN = re.compile(r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]\d+)?)|(?P<name>[^\W\d]\w*)|\S")


class Operation(NamedTuple):
    sign: str  # One of + - * /
    left: "Tree"
    right: "Tree"


class Literal(NamedTuple):
    value: float


Tree = Operation | Literal | str  # A string is a name.


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.rest = text, list(_TOKEN.finditer(text))[::-1]
        if len(self.rest) > LONGEST:
            raise ValueError(f"an equation has more than {LONGEST} symbols, which is the limit")

    def take(self, *signs: str) -> str | None:
        return self.rest.pop()[0] if self.rest and self.rest[-1][0] in signs else None

    def failure(self, wanted: str) -> ValueError:
        found = f"has {self.rest[-1][0]!r} at character {self.rest[-1].start() + 1}" if self.rest else "ends"
        return ValueError(f"the equation {self.text[:80]!r} {found} where it needs {wanted}")

    def sum(self) -> Tree:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = Operation(sign, tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.factor()
        while (sign := self.take("*", "/")) or (self.rest and (self.rest[-1]["name"] or self.rest[-1][0] == "(")):
            tree = Operation(sign or "*", tree, self.factor())
        return tree

    def factor(self) -> Tree:
        if sign := self.take("+", "-"):
            return Operation(sign, Literal(0), self.factor())
        if self.take("("):
            tree = self.sum()
            if not self.take(")"):
                raise self.failure("')'")
            return tree
        if not self.rest or not self.rest[-1].lastgroup:
            raise self.failure("a number, a name or '('")
        if self.rest[-1]["number"] and math.isinf(float(self.rest[-1][0])):
            raise self.failure("a finite number")
        token = self.rest.pop()
        return Literal(float(token[0])) if token["number"] else token[0]


def parse(text: str) -> Tree:
    """The left side less the right."""
    parser = _Parser(text)
    left = parser.sum()
    if not parser.take("="):
        raise parser.failure("one of + - * / =")
    right = parser.sum()
    if parser.rest:
        raise parser.failure("one of + - * /")
    return Operation("-", left, right)
