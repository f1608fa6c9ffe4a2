"""Scorers for a task's `metric`, and the parts from which to make another."""

from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.attachment import Attachment
from l2s_cli.metrics.confusion import Confusion
from l2s_cli.metrics.percentages import f1_scores, percent
from l2s_cli.metrics.rouge import rouge_recall, rouge_terms
from l2s_cli.metrics.sketch import Mark, Sketch, Structure
from l2s_cli.metrics.spans import Spans
from l2s_cli.metrics.treebank import TreebankAccuracy

__all__ = [
    "Accuracy",
    "Attachment",
    "Confusion",
    "Mark",
    "Sketch",
    "Spans",
    "Structure",
    "TreebankAccuracy",
    "f1_scores",
    "percent",
    "rouge_recall",
    "rouge_terms",
]
