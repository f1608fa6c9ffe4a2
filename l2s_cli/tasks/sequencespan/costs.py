"""What an action costs against the gold spans, if all later actions are the best that remain.

An action that marks a span's end, or that it goes on, also settles whether the next token continues it, so costs
look ahead. Hamming loss counts wrong codes. For 1 − F1, missed and wrong spans are counted as soon as they are certain.
"""

from l2s_cli.sdk import inline
from l2s_cli.sdk.tag_set import CONTINUES, GOES_ON, KIND, UNLABELLED, UNSAID, TagAction, kind_of, span_errors


@inline
def _best_next(action: TagAction, gold: int) -> int:
    """The code after an action that costs least, given the gold one there."""
    continuing = gold & ~KIND | kind_of(action.code) | CONTINUES
    if action.ending == GOES_ON or (action.ending == UNSAID and gold == continuing):
        return continuing
    return 0 if gold & CONTINUES else gold


@inline
def hamming_cost(action: TagAction, gold: int, gold_next: int, gold_third: int) -> int:
    """The wrong tags here and at the next two tokens. Going on into a gold span of another type spoils the third."""
    if gold_next == UNLABELLED:
        return int(action.code != gold)
    spoils = action.ending == GOES_ON and kind_of(action.code) != kind_of(gold_next)
    third = spoils and gold_third != UNLABELLED and gold_third & CONTINUES != 0
    return int(action.code != gold) + int(_best_next(action, gold_next) != gold_next) + int(third)


@inline
def span_errors_ahead(matching: bool, action: TagAction, gold: int, gold_next: int) -> tuple[int, int]:
    """How many spans an action shows to be missed and to be wrong, here and at the next token."""
    matching, missed, wrong = span_errors(matching, action.code, gold)
    _, missed_next, wrong_next = span_errors(matching, _best_next(action, gold_next), gold_next)
    return missed + missed_next, wrong + wrong_next
