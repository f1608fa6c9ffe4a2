"""The parser's decoder: 2n moves, each arc labelled as it is made, and then a turn for each word to be lowered."""

import numpy as np

from l2s_cli.features.block import MISSING
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.tasks.dep_parser import arc_eager, arc_hybrid, gold, state, words
from l2s_cli.tasks.dep_parser.budget import NO_GUESS, Budget, guess_move, guess_relation
from l2s_cli.tasks.dep_parser.gold import GOLD_HEAD, TRUE_HEAD
from l2s_cli.tasks.dep_parser.lowering import can_lower, nearby
from l2s_cli.tasks.dep_parser.state import HEAD, MOVES, RELATION, ROOT, TOP, Table
from l2s_cli.tasks.dep_parser.templates import Templates, describe
from l2s_cli.tasks.dep_parser.words import Annotations, read_words

# The learners.
MOVE, LEFT_RELATION, RIGHT_RELATION, LIFTED, LOWER = range(5)
STAYS, MOVES_DOWN = 1, 2
_WRONG_HEAD, _WRONG_RELATION = 2, 1  # VW's losses.
_MISSED_LIFT, _FALSE_LIFT = 7.0, 0.01  # A false alarm costs little, since the word may still keep its head.
LONGEST_IN_BEAM = 5_000  # A beam copies the state at each step, so its time grows with the square of the length.
_TOO_LONG = f"the sentence has more than {LONGEST_IN_BEAM:,} words, the limit in a beam; split it, or parse greedily"


class Parser(Struct):
    eager: bool
    relations: int
    root_relation: int  # 0 if it is learned like any other.
    inner_relations: Vector[int]  # Those allowed below the root.
    longest: int  # In words; 0 for no limit.
    annotations: Annotations
    budget: Budget
    move_features: Templates
    relation_features: Templates
    lifted_features: Templates
    lower_features: Templates
    moves: Vector[int]  # Scratch: the legal moves, and their costs.
    costs: Vector[int]


@kernel
def _read_gold(sentence: Sentence, parser: Parser, tree: Table) -> None:
    for token in sentence:
        tree[token.index + 1, TRUE_HEAD] = token.head
    gold.prepare(tree)


@inline
def _arc_loss(token: Token, head: int, relation: int) -> int:
    if not token.labelled:
        return 0
    return _WRONG_HEAD if head != token.head else _WRONG_RELATION * (relation != token.label)


@kernel
def _choose_move(search: Search, sentence: Sentence, parser: Parser, parse: Table, known: Table, tree: Table) -> int:
    parser.moves.size = parser.costs.size = 0
    if search.needs_features or parser.budget.trains:
        for move in MOVES:
            if arc_eager.is_legal(parse, move) if parser.eager else arc_hybrid.is_legal(parse, move):
                parser.moves.push(move)
    if search.needs_reference:
        for move in parser.moves:
            parser.costs.push(arc_eager.cost(parse, tree, move) if parser.eager else arc_hybrid.cost(parse, tree, move))
    if parser.budget.applies(search):
        guess = guess_move(search, parser.budget, parse, known, parser.moves, parser.costs)
        if guess != NO_GUESS:
            return guess
    describe(search, parser.move_features, parse, known, (ROOT, ROOT, ROOT))
    token = sentence[max(parse[TOP], 1) - 1]
    return search.predict(token, allowed=parser.moves, costs=parser.costs, learner=MOVE)


@kernel
def _choose_relation(
    search: Search, token: Token, head: int, parser: Parser, parse: Table, known: Table, tree: Table
) -> int:
    """Only an arc that is right teaches its relation."""
    if head == ROOT and parser.root_relation:
        return parser.root_relation
    word, allowed = token.index + 1, parser.inner_relations
    is_right = head == tree[word, GOLD_HEAD] and token.label != parser.root_relation
    reference = token.label if is_right else MISSING
    if parser.budget.applies(search):
        guess = guess_relation(search, parser.budget, parse, known, (head, word), allowed, reference)
        if guess != NO_GUESS:
            return guess
    describe(search, parser.relation_features, parse, known, (head, word, ROOT))
    return search.predict(token, reference, allowed=allowed, learner=LEFT_RELATION if word < head else RIGHT_RELATION)


@kernel
def _lower(search: Search, token: Token, parser: Parser, parse: Table, known: Table, tree: Table) -> None:
    word, truth = token.index + 1, token.head
    head, relation = parse[word, HEAD], parse[word, RELATION]
    describe(search, parser.lifted_features, parse, known, (head, word, ROOT))
    lifted = search.needs_reference and head == tree[word, GOLD_HEAD] and can_lower(parse, word, truth)
    costs = (_MISSED_LIFT, 0.0) if lifted else (0.0, _FALSE_LIFT if token.labelled else 0.0)
    if search.predict(None, costs=costs, learner=LIFTED) == MOVES_DOWN and head != ROOT:
        if search.needs_features:
            search.candidate(head)
            describe(search, parser.lower_features, parse, known, (head, word, head))
            for other in nearby(parse, word):
                if can_lower(parse, word, other):
                    search.candidate(other)
                    describe(search, parser.lower_features, parse, known, (head, word, other))
        reference = truth if truth == head or can_lower(parse, word, truth) else MISSING
        parse[word, HEAD] = search.predict(None, reference, learner=LOWER)
        search.loss(_arc_loss(token, parse[word, HEAD], relation) - _arc_loss(token, head, relation))


@kernel
def parse_sentence(search: Search, sentence: Sentence, parser: Parser) -> None:
    size = len(sentence)
    if size > parser.longest > 0:
        sentence[0].reject(_TOO_LONG)
    parse = search.table(size + state.EXTRA_ROWS, state.COLUMNS, np.int32(0))
    known = search.scratch_table(size + words.EXTRA_ROWS, words.COLUMNS)
    tree = search.scratch_table(size + 1, gold.COLUMNS)
    state.start(parse)
    if search.first_run:
        read_words(search, sentence, parser.annotations, known)
        if search.learning:
            _read_gold(sentence, parser, tree)
    for step in search.steps(3 * size):
        if step < 2 * size:
            move = _choose_move(search, sentence, parser, parse, known, tree)
            (head, word), pushes = arc_eager.effect(parse, move) if parser.eager else arc_hybrid.effect(parse, move)
            if word:
                relation = _choose_relation(search, sentence[word - 1], head, parser, parse, known, tree)
                state.attach(parse, head, word, relation)
                search.loss(_arc_loss(sentence[word - 1], head, relation))
            if pushes:
                state.push(parse)
            else:
                state.pop(parse)
        else:
            _lower(search, sentence[step - 2 * size], parser, parse, known, tree)
    for word in range(1, size + 1):
        search.output(parse[word, HEAD])
        search.output(parse[word, RELATION])
