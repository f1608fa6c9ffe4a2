"""After each piece, decide whether a token or a sentence ends; after each token, whether it is several words.

For each token that ends between the passage's margins it outputs OUTPUTS numbers: where it starts and stops in the
passage's bytes, the rule that expands it or 0, and the action after it.
"""

from l2s_cli.sdk import MISSING, Block, Byte, Search, Sentence, Struct, Vector, inline, kernel, mix
from l2s_cli.sdk.utf8 import Line, key_of_bytes
from l2s_cli.sdk.words import CASE, LENGTH
from l2s_cli.tasks.tokenizer.alphabet import END_SENTENCE, END_TOKEN, JOIN
from l2s_cli.tasks.tokenizer.multiwords import Expansions
from l2s_cli.tasks.tokenizer.passages import FIRST, MULTIWORD, STOP, annotation
from l2s_cli.tasks.tokenizer.pieces import PADDING, Piece, Pieces, gold_digit

OUTPUTS = 4
_QUOTE, _LEFT_BRACKET, _RIGHT_BRACKET = b'"()'
_FARTHEST = 12  # The text around a boundary is read up to a space, or for so many pieces.
_ONE_WORD = 1  # The action that leaves a token whole. That of a rule is one more than its number.


class Progress(Struct):
    """What has been decided so far."""

    first: int  # The first piece of the token under way.
    token: int  # The hash of that token so far, and that of its shape.
    shape: int
    previous: int  # The hash of the token before it.
    opening: int  # The first piece of the sentence under way.
    tokens: int  # How many that sentence has.
    quotes: int  # How many of those are quotation marks or round brackets.


class Tokenizer(Struct):
    pieces: Pieces
    expansions: Expansions
    progress: Progress
    rules: Vector[int]  # Scratch, as is the next.
    words: Vector[Byte]


@inline
def _form(piece: Piece) -> int:
    return 2 * piece.lower + int(piece.spaced)


@inline
def _shape(piece: Piece) -> int:
    return 2 * piece.shape + int(piece.spaced)


@inline
def _up_to_space(pieces: Vector[Piece], at: int, step: int) -> tuple[int, int]:
    """Hashes of the text and of the shape from a piece to the next space, in either direction."""
    form, shape = pieces[at].lower, pieces[at].shape
    for _ in range(_FARTHEST):
        if pieces[min(at, at + step)].spaced:
            return form, shape
        at += step
        form, shape = mix(form, pieces[at].lower), mix(shape, pieces[at].shape)
    return 0, 0


@inline
def _bucket(count: int) -> int:
    return count if count < 4 else 4 if count < 7 else 5 if count < 12 else 6 if count < 24 else 7


@kernel
def _describe_boundary(search: Search, data: Tokenizer, at: int) -> None:
    pieces, progress, lexicon = data.pieces.items, data.progress, data.pieces.lexicon
    earlier, left, right, later = pieces[at - 1], pieces[at], pieces[at + 1], pieces[at + 2]
    gap, shapes = int(left.spaced), mix(_shape(left), _shape(right))
    before, shape_before = _up_to_space(pieces, at, -1)
    after, shape_after = _up_to_space(pieces, at + 1, 1)

    search.feature("gap", gap)
    search.feature("left", _form(left))
    search.feature("right", gap, right.lower)
    search.feature("earlier", _form(earlier), _shape(left))
    search.feature("later", gap, _shape(right), later.lower)
    search.feature("left pair", _form(earlier), _form(left))
    search.feature("pair", _form(left), right.lower)
    search.feature("right pair", gap, _form(right), later.lower)
    search.feature("left, shape", _form(left), right.shape)
    search.feature("shape, right", _shape(left), right.lower, right.shape)
    search.feature("shapes", shapes)
    search.feature("left shapes", _shape(earlier), shapes)
    search.feature("right shapes", shapes, later.shape)
    search.feature("before", before, gap)
    search.feature("after", after, gap)
    search.feature("shape before", shape_before, gap, right.shape)
    search.feature("shape after", _shape(left), shape_after)
    search.feature("token, right", progress.token, gap, right.lower)
    search.feature("token shape", progress.shape, gap, right.shape)
    search.feature("previous", progress.previous, progress.token, gap)
    search.feature("known", gap, left.crossing, left.ending, right.starting)
    search.feature("known token", shapes, data.pieces.knows(progress.token), at - progress.first, left.crossing)
    search.feature("known, left", _form(left), left.crossing, right.starting)
    search.feature("known, right", gap, right.lower, left.crossing, right.starting)
    search.feature(
        "short", shapes, min(lexicon.trait(left.word, LENGTH), 5), min(lexicon.trait(earlier.word, LENGTH), 5)
    )
    search.feature("sentence", shapes, _bucket(progress.tokens))
    search.feature("opening", _shape(left), right.shape, pieces[progress.opening].lower)
    search.feature("quotes", shapes, progress.quotes % 2)


@kernel
def _gold_rule(data: Tokenizer, block: Block, line: Line, start: int, piece: Piece) -> int:
    """The action that gives a token its gold words; MISSING if none does."""
    if gold_digit(block, line, piece.last) < MULTIWORD:
        return _ONE_WORD
    column = line.first_field
    for character in range(piece.last + 1):
        column += gold_digit(block, line, character) // MULTIWORD
    gold = key_of_bytes(block.text, block.fields[column].start, block.fields[column].stop)
    for rule in data.rules:
        data.expansions.expand(rule, block.text, start, piece.stop, data.words)
        if key_of_bytes(data.words, 0, len(data.words)) == gold:
            return int(rule) + 1
    return MISSING


@kernel
def _offer_rules(search: Search, data: Tokenizer, text: Vector[Byte], at: int) -> None:
    pieces, progress, lexicon = data.pieces, data.progress, data.pieces.lexicon
    start, is_known = pieces.items[progress.first].start, pieces.knows(progress.token)
    search.candidate(_ONE_WORD)
    search.feature("one word")
    search.feature("one word", progress.token)
    for rule in data.rules:
        name = data.expansions.rules[rule].name
        stem_start, stem_stop = data.expansions.stem(rule, start, pieces.items[at].stop)
        stem, knows_stem = lexicon.look_up(text, stem_start, stem_stop), pieces.knows_word(text, stem_start, stem_stop)
        search.candidate(rule + 1)
        search.feature("rule", name)
        search.feature("token", name, progress.token)
        search.feature("known", name, is_known, knows_stem, lexicon.trait(stem, CASE))
        search.feature("ending 1", name, lexicon.suffix(stem, 1))
        search.feature("ending 2", name, lexicon.suffix(stem, 2))
        search.feature("ending 3", name, lexicon.suffix(stem, 3))
        search.feature("beginning", name, lexicon.prefix(stem, 2))
        search.feature("next shape", name, _shape(pieces.items[at]), pieces.items[at + 1].shape)
        search.feature("next", progress.token, pieces.items[at + 1].lower)
        search.feature("previous", progress.token, progress.previous)


@inline
def _has_space(pieces: Vector[Piece], first: int, last: int) -> bool:
    spaced = False
    for at in range(first, last):
        spaced |= pieces[at].spaced
    return spaced


@inline
def _end_token(progress: Progress, piece: Piece, at: int, action: int) -> None:
    progress.previous = progress.token
    progress.first, progress.token, progress.shape = at + 1, 0, 0
    progress.tokens += 1
    progress.quotes += int(piece.shape == _QUOTE or piece.shape == _LEFT_BRACKET or piece.shape == _RIGHT_BRACKET)
    if action == END_SENTENCE:
        progress.opening, progress.tokens, progress.quotes = at + 1, 0, 0


def tokenize(search: Search, sentence: Sentence, data: Tokenizer) -> None:
    block, line, pieces, progress = sentence.strings.block, sentence[0].line(), data.pieces, data.progress
    first, stop = line.word_start + annotation(block, line, FIRST), line.word_start + annotation(block, line, STOP)
    pieces.cut(block.text, line, search.learning)
    pieces.find_known_tokens()
    progress.token, progress.shape = 0, 0
    _end_token(progress, pieces.items[0], PADDING - 1, END_SENTENCE)
    is_right, errors = True, 0  # Whether the token under way has its gold bounds so far.
    for at in range(PADDING, len(pieces.items) - PADDING):
        piece = pieces.items[at]
        if piece.stop > stop:
            break
        progress.token, progress.shape = pieces.extended(progress.token, at), mix(progress.shape, piece.shape)
        gold = gold_digit(block, line, piece.last) % MULTIWORD if line.labelled and piece.stop > first else MISSING
        action = piece.settled
        if not action:
            _describe_boundary(search, data, at)
            if piece.spaced and not pieces.alphabet.joins_across_spaces:
                action = search.predict(reference=MISSING if gold == JOIN else gold, allowed=(END_TOKEN, END_SENTENCE))
            else:
                action = search.predict(reference=gold)
            errors += int(gold != MISSING and action != gold)
        is_right = is_right and gold != MISSING and (action == JOIN) == (gold == JOIN)
        if action == JOIN:
            continue
        start, rule = pieces.items[progress.first].start, 0
        if piece.stop > first:
            data.expansions.find(block.text, start, piece.stop, data.rules)
            if len(data.rules) and not _has_space(pieces.items, progress.first, at):
                reference = _gold_rule(data, block, line, start, piece) if is_right else MISSING
                _offer_rules(search, data, block.text, at)
                rule = search.predict(reference=reference, learner="words") - 1
                errors += int(reference != MISSING and rule + 1 != reference)
            search.output(start - line.word_start)
            search.output(piece.stop - line.word_start)
            search.output(rule)
            search.output(action)
        is_right = gold != JOIN
        _end_token(progress, piece, at, action)
    search.loss(errors)
