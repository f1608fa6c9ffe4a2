"""What an action costs against the gold spans, if all later actions are the best that remain.

A tag is coded as one number that is the same in every scheme: its other columns, its type, and whether it
continues a span. An action that marks a span's end, or that it goes on, also settles whether the next token
continues it, so costs look ahead.

Hamming loss counts wrong codes. Span loss is 1 − F1, where with G gold spans, m of them missed and w wrong ones
predicted, F1 = 2(G − m) / (2G − m + w). Both m and w are counted as soon as they are certain.
"""

from l2s_cli.native import Struct, inline

UNLABELLED = -1
CONTINUES = 1
_KIND = (1 << 32) - 2
FOREIGN = _KIND  # The code of a label that training never saw.
GOES_ON, ENDS, UNSAID = range(3)


class Move(Struct):
    code: int
    ending: int  # What it says of its span.
    alone: int  # The label that it is written as,
    touching: int  # and the one after a token of its own type.


def code_of(others: int, kind: int, continues: bool) -> int:
    """Kind 0 is outside any span."""
    return others << 32 | kind << 1 | continues


@inline
def kind_of(code: int) -> int:
    return code & _KIND


@inline
def opens(code: int) -> bool:
    return code != UNLABELLED and kind_of(code) != 0 and code & CONTINUES == 0


@inline
def _best_next(move: Move, gold: int) -> int:
    """The code after a move that costs least, given the gold one there."""
    continuing = gold & ~_KIND | kind_of(move.code) | CONTINUES
    if move.ending == GOES_ON or (move.ending == UNSAID and gold == continuing):
        return continuing
    return 0 if gold & CONTINUES else gold


@inline
def hamming_cost(move: Move, gold: int, gold_next: int, gold_third: int) -> int:
    """A span that goes on into a gold one of another type also spoils the tag that continues that."""
    if gold_next == UNLABELLED:
        return int(move.code != gold)
    spoils = move.ending == GOES_ON and kind_of(move.code) != kind_of(gold_next)
    third = spoils and gold_third != UNLABELLED and gold_third & CONTINUES != 0
    return int(move.code != gold) + int(_best_next(move, gold_next) != gold_next) + int(third)


@inline
def span_errors(matching: bool, code: int, gold: int) -> tuple[bool, int, int]:
    """Take one token. `matching` says that the span at the last token agrees with a gold one so far.

    Returns the same for this token, and how many spans it shows to be missed and to be wrong.
    """
    if gold == UNLABELLED:
        return False, 0, 0
    broken = matching and (code ^ gold) & CONTINUES != 0
    found = opens(code) and opens(gold) and kind_of(code) == kind_of(gold)
    matching = found or (matching and code & gold & CONTINUES != 0)
    return matching, int(broken) + int(opens(gold) and not found), int(broken) + int(opens(code) and not found)


@inline
def span_loss(spans: int, missed: int, wrong: int) -> float:
    return (missed + wrong) / max(2 * spans - missed + wrong, 1)


@inline
def span_errors_ahead(matching: bool, move: Move, gold: int, gold_next: int) -> tuple[int, int]:
    matching, missed, wrong = span_errors(matching, move.code, gold)
    _, missed_next, wrong_next = span_errors(matching, _best_next(move, gold_next), gold_next)
    return missed + missed_next, wrong + wrong_next
