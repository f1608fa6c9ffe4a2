"""The tagger's format, and what it keeps in the model."""

from collections.abc import Iterable
from typing import Any, ClassVar

from l2s_cli.sdk import Block, Format, Metric, SearchOptions, Settings
from l2s_cli.sdk.formats import Conllu
from l2s_cli.tasks._dictionary import DictionaryTask
from l2s_cli.tasks.morph_tagger import features
from l2s_cli.tasks.morph_tagger.decoder import Tagger, tag_sentence
from l2s_cli.tasks.morph_tagger.features import templates, templates_by_attribute
from l2s_cli.tasks.morph_tagger.tags import TagTree
from l2s_cli.tasks.morph_tagger.words import WordReader, enter_words

_L1 = 0.7  # It more than halves the model, and costs no accuracy.


class morph_tagger(DictionaryTask):
    """Give each word of CoNLL-U its UPOS, XPOS and features."""

    decoder = staticmethod(tag_sentence)
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0}

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        return {"l1": _L1} if SearchOptions(settings).search_reduction == "hinge" else {}

    def reader(self) -> Format:
        self.conllu = Conllu(self.labels, gold=("upos", "xpos", "feats"))
        return self.conllu

    def survey(self, blocks: Iterable[Block]) -> None:
        reader = WordReader(dictionary=self.dictionary)
        for sentence, fold in self.dictionary.in_folds(blocks, self.labels):
            enter_words(reader, sentence, fold)

    def start(self, training: bool) -> None:
        super().start(training)
        self.tree = TagTree(list(map(self.labels.parts_of, self.labels.names())))

    def actions(self) -> dict[str, int]:
        return self.tree.actions

    def make_data(self) -> Tagger:
        return Tagger(
            tree=self.tree,
            reader=WordReader(dictionary=self.dictionary, tree=self.tree),
            upos_features=templates(features.UPOS),
            rare_upos_features=templates(features.RARE_UPOS),
            detail_features=templates_by_attribute(features.DETAIL),
            rare_detail_features=templates_by_attribute(features.RARE_DETAIL),
        )

    def metric(self) -> Metric:
        from l2s_cli.sdk.metrics import TreebankAccuracy

        return TreebankAccuracy(self.conllu)
