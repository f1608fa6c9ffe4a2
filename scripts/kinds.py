"""Each kind of model, with small data to train it on. The saved models and the fuzzer both go through these."""

from dataclasses import dataclass, field
from typing import Any

from l2s_cli.features.batch import Batch
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.callbacks import Callback
from l2s_cli.runtime.jobs import predict, train
from l2s_cli.runtime.model import Model
from scripts.files import CHECKOUT

_COSTS = "1:0 2:1 3:0.5 |w a b:0.5\n1:1 2:0 'tag|w c |x:2 d:e\n2:2 3:0 |w a c:-1e1\n"
_CANDIDATES = "shared |u ann\n1:0 |i tea\n2:1 |i ale\n\nshared |u bob\n1:1 |i tea\n2:0 |i ale\n3:2 |i rum\n"
_TREES = "2,1 |w dogs |p noun\n0,2 |w bark |p verb\n\n2,3 |w the |p det\n3,1 |w cat |p noun\n0,2 |w naps |p verb\n"
_BLOCKS = "1 |w a\n2 |w b\n1 |w c\n\n1 |w a\n1 |w c\n"
_LABELLED_TEXTS = r"""{"text": "Ann Lee 😀 of St. Ives. 北京", "label": [[0, 7, "P"], [0, 2, "X"], [14, 22, "L"]]}
{"text": "Zoe\u0308\r\nleft", "spans": [{"start": 0, "end": 4, "label": "PER"}], "_view_id": "ner"}
{"data": {"text": "Rome"}, "annotations": [{"result": [{"value": {"start": 0, "end": 4, "labels": ["LOC"]}}]}]}
{"id": "a|b", "tokens": ["In", "Rome", "."], "ner_tags": ["O", "B-LOC", "O"]}
"""
_TREEBANK = """# text = She can't go to New York.
1\tShe\tshe\tPRON\tPRP\tCase=Nom|Person=3\t4\tnsubj\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\tcan\tAUX\tMD\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\t_
5\tto\tto\tADP\tIN\t_\t6\tcase\t_\t_
6\tNew York\tNew York\tPROPN\tNNP\t_\t4\tobl\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

1-2\tAu\t_\t_\t_\t_\t_\t_\t_\t_
1\tÀ\tà\tADP\tIN\t_\t3\tcase\t_\t_
2\tle\tle\tDET\tDT\t_\t3\tdet\t_\t_
3\t北京\t北京\tPROPN\tNNP\t_\t0\troot\t_\t_

"""
_RAW_TEXT = " She can't go to New\nYork. Au 北京\u00a0😀.\n\n\n" + "Zoe\u0308 can't. " * 200
_TEXT_ARRAY = f"[{_LABELLED_TEXTS.replace(chr(10), ',' + chr(10), 3)}]"


@dataclass(frozen=True)
class Kind:
    data: str  # The name of a sample, or else VW text, JSON or CoNLL-U that holds a bar.
    options: dict[str, Any] = field(default_factory=dict)
    raw_text: str = ""  # What it predicts by default, where that is not in its training data's format.

    @property
    def file_name(self) -> str:
        if self.data.startswith(("{", "[")):
            return "data.json"
        if self.data.startswith("# text"):
            return "data.conllu"
        return "data.vw" if "|" in self.data else self.data

    def text(self) -> bytes:
        return self.data.encode() if "|" in self.data else (CHECKOUT / "data" / self.data).read_bytes()

    def run(self, model: Model, text: bytes, training: bool) -> bytes:
        """Start a model, run it over some text in this kind's format, and return its predictions."""
        out = Vector[int](Byte)

        class Writing(Callback):
            def after_batch(self, batch: Batch) -> None:
                model.answers.write(batch, out)

        (train if training else predict)(model, [Source(self.file_name, content=text)], [Writing()])
        return out.array().tobytes()

    def train(self, text: bytes, passes: int = 2) -> Model:
        options = {"passes": passes, "holdout_off": True} | self.options
        model = Model(options, None, [self.file_name], [Source(self.file_name, content=text)])
        self.run(model, text, training=True)
        return model


def _task(name: str, data: str, **options: Any) -> Kind:
    return Kind(data, {"search_task": name} | options)


KINDS = {
    "regression": Kind("sentiment.train.vw", {"ngram": "2", "affix": "-2w", "quadratic": "::", "l1": 1e-6}),
    "logistic": Kind("sentiment.train.vw", {"loss_function": "logistic", "link": "logistic"}),
    "oaa": Kind("topics.train.vw", {"oaa": 4, "probabilities": True, "loss_function": "logistic"}),
    "csoaa": Kind(_COSTS, {"csoaa": 3}),
    "wap": Kind(_COSTS, {"wap": 0}),
    "csoaa_ldf": Kind(_CANDIDATES, {"csoaa_ldf": "mc", "quadratic": "ui"}),
    "wap_ldf": Kind(_CANDIDATES, {"wap_ldf": "m", "quadratic": "ui"}),
    "sequence": _task("sequence", "tagging.train.vw", search=9, search_neighbor_features="-1:w"),
    "searn": _task("sequence", "tagging.test.vw", search_algorithm="searn", search_reduction="csoaa"),
    "beam": _task("sequence", "parsing.test.conllu", label_column="upos", search_beam=4),
    "sequence_ctg": _task("sequence_ctg", _BLOCKS, search=2),
    "argmax": _task("argmax", _BLOCKS, search=2),
    "sequencespan": _task("sequencespan", "names.test.conll"),
    "dep_parser": _task("dep_parser", "parsing.test.conllu"),
    "dep_parser_vw": _task("dep_parser", _TREES, transition_system="2", num_label=3, root_label="2"),
    "entity_relation": _task("entity_relation", "relations.test.corp"),
    "graph": _task("graph", "pages.test.vw"),
    "coref": _task("coref", "coref.test.conll"),
    "summarize": _task("summarize", "summaries.test.conllu", summary_words=10),
    "perceptron": _task("sequence", "tagging.test.vw", structured="perceptron"),
    "crf": _task("sequencespan", "names.test.conll", structured="crf"),
    "svm": _task("sequencespan", "names.test.conll", structured="svm"),
    "algebra": _task("algebra", "algebra.test.json"),
    "grammar": _task("grammar", "grammar.test.conllu"),
    "no_options": Kind("names.test.conll"),
    "texts": _task("sequencespan", _LABELLED_TEXTS, structured="crf"),
    "text_array": _task("sequencespan", _TEXT_ARRAY, search_beam=2),
    "tokenizer": Kind(_TREEBANK * 3, {"search_task": "tokenizer"}, _RAW_TEXT),
    "morph_tagger": _task("morph_tagger", _TREEBANK * 3),
    "lemmatizer": _task("lemmatizer", _TREEBANK * 3),
    "treebank": Kind(_TREEBANK * 3, {}, _RAW_TEXT),
}
