"""Coreference: clusters of the mentions that a document marks. See docs/coreference.md."""

from typing import Any

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.documents import Document
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.metric import Metric
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.tasks._documents import DocumentTask
from l2s_cli.tasks._ranking import outputs_of
from l2s_cli.tasks.coref.annotation import Annotation, gold_spans, numbered
from l2s_cli.tasks.coref.decoder import ALL_LINKS, LATENT, PAIRWISE, PROBABILISTIC, Linker, link_mentions
from l2s_cli.tasks.coref.mentions import Mentions
from l2s_cli.tasks.coref.scores import Coreference

_MODELS = {"latent": LATENT, "probabilistic": PROBABILISTIC, "pairwise": PAIRWISE, "all_links": ALL_LINKS}


class CorefOptions(Section):
    title = "Coreference"
    coref_model = Option(
        "probabilistic",
        "Left-linking by the best link or the likeliest cluster, or a baseline that classifies each pair alone.",
        choices=list(_MODELS),
        saved=Saved.FIXED,
    )
    coref_gamma = Option(
        1.0,
        "The probabilistic model's temperature; near 0 it takes the best link.",
        low=0.01,
        high=1,
        only=lambda options: options.coref_model == "probabilistic",
        saved=Saved.FIXED,
    )
    coref_no_constraints = Option(False, "Leave out the must-link and cannot-link rules.", saved=Saved.DEFAULT)


class coref(DocumentTask):
    """Cluster a document's mentions by linking each to an earlier one."""

    decoder = staticmethod(link_mentions)
    hamming = True
    renews_data = True
    options = (CorefOptions,)

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        options = CorefOptions(settings)
        if options.coref_model != "probabilistic":
            return {}
        return {"search_reduction": "softmax", "learning_rate": 0.1 / options.coref_gamma}

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        options = CorefOptions(settings)
        self.model, self.gamma = _MODELS[options.coref_model], 1.0
        if self.model == PROBABILISTIC:
            self.gamma = options.coref_gamma
        self.constrained = not options.coref_no_constraints

    def start(self, training: bool) -> None:
        self.data = Linker(model=self.model, gamma=self.gamma, constrained=self.constrained, mentions=Mentions())

    def reader(self) -> Format:
        return Annotation(self.labels)

    def metric(self) -> Metric:
        return Coreference()

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        gold, predicted = numbered(gold_spans(Document.of(visit))), outputs_of(batch, visit)
        return " ".join(map(str, gold)), " ".join(map(str, predicted))
