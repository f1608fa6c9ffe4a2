"""The tokenizer's formats, and what it learns by counting before its weights are trained."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk import (
    Batch,
    Block,
    Byte,
    Format,
    HashMap,
    Metric,
    OptionError,
    Sentence,
    Settings,
    Task,
    Vector,
    sentences,
)
from l2s_cli.sdk.formats import chosen_format
from l2s_cli.sdk.words import Lexicon
from l2s_cli.tasks.tokenizer.alphabet import END_SENTENCE, JOIN, TABLE_SIZES, Alphabet
from l2s_cli.tasks.tokenizer.decoder import OUTPUTS, Progress, Tokenizer, tokenize
from l2s_cli.tasks.tokenizer.multiwords import Expansions, Rule, learn_rules
from l2s_cli.tasks.tokenizer.passages import MULTIWORD, TextPassages, TreebankPassages
from l2s_cli.tasks.tokenizer.pieces import Dictionary, Pieces, collect_tokens, index_dictionary
from l2s_cli.tasks.tokenizer.writer import Writer, write_passages

_GOLD_TOKEN = re.compile(f"{JOIN}*+([^{JOIN}])")


def _gold_actions(passage: Sentence) -> tuple[str, NDArray[np.uint8]]:
    digits = np.frombuffer(passage.column_texts(0)[0].encode(), np.uint8) - ord("0")
    return passage.words()[0], digits % MULTIWORD


def _gold_multiwords(passage: Sentence) -> Iterator[tuple[str, str]]:
    """Each multiword token with its words, but for one that the passage's start may have cut."""
    if passage[0].columns > 1:
        (text,), (digits,) = passage.words(), passage.column_texts(0)
        tokens = (token for token in _GOLD_TOKEN.finditer(digits) if int(token[1]) >= MULTIWORD)
        for column, token in enumerate(tokens, 1):
            if token.start() or not passage[0].annotation("first"):
                yield text[token.start() : token.end()].strip(), passage.column_texts(column)[0]


class tokenizer(Task):
    """Cut raw text into sentences and words, as a treebank in CoNLL-U does."""

    decoder = staticmethod(tokenize)
    exact_costs = True
    wants_survey = True
    refuses = ("quadratic", "cubic", "named_labels", "search")
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0, "search": 1}

    def reader(self) -> Format:
        name = chosen_format(Settings(self.settings.given, None, self.settings.files))  # VW's if nothing names one.
        if name == "conllu" or (name == "vw" and not self.settings.loaded):
            return TreebankPassages(self.labels, for_training=not self.settings.loaded)
        if name not in ("text", "vw") or not self.settings.loaded:
            raise OptionError("the tokenizer learns from CoNLL-U, and then reads that or raw text; mend --format")
        return TextPassages(self.labels)

    def survey(self, blocks: Iterable[Block]) -> None:
        blocks = list(blocks)
        self.alphabet = Alphabet.learned(map(_gold_actions, sentences(blocks, self.labels)))
        self.rules = learn_rules(one for passage in sentences(blocks, self.labels) for one in _gold_multiwords(passage))
        self.dictionary = Dictionary(tokens=HashMap(), owners=[0])
        for block in blocks:
            collect_tokens(self._new_pieces(), block)

    def state(self) -> dict[str, Any]:
        return {
            "alphabet": {name: table.array().copy() for name, table in self.alphabet.vectors().items()},
            "joins_across_spaces": self.alphabet.joins_across_spaces,
            "rules": list(map(list, self.rules)),
            "tokens": self.dictionary.tokens.keys.array().copy(),
            "owners": self.dictionary.owners.array().copy(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        sizes = {name: len(table) for name, table in state["alphabet"].items()}
        if sizes != TABLE_SIZES or len(state["owners"]) != len(state["tokens"]) + 1:
            raise ValueError("the tokenizer's tables have the wrong sizes")
        self.alphabet = Alphabet(joins_across_spaces=state["joins_across_spaces"], **state["alphabet"])
        self.rules = [Rule(*rule) for rule in state["rules"]]
        self.dictionary = Dictionary(tokens=HashMap().set(keys=state["tokens"]), owners=state["owners"])
        index_dictionary(self.dictionary)

    def start(self, training: bool) -> None:
        self.expansions = Expansions(self.rules)
        self.writer = self._new_writer()

    def actions(self) -> dict[str, int]:
        return {"boundary": END_SENTENCE, "words": 1}

    def _new_pieces(self) -> Pieces:
        return Pieces(alphabet=self.alphabet, dictionary=self.dictionary, lexicon=Lexicon())

    def _new_writer(self) -> Writer:
        return Writer(alphabet=self.alphabet, expansions=self.expansions)

    def make_data(self) -> Tokenizer:
        return Tokenizer(pieces=self._new_pieces(), expansions=self.expansions, progress=Progress())

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_passages(self.writer, batch, out)

    def metric(self) -> Metric:
        from l2s_cli.sdk.treebanks import FromText

        writer = self._new_writer()
        return FromText(lambda batch, out: write_passages(writer, batch, out))

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        text = sentence.words()[0]
        encoded, spans = text.encode(), zip(outputs[: 12 * OUTPUTS : OUTPUTS], outputs[1::OUTPUTS])
        return text, " ".join(encoded[start:stop].decode() for start, stop in spans)

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        raise OptionError("a tokenizer has no labels to predict; call annotate, or predict_text for CoNLL-U")
