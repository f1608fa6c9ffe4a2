"""Coreference: clusters of the mentions that a document marks. See docs/coreference.md."""

from typing import Any

from l2s_cli.sdk import Format, Metric, Option, Saved, Section, Sentence, Settings
from l2s_cli.tasks._documents import DocumentTask
from l2s_cli.tasks.coref.annotation import gold_spans, numbered
from l2s_cli.tasks.coref.decoder import ALL_LINKS, LATENT, PAIRWISE, PROBABILISTIC, Linker, link_mentions
from l2s_cli.tasks.coref.mentions import Mentions
from l2s_cli.tasks.coref.writer import MentionFormat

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
    exact_costs = True
    options = (CorefOptions,)

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        options = CorefOptions(settings)
        if options.coref_model != "probabilistic":
            return {}
        return {"search_reduction": "softmax", "learning_rate": 0.1 / options.coref_gamma}

    def make_data(self) -> Linker:
        options = CorefOptions(self.settings)
        model, constrained = _MODELS[options.coref_model], not options.coref_no_constraints
        return Linker(model=model, gamma=options.coref_gamma, constrained=constrained, mentions=Mentions())

    def reader(self) -> Format:
        return MentionFormat(self.labels)

    def metric(self) -> Metric:
        from l2s_cli.tasks.coref.scores import Coreference

        return Coreference(self.labels)

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        return " ".join(map(str, numbered(gold_spans(sentence.document())))), " ".join(map(str, outputs))
