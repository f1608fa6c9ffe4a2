"""How options spell namespaces: by the first byte of their names."""

import os
import re

from l2s_cli.errors import OptionError

COUNT = 256
WILDCARD = ord(":")
# The namespaces of derived features, as VW numbers them. No UTF-8 name starts with these bytes.
NEIGHBOURS, AFFIXES, SPELLINGS = 129, 130, 133


def letters(spelled: str) -> bytes:
    """A byte for each character or `\\xNN` escape."""
    parts = re.findall(r"\\x([0-9a-fA-F]{2})|(.)", spelled, re.DOTALL)
    return bytes(int(escape, 16) if escape else os.fsencode(letter)[0] for escape, letter in parts)


def listed(option: str, values: tuple[str, ...]) -> list[int]:
    """The namespaces of an option that takes no wildcard."""
    found = list(letters("".join(values)))
    if WILDCARD in found or "" in values:
        raise OptionError(f"--{option} takes the first letters of namespaces; ' ' is the one without a name")
    return found
