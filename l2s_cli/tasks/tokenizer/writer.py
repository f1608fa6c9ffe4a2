"""Writing the tokenizer's answers as CoNLL-U, from which the text can be restored with all of its spaces."""

from l2s_cli.sdk import Batch, Block, Byte, Struct, Vector, code_point, entry, inline, kernel
from l2s_cli.sdk.utf8 import Line, character_at, put_integer, put_text
from l2s_cli.tasks.tokenizer.alphabet import END_SENTENCE, SPACE, Alphabet
from l2s_cli.tasks.tokenizer.decoder import OUTPUTS
from l2s_cli.tasks.tokenizer.multiwords import Expansions
from l2s_cli.tasks.tokenizer.passages import CLOSES, FIRST, OPENS, STOP, annotation

LONGEST_SENTENCE = 500  # In tokens. One is ended there, so that text with no full stop streams like any other.
_TAB, _NEWLINE, _BLANK, _BAR = b"\t\n |"
_HEX = "0123456789ABCDEF"


@inline
def _put(out: Vector[Byte], ascii_text: str) -> None:
    start = len(out)
    out.resize(start + len(ascii_text))
    for at in range(len(ascii_text)):
        out[start + at] = code_point(ascii_text, at)


class Found(Struct):
    """A token, by its place in the writer's text."""

    start: int
    stop: int
    rule: int
    ends_sentence: bool


class Writer(Struct):
    """It takes the passages in order, and keeps a sentence until the next token shows what spaces follow it."""

    alphabet: Alphabet
    expansions: Expansions
    text: Vector[Byte]  # From `origin` on, what has not been written.
    origin: int
    tokens: Vector[Found]
    sentences: int  # How many have been written.
    opens_document: bool
    opens_paragraph: bool
    words: Vector[Byte]  # Scratch.

    @inline
    def _after_spaces(self, at: int) -> int:
        while at < len(self.text):
            kind, following = self.alphabet.read(self.text, at, len(self.text))
            if kind != SPACE:
                break
            at = following
        return at

    @kernel
    def _put_plainly(self, out: Vector[Byte], at: int, stop: int) -> bool:
        """Append text with one blank for each run of spaces. Returns whether that is just as it was."""
        is_plain, run = True, at
        while at < stop:
            kind, following = self.alphabet.read(self.text, at, stop)
            if kind == SPACE:
                following = self._after_spaces(at)
                if following > at + 1 or self.text[at] != _BLANK:
                    put_text(out, self.text, run, at)
                    out.push(_BLANK)
                    is_plain, run = False, following
            at = following
        put_text(out, self.text, run, stop)
        return is_plain

    @kernel
    def _put_escaped(self, out: Vector[Byte], at: int, stop: int) -> None:
        """Append text as the value of an item of MISC, and a bar."""
        while at < stop:
            point, following = character_at(self.text, at, stop)
            if point == _BLANK:
                _put(out, "\\s")
            elif point == _NEWLINE:
                _put(out, "\\n")
            elif point == _TAB:
                _put(out, "\\t")
            elif point == _BAR or point == code_point("\\", 0) or self.alphabet.read(self.text, at, stop)[0] == SPACE:
                _put(out, "\\u")
                for shift in (12, 8, 4, 0):
                    out.push(code_point(_HEX, point >> shift & 15))
            else:
                put_text(out, self.text, at, following)
            at = following
        out.push(_BAR)

    @kernel
    def _put_token(self, out: Vector[Byte], place: int, following: int, is_last: bool) -> None:
        """Append a token's row from its form on. The spaces after it run up to `following`."""
        token = self.tokens[place]
        out.push(_TAB)
        is_plain = self._put_plainly(out, token.start, token.stop)
        _put(out, "\t_\t_\t_\t_\t_\t_\t_\t")
        misc = len(out)
        if following == token.stop:
            if not is_last:
                _put(out, "SpaceAfter=No|")
        elif following > token.stop + 1 or self.text[token.stop] != _BLANK:
            _put(out, "SpacesAfter=")
            self._put_escaped(out, token.stop, following)
        if place == 0 and token.start > self.origin:
            _put(out, "SpacesBefore=")
            self._put_escaped(out, self.origin, token.start)
        if not is_plain:
            _put(out, "SpacesInToken=")
            self._put_escaped(out, token.start, token.stop)
        if len(out) == misc:
            _put(out, "_\n")
        else:
            out[len(out) - 1] = _NEWLINE

    @kernel
    def _put_words(self, out: Vector[Byte], number: int) -> None:
        start = 0
        for at in range(len(self.words)):
            if self.words[at] == _TAB:
                put_integer(out, number)
                out.push(_TAB)
                put_text(out, self.words, start, at)
                _put(out, "\t_\t_\t_\t_\t_\t_\t_\t_\n")
                start, number = at + 1, number + 1

    @kernel
    def _put_sentence(self, out: Vector[Byte], following: int, is_last: bool) -> None:
        tokens, number = self.tokens, 1
        self.sentences += 1
        if self.opens_document:
            _put(out, "# newdoc\n")
        if self.opens_paragraph:
            _put(out, "# newpar\n")
        _put(out, "# sent_id = ")
        put_integer(out, self.sentences)
        _put(out, "\n# text = ")
        self._put_plainly(out, tokens[0].start, tokens[len(tokens) - 1].stop)
        out.push(_NEWLINE)
        for place in range(len(tokens)):
            token, count = tokens[place], 1
            put_integer(out, number)
            if token.rule:
                self.expansions.expand(token.rule, self.text, token.start, token.stop, self.words)
                for byte in self.words:
                    count += int(byte == _TAB)
                _put(out, "-")
                put_integer(out, number + count - 1)
            if place + 1 < len(tokens):
                self._put_token(out, place, tokens[place + 1].start, False)
            else:
                self._put_token(out, place, following, is_last)
            if token.rule:
                self.words.push(_TAB)
                self._put_words(out, number)
            number += count
        out.push(_NEWLINE)
        tokens.size, self.origin = 0, following
        self.opens_document = self.opens_paragraph = False

    @kernel
    def _add_token(self, out: Vector[Byte], start: int, stop: int, rule: int, action: int) -> None:
        """A token starts where the last one stopped. If its passage thought otherwise, it is left one word."""
        count = len(self.tokens)
        true_start = self._after_spaces(self.tokens[count - 1].stop if count else self.origin)
        if count and (self.tokens[count - 1].ends_sentence or count == LONGEST_SENTENCE):
            self._put_sentence(out, true_start, False)
        token = self.tokens.add()
        token.start, token.stop, token.ends_sentence = true_start, stop, action == END_SENTENCE
        token.rule = rule if start == true_start else 0

    @kernel
    def _forget_written(self) -> None:
        if self.origin:
            for at in range(self.origin, len(self.text)):
                self.text[at - self.origin] = self.text[at]
            for token in self.tokens:
                token.start, token.stop = token.start - self.origin, token.stop - self.origin
            self.text.size, self.origin = len(self.text) - self.origin, 0

    @kernel
    def add_passage(
        self, out: Vector[Byte], block: Block, line: Line, outputs: Vector[int], first: int, stop: int
    ) -> None:
        if annotation(block, line, OPENS):
            self.text.size = self.tokens.size = self.origin = 0
            self.opens_document = self.opens_paragraph = True
        own_start, own_stop = annotation(block, line, FIRST), annotation(block, line, STOP)
        shift = len(self.text) - own_start
        put_text(self.text, block.text, line.word_start + own_start, line.word_start + own_stop)
        for at in range(first, stop, OUTPUTS):
            self._add_token(out, outputs[at] + shift, outputs[at + 1] + shift, outputs[at + 2], outputs[at + 3])
        if annotation(block, line, CLOSES) and len(self.tokens):
            self._put_sentence(out, len(self.text), True)
            self.opens_paragraph = True
        self._forget_written()


@entry
def write_passages(writer: Writer, batch: Batch, out: Vector[Byte]) -> None:
    for visit in batch.visits:
        if visit.serial == 0:
            writer.sentences = 0
        writer.add_passage(out, visit.block, visit.first_line(), batch.outputs, visit.first_output, visit.stop_output)
