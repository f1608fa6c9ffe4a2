"""The parser's decoder: 2n moves, each arc labelled as it is made, and then a turn for each word to be lowered."""

from l2s_cli.sdk import MISSING, Records, Search, Sentence, Struct, Token, Vector, inline, kernel
from l2s_cli.sdk.paths import PathTemplates
from l2s_cli.sdk.words import CASE, UNCASED
from l2s_cli.tasks.dep_parser import arc_eager, arc_hybrid, state
from l2s_cli.tasks.dep_parser.budget import NO_GUESS, Budget, guess_move, guess_relation
from l2s_cli.tasks.dep_parser.features import describe
from l2s_cli.tasks.dep_parser.gold import Gold, GoldNode, prepare
from l2s_cli.tasks.dep_parser.lowering import can_lower, nearby
from l2s_cli.tasks.dep_parser.state import MOVES, ROOT, Parse
from l2s_cli.tasks.dep_parser.words import Word, WordReader, read_words

STAYS, MOVES_DOWN = 1, 2
_WRONG_HEAD, _WRONG_RELATION = 2, 1  # VW's losses.
_MISSED_LIFT, _FALSE_LIFT = 7.0, 0.01  # A false alarm costs little, since the word may still keep its head.


class Parser(Struct):
    eager: bool
    root_relation: int  # 0 if it is learned like any other.
    inner_relations: Vector[int]  # Those allowed below the root.
    reader: WordReader
    budget: Budget
    move_features: PathTemplates
    relation_features: PathTemplates
    lifted_features: PathTemplates
    lower_features: PathTemplates
    moves: Vector[int]  # Scratch: the legal moves, and their costs.
    costs: Vector[int]


@kernel
def _read_gold(sentence: Sentence, parser: Parser, gold: Gold) -> None:
    lexicon = parser.reader.lexicon
    for token in sentence:
        node = gold[token.index + 1]
        node.unlifted_head = token.head
        if token.head == ROOT:
            node.has_root_relation = token.label == parser.root_relation
            node.is_uncased = lexicon.trait(lexicon.word_of(token), CASE) == UNCASED
    prepare(gold)


@inline
def _arc_loss(token: Token, head: int, relation: int) -> int:
    if not token.labelled:
        return 0
    if head != token.head:
        return _WRONG_HEAD
    return _WRONG_RELATION if relation != token.label else 0


@kernel
def _choose_move(
    search: Search, sentence: Sentence, parser: Parser, parse: Parse, words: Records[Word], gold: Gold
) -> int:
    parser.moves.size = parser.costs.size = 0
    if search.needs_features or parser.budget.trains:
        for move in MOVES:
            if arc_eager.is_legal(parse, move) if parser.eager else arc_hybrid.is_legal(parse, move):
                parser.moves.push(move)
    if search.needs_reference:
        for move in parser.moves:
            parser.costs.push(arc_eager.cost(parse, gold, move) if parser.eager else arc_hybrid.cost(parse, gold, move))
    if parser.budget.applies(search):
        guess = guess_move(search, parser.budget, parse, words, parser.moves, parser.costs)
        if guess != NO_GUESS:
            return guess
    describe(search, parser.move_features, parse, words, (ROOT, ROOT, ROOT))
    token = sentence[max(parse.at.top, 1) - 1]
    return search.predict(token, allowed=parser.moves, costs=parser.costs, learner="move")


@kernel
def _choose_relation(
    search: Search, token: Token, head: int, parser: Parser, parse: Parse, words: Records[Word], gold: Gold
) -> int:
    """The relation of a new arc. Only an arc that is right has a reference for it."""
    if head == ROOT and parser.root_relation:
        return parser.root_relation
    word, allowed = token.index + 1, parser.inner_relations
    is_right = head == gold[word].head and token.label != parser.root_relation
    reference = token.label if is_right else MISSING
    if parser.budget.applies(search):
        guess = guess_relation(search, parser.budget, parse, words, (head, word), allowed, reference)
        if guess != NO_GUESS:
            return guess
    describe(search, parser.relation_features, parse, words, (head, word, ROOT))
    return search.predict(token, reference, allowed=allowed, learner="left" if word < head else "right")


@kernel
def _lower(search: Search, token: Token, parser: Parser, parse: Parse, words: Records[Word], gold: Gold) -> None:
    """Decide whether a word was lifted, and if so, which word below its head takes it."""
    word, truth = token.index + 1, token.head
    head, relation = parse.nodes[word].head, parse.nodes[word].rel
    describe(search, parser.lifted_features, parse, words, (head, word, ROOT))
    lifted = search.needs_reference and head == gold[word].head and can_lower(parse, word, truth)
    costs = (_MISSED_LIFT, 0.0) if lifted else (0.0, _FALSE_LIFT if token.labelled else 0.0)
    if search.predict(None, costs=costs, learner="lifted") == MOVES_DOWN and head != ROOT:
        if search.needs_features:
            search.candidate(head)
            describe(search, parser.lower_features, parse, words, (head, word, head))
            for other in nearby(parse, word):
                if can_lower(parse, word, other):
                    search.candidate(other)
                    describe(search, parser.lower_features, parse, words, (head, word, other))
        reference = truth if truth == head or can_lower(parse, word, truth) else MISSING
        parse.nodes[word].head = search.predict(None, reference, learner="lower")
        search.loss(_arc_loss(token, parse.nodes[word].head, relation) - _arc_loss(token, head, relation))


@kernel
def parse_sentence(search: Search, sentence: Sentence, parser: Parser) -> None:
    size = len(sentence)
    parse = state.start(search, size)
    words, gold = search.scratch_records(Word, size + 2), search.scratch_records(GoldNode, size + 1)
    if search.first_run:
        read_words(search, sentence, parser.reader, words)
        if search.learning:
            _read_gold(sentence, parser, gold)
    for step in search.steps(3 * size):
        if step < 2 * size:
            move = _choose_move(search, sentence, parser, parse, words, gold)
            (head, word), pushes = arc_eager.effect(parse, move) if parser.eager else arc_hybrid.effect(parse, move)
            if word:
                relation = _choose_relation(search, sentence[word - 1], head, parser, parse, words, gold)
                state.attach(parse, head, word, relation)
                search.loss(_arc_loss(sentence[word - 1], head, relation))
            if pushes:
                state.push(parse)
            else:
                state.pop(parse)
        else:
            _lower(search, sentence[step - 2 * size], parser, parse, words, gold)
    for word in range(1, size + 1):
        search.output(parse.nodes[word].head)
        search.output(parse.nodes[word].rel)
