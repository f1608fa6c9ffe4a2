"""One sentence under a chain model, token by token: its features, and the labels that score best."""

from collections.abc import Iterator

from l2s_cli.features.batch import Batch
from l2s_cli.formats.template_names import features_of_lines
from l2s_cli.sdk.tagger import Tagger

_MOST_STATES = 5


def trace_lines(tagger: Tagger, batch: Batch, measure: str) -> Iterator[str]:
    """Of a batch of one example, which has been predicted with its scores. `measure` says what those are."""
    visit, names = batch.visits[0], tagger.names_of_actions()
    block, example, width = visit.block, visit.example(), max(map(len, ["label", *names]))
    features = features_of_lines(tagger.format, batch.blocks[0])
    yield f"{block.source}:{visit.first_line().number}"
    for token, scores in enumerate(batch.scores.array()[: visit.stop_score].reshape(-1, len(names))):
        line = block.lines[example.first + token]
        text = block.text_of(line.start, line.stop).strip() or block.text_of(line.word_start, line.word_stop)
        yield from ["", f"token {token}: {text}", *features(example.first + token)]
        yield f"  {'label':{width}} {measure:>11}"
        ranked = sorted(scores[["taken", "value", "action"]].tolist(), reverse=True)
        for taken, value, action in ranked[:_MOST_STATES]:
            yield f"  {names[action - 1]:{width}} {value:11.3f}  {'chosen' if taken else ''}"
    if visit.labelled:
        yield from ["", f"loss of the prediction = {visit.loss:g}"]
