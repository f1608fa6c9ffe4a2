"""The notation of feature templates, for taggers and for tasks with a state, such as the parser.

    template = part, joined to more by +             suffix3@-1+shape
    part     = attribute, perhaps with @ and a place  lower@first-1      form@s0.left
             | function(place,place)                  distance(s0,b0)
    place    = an anchor with .links, an offset or a range of offsets, or both

Which attributes, anchors, links and functions exist depends on what reads the templates.
"""

import re
from typing import NamedTuple

from l2s_cli.errors import OptionError

FARTHEST = 100

_PLUS = re.compile(r"\+(?![0-9])")
_PART = re.compile(r"(\w+)(?:@(.+)|\(([^,]+),([^,]+)\))?")
_PLACE = re.compile(r"([^\W\d]\w*(?:\.[^\W\d]\w*)*)?([-+]?[0-9]{1,9})?(?:\.\.([-+]?[0-9]{1,9}))?")


class Place(NamedTuple):
    """A word, or several that are not told apart."""

    path: tuple[str, ...] = ()  # An anchor and the links to follow from it; empty for the word in hand.
    lowest: int = 0  # The offsets from there.
    highest: int = 0


class Part(NamedTuple):
    name: str
    places: tuple[Place, ...]  # One for an attribute, two for a function.


def parse_template(template: str) -> list[Part]:
    malformed = OptionError(f"'{template}' is not a template; write parts like shape@-1, with + between them")

    def place(text: str) -> Place:
        if not (found := _PLACE.fullmatch(text)):
            raise malformed
        path, lowest, highest = found.groups()
        offsets = int(lowest or 0), int(highest or lowest or 0)
        if not -FARTHEST <= offsets[0] <= offsets[1] <= FARTHEST:
            raise OptionError(f"the offsets of the template {template} must rise, within {FARTHEST} of the word")
        return Place(tuple(path.split(".")) if path else (), *offsets)

    parts = []
    for written in _PLUS.split(template):
        if not (found := _PART.fullmatch(written)):
            raise malformed
        name, *places = filter(None, found.groups())
        parts.append(Part(name, tuple(map(place, places)) or (Place(),)))
    return parts
