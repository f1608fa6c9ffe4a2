"""The label area of a line of VW text: all that stands before the first bar."""

import math

from l2s_cli.features.block import UNKNOWN_COST, Block, Line
from l2s_cli.formats.cursor import BAR, COLON, COMMA, NEWLINE, SPACE, TAB, BadLine, Cursor, skip_blanks, word_end
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.numbers import read_number
from l2s_cli.native import Byte, Struct, Vector, inline, kernel
from l2s_cli.native.primitives import find, word_at

# The kinds of label.
REAL = 0  # label [weight [base]]
MARGIN = 1  # The same for hinge loss, where 0 means −1.
PROBABILITY = 2  # The same for logistic loss, from −1 to 1.
SIGN = 3  # The same for --binary: −1, 0 or 1.
CLASS = 4  # class [weight]
COSTS = 5  # class[:cost] …
CANDIDATE = 6  # id[:cost], or `shared`
NUMBERS = 7  # Whole numbers between commas or spaces, kept as the actions of the line's costs.
NODE_OR_EDGE = 8  # NUMBERS if there are several, and otherwise a class.
ARC = 9  # head,relation
UNREAD = 10  # Anything; only `shared` is noticed.
OF_CLASSES = (CLASS, COSTS, NODE_OR_EDGE)  # The kinds that are read through `Labels`.

_QUOTE = ord("'")
_SHARED = int.from_bytes(b"shared", "little")
_LEAD, _NO_BREAK = "\N{NO-BREAK SPACE}".encode()
_LARGEST_ID = 2**31 - 1
_NOT_AN_ARC = "a label is head,relation with a relation from 1 to --num_label; raise that if need be"


class LabelGrammar(Struct):
    kind: int
    labels: Labels
    tree: Vector[int]  # Scratch for `check_tree`.


@kernel
def _is_shared(text: Vector[Byte], at: int) -> bool:
    return word_at(text, at) & (1 << 48) - 1 == _SHARED and find(text, at, (SPACE, TAB, COLON, BAR, NEWLINE)) == at + 6


@kernel
def after_identifier(text: Vector[Byte], start: int, tab: int) -> int:
    """Where the label starts in a line that has a tab before its first bar.

    As in VW, what stands before that tab is an identifier, and is passed over. But where VW would so lose a label,
    because no other follows or because it is a cost, the tab is only a blank.
    """
    following = skip_blanks(text, tab)
    end = word_end(text, following)
    if end == following or text[following] == _QUOTE or text[end] == BAR:
        return start
    is_cost = find(text, start, (COLON, TAB)) < tab and find(text, following, (COLON, NEWLINE)) < end
    if is_cost:
        return start
    if text[find(text, following, (TAB, BAR, NEWLINE))] == TAB:
        raise BadLine("tabs leave it unclear which word is the label; write 'id<TAB>label |' or 'label weight |'")
    return following


@kernel
def _split_tag(text: Vector[Byte], line: Line, start: int, stop: int) -> int:
    """Take off the last word as the tag if it touches the bar or starts with a quote; return what is left."""
    end = stop
    while end > start and (text[end - 1] == SPACE or text[end - 1] == TAB):
        end -= 1
    last = end
    while last > start and text[last - 1] != SPACE and text[last - 1] != TAB:
        last -= 1
    quoted = last < end and text[last] == _QUOTE
    if not quoted:
        for at in range(last, end):
            if text[at] == _LEAD and text[at + 1] == _NO_BREAK:  # It would turn a label into a tag, unnoticed.
                raise BadLine("a no-break space stands before the '|'; use plain spaces")
        if end == stop and text[stop] != BAR:  # VW would take the last word for a tag.
            raise BadLine("'{text}' has no '|', so it may be cut short; a line with no features still needs one")
    if quoted or end == stop:
        line.tag_start, line.tag_stop = last + quoted, end
        return last
    return end


@kernel
def _whole_number(cursor: Cursor, text: Vector[Byte], start: int, stop: int) -> int:
    number = read_number(cursor, text, start, stop)
    if not 0 <= number <= _LARGEST_ID or number != math.floor(number):
        raise BadLine("'{text}' is not a label; a whole number belongs here")
    return int(number)


@inline
def set_value(grammar: LabelGrammar, line: Line, number: float) -> None:
    """Give a line a label of one of the kinds from REAL to SIGN."""
    if grammar.kind == PROBABILITY and abs(number) > 1:
        raise BadLine("'{text}' is not a label for logistic loss, which takes -1 and 1, or 0 and 1")
    if grammar.kind == SIGN and number != 0 and abs(number) != 1:
        raise BadLine("'{text}' is not a label for --binary, which takes -1 and 1, or 0 and 1")
    line.label = -1.0 if number == 0 and grammar.kind != REAL else number


@kernel
def add_number(grammar: LabelGrammar, block: Block, line: Line, number: int, place: int) -> None:
    """Give a line one part of a label that is several whole numbers."""
    line.labelled = True
    if grammar.kind != ARC:
        block.costs.add().action = number
        if place == 0:
            line.action = number
    elif place == 0:
        line.head = number
    elif place == 1 and 1 <= number <= grammar.labels.count:
        line.action = number
    else:
        raise BadLine(_NOT_AN_ARC)


@kernel
def _read_plain(
    grammar: LabelGrammar, cursor: Cursor, text: Vector[Byte], line: Line, at: int, end: int, place: int
) -> None:
    """One word of a label that is a number or a class, by its place."""
    if place == 0 and grammar.kind >= CLASS:
        line.action = grammar.labels.read(cursor, text, at, end)
        return
    number = read_number(cursor, text, at, end)
    if place > (1 if grammar.kind == CLASS else 2):
        raise BadLine("'{text}' is one word too many for a label; features go after a '|'")
    if place == 0:
        if math.isnan(number):
            raise BadLine("'{text}' is not a label; a number belongs here, unless --oaa or a task is given")
        set_value(grammar, line, number)
    elif math.isnan(number):
        raise BadLine("'{text}' is not a weight; a tag touches the '|' or starts with a quote")
    elif place == 2:
        line.base = number
    elif number < 0:
        raise BadLine("the weight '{text}' is negative; weights start at 0")
    else:
        line.weight = number


@kernel
def _read_cost(grammar: LabelGrammar, cursor: Cursor, block: Block, line: Line, at: int, end: int) -> None:
    text = block.text
    colon = min(find(text, at, (COLON, NEWLINE)), end)
    if grammar.kind == CANDIDATE and _is_shared(text, at):
        line.shared = True
        return
    listed = block.costs.add()
    if grammar.kind == CANDIDATE:
        listed.action = _whole_number(cursor, text, at, colon)
        if len(block.costs) > line.first_cost + 1:
            raise BadLine("'{text}' is a second label; each candidate has a line of its own")
    else:
        listed.action = grammar.labels.read(cursor, text, at, colon)
    listed.cost = UNKNOWN_COST
    if colon + 1 < end:
        listed.cost, line.labelled = read_number(cursor, text, colon + 1, end), True
        if math.isnan(listed.cost):
            raise BadLine("'{text}' is not a cost; write class:number")


@kernel
def read_label(grammar: LabelGrammar, cursor: Cursor, block: Block, line: Line, start: int, stop: int) -> None:
    """Fill in a line's label and tag from the text that ends at its first bar, or at its end."""
    text = block.text
    if grammar.kind == UNREAD:
        line.shared = _is_shared(text, start) and len(block.lines) == block.ended_lines() + 1
        return
    if text[stop] != BAR:
        first = find(text, start, (SPACE, TAB, COLON, COMMA, NEWLINE))
        is_title = math.isnan(read_number(cursor, text, start, first)) and not _is_shared(text, start)
        cursor.mark(start, stop)
        if is_title:
            raise BadLine("'{text}' is not a label, and the line has no '|'; remove titles and comments")
    stop = _split_tag(text, line, start, stop)
    at, place, kind = start, 0, grammar.kind
    if kind == NODE_OR_EDGE:
        second = skip_blanks(text, find(text, start, (SPACE, TAB, COMMA, NEWLINE)))
        kind = NUMBERS if second < stop else CLASS
    while at < stop:
        end = min(word_end(text, at), stop)
        if kind in (NUMBERS, ARC):
            end = min(end, find(text, at, (COMMA, NEWLINE)))
            add_number(grammar, block, line, _whole_number(cursor, text, at, end), place)
            end += text[end] == COMMA
        elif kind >= COSTS:
            _read_cost(grammar, cursor, block, line, at, end)
        else:
            _read_plain(grammar, cursor, text, line, at, end, place)
            line.labelled = True
        at, place = skip_blanks(text, end), place + 1
    if kind == ARC and place == 1:
        raise BadLine(_NOT_AN_ARC)
    line.zero_based = grammar.labels.base == 0
