"""What can be said of each mention from the words alone: its head, its kind, its agreement, and who is speaking."""

from l2s_cli.sdk import HashMap, Sentence, Struct, Vector, inline, kernel, key, mix
from l2s_cli.sdk.words import CAPITALISED, CAPITALS, CASE
from l2s_cli.tasks.coref import english as en
from l2s_cli.tasks.coref.english import English

NONE = -1
NAME, NOUN = en.THIS + 1, en.THIS + 2  # A mention's kind is one of these, or its pronoun.
_S, _SS = mix(0, ord("s")) & 0xFFFFFFFF, mix(mix(0, ord("s")), ord("s")) & 0xFFFFFFFF
_LONGEST_PHRASE = 12  # A head is looked for among so many words.


class Word(Struct):
    lower: int
    part: int
    gender: int
    capital: bool
    plural: bool
    sentence: int
    turn: int  # Quotations so far. One that resumes within a sentence is not counted again.
    quoted: bool


class Turn(Struct):
    speaker: int  # The mention that says it, or NONE.
    confidence: int


class Mention(Struct):
    first: int
    last: int
    head: int
    entity: int  # The gold one. Only the reference and the loss read it, and the next.
    is_anaphoric: bool  # An earlier mention has its entity.
    kind: int
    gender: int
    number: int
    text: int  # A hash of all its words.
    phrase: int  # A hash of those up to its head, less determiners.
    head_word: int
    sentence: int
    rank: int  # How many mentions start before it in its sentence.
    turn: int
    quoted: bool
    voice: int  # The speaker that the file names, or 0.
    role: int  # The parts of speech on either side.
    addressed: bool  # Set off by punctuation in a quotation, as a vocative is.
    overlapping: int  # The latest earlier mention that reaches its first word. Each of these may be NONE.
    same_head: int
    same_start: int  # By the first word of its name.
    same_text: int


class Mentions(Struct):
    english: English
    words: Vector[Word]  # With an empty one at each end, so that every mention has neighbours.
    turns: Vector[Turn]
    mentions: Vector[Mention]
    seen: HashMap
    latest: Vector[int]

    def __init__(self) -> None:
        super().__init__(english=English(), seen=HashMap())

    @inline
    def __len__(self) -> int:
        return len(self.mentions)

    @inline
    def __getitem__(self, index: int) -> Mention:
        return self.mentions[index]

    @inline
    def word(self, index: int) -> Word:
        return self.words[min(max(index + 1, 0), len(self.words) - 1)]

    @inline
    def speaker(self, mention: Mention) -> int:
        return self.turns[mention.turn].speaker if mention.quoted else NONE

    @kernel
    def read(self, document: Sentence) -> None:
        _read_words(self, document)
        self.mentions.size = self.latest.size = 0
        self.seen.clear()
        for token in document:
            for place in range(token.annotation_count("entity")):
                mention = self.mentions.add()
                mention.first, mention.last = token.index, token.annotation("mention_last", place)
                mention.entity, mention.voice = token.annotation("entity", place), max(token.annotation("speaker"), 0)
                mention.is_anaphoric = _exchange(self, key("entity", mention.entity), len(self) - 1) != NONE
                _describe(self, mention)
                _place(self, mention, len(self) - 1)
        _find_speakers(self)


@kernel
def _read_words(mentions: Mentions, document: Sentence) -> None:
    lexicon = mentions.english.lexicon
    lexicon.trim()
    mentions.words.zeros(len(document) + 2)
    quoted, turn, closed_in = False, 0, NONE
    for token in document:
        number, word = lexicon.word_of(token), mentions.word(token.index)
        word.lower, word.sentence = lexicon.lower(number), token.annotation("sentence")
        facts = mentions.english[word.lower]
        word.part, word.gender = facts.part, facts.gender
        word.capital = lexicon.trait(number, CASE) in (CAPITALISED, CAPITALS)
        ends_in_s = lexicon.suffix(number, 1) == _S and lexicon.suffix(number, 2) != _SS
        word.plural = facts.number == en.PLURAL or (ends_in_s and facts.part == en.OPEN)
        if facts.quote:
            before = mentions.word(token.index - 1)
            starts = token.index == 0 or before.sentence != word.sentence
            # A straight mark that starts a sentence opens, which recovers from one that was never closed.
            opens = facts.quote == en.OPENS or (facts.quote == en.TOGGLES and (not quoted or starts))
            if opens and not quoted and closed_in != word.sentence:
                turn += 1
            quoted, closed_in = opens, closed_in if opens else word.sentence
        word.quoted, word.turn = quoted, turn
    mentions.turns.zeros(turn + 1)


@kernel
def _find_head(mentions: Mentions, mention: Mention) -> tuple[int, bool]:
    """The last word before any phrase or clause that modifies it, and whether `and` came before."""
    head, joined = mention.first, False
    for at in range(mention.first + 1, min(mention.last, mention.first + _LONGEST_PHRASE) + 1):
        part, so_far = mentions.word(at).part, mentions.word(head)
        has_noun = so_far.part != en.DETERMINER and so_far.part != en.QUOTE
        if part >= en.PREPOSITION and (part != en.PAUSE or so_far.capital or so_far.gender or at + 1 >= mention.last):
            break
        if has_noun and (part == en.PRONOUN or part == en.DETERMINER) and mentions.word(at - 1).part != en.AND:
            break
        joined = joined or part == en.AND
        if part < en.POSSESSIVE or part == en.SAYS:
            head = at
    return head, joined


@kernel
def _describe(mentions: Mentions, mention: Mention) -> None:
    mention.head, joined = _find_head(mentions, mention)
    head = mentions.word(mention.head)
    facts = mentions.english[head.lower]
    mention.head_word, mention.gender = head.lower, head.gender
    if facts.pronoun and mention.first == mention.last:
        mention.kind, mention.number = facts.pronoun, facts.number
    else:
        mention.kind = NAME if head.capital and head.part in (en.OPEN, en.TITLE) else NOUN
        plural = joined or (
            head.plural and (mention.kind == NOUN or mentions.word(mention.first).part == en.DETERMINER)
        )
        mention.number = en.PLURAL if plural else en.SINGULAR
    for at in range(mention.first, min(mention.last, mention.first + 4 * _LONGEST_PHRASE) + 1):
        word = mentions.word(at)
        mention.text = mix(mention.text, word.lower)
        if at <= mention.head and word.part != en.DETERMINER:
            mention.phrase = mix(mention.phrase, word.lower)
        if at < mention.head and mention.kind == NAME and word.capital and not (mention.gender or joined):
            mention.gender = word.gender if word.part != en.PRONOUN else en.UNKNOWN


@inline
def _exchange(mentions: Mentions, name: int, index: int) -> int:
    """Make a mention the latest under a name, and return the one that was."""
    number = mentions.seen.find(name)
    if not number:
        number = mentions.seen.add(name)
        mentions.latest.push(NONE)
    before, mentions.latest[number - 1] = mentions.latest[number - 1], index
    return before


@kernel
def _place(mentions: Mentions, mention: Mention, index: int) -> None:
    first, before, after = (
        mentions.word(mention.first),
        mentions.word(mention.first - 1),
        mentions.word(mention.last + 1),
    )
    mention.sentence, mention.turn, mention.quoted = first.sentence, first.turn, first.quoted
    if index and mentions[index - 1].sentence == mention.sentence:
        mention.rank = mentions[index - 1].rank + 1
    mention.role = 16 * (before.part if before.sentence == first.sentence else en.STOP) + after.part
    set_off = before.part in (en.PAUSE, en.QUOTE, en.STOP) and after.part in (en.PAUSE, en.STOP)
    mention.addressed = set_off and mention.quoted and mention.kind >= NAME
    other = index - 1
    while other != NONE and mentions[other].last < mention.first:
        other = mentions[other].overlapping
    mention.overlapping = other
    start = mention.first
    while start < mention.head and not (mentions.word(start).capital and mentions.word(start).part == en.OPEN):
        start += 1
    is_pronoun = mention.kind < NAME
    mention.same_head = _exchange(
        mentions, mix(mention.kind, mention.quoted) if is_pronoun else mention.head_word, index
    )
    mention.same_start = _exchange(mentions, mentions.word(start).lower, index) if start < mention.head else NONE
    mention.same_text = _exchange(mentions, mix(mention.text, 0), index)


@kernel
def _find_speakers(mentions: Mentions) -> None:
    """A turn's speaker is the mention outside it that stands nearest, best of all beside a verb of saying."""
    for turn in mentions.turns:
        turn.speaker = NONE
    for index in range(len(mentions)):
        mention = mentions[index]
        if mention.quoted or mention.overlapping != NONE:
            continue
        says = en.SAYS in (mentions.word(mention.first - 1).part, mentions.word(mention.last + 1).part)
        for gap in range(1, 9):
            for at in (mention.first - gap, mention.last + gap):
                word = mentions.word(at)
                if word.quoted:
                    confidence = 20 * says + 10 - gap + 5 * (at < mention.first)
                    attached = word.sentence == mention.sentence or (says and at < mention.first and gap <= 3)
                    turn = mentions.turns[word.turn]
                    if confidence > turn.confidence and (attached or mention.rank == 0):
                        turn.speaker, turn.confidence = index, confidence
