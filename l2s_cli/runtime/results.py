"""Results as text: numbers a line each, then a table for each dictionary of dictionaries."""

from collections.abc import Mapping, Sequence
from typing import Any

from l2s_cli.formats.printing import printable

_NOT_PERCENT = ("loss", "rmse", "mae")


def shown(name: str, value: Any) -> str:
    if not isinstance(value, float):
        return printable(str(value))
    return f"{value:.6f}" if name.endswith(_NOT_PERCENT) else f"{value:.2f}"


def split(results: Mapping[str, Any]) -> tuple[dict[str, str], list[list[list[str]]]]:
    """The numbers, and the tables as rows under a heading row."""
    numbers, tables = {}, []
    for name, value in results.items():
        if not isinstance(value, Mapping):
            numbers[printable(name)] = shown(name, value)
        elif all(isinstance(row, Mapping) for row in value.values()):
            columns = list(dict.fromkeys(column for row in value.values() for column in row))
            rows = [[printable(key), *(shown(one, row.get(one, "")) for one in columns)] for key, row in value.items()]
            tables += [[list(map(printable, [name, *columns])), *rows]] if rows else []
        else:
            numbers |= {printable(f"{name} {key}"): shown(key, one) for key, one in value.items()}
    return numbers, tables


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)


def as_text(results: Mapping[str, Any]) -> str:
    """The tables come first, so that the main figures are the last thing on the screen."""
    numbers, tables = split(results)
    return "\n\n".join([*map(aligned, tables), aligned(list(numbers.items()))])
