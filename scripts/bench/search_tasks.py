"""Tasks as a user would write them, for the benchmarks of search."""

from l2s_cli import Search, Sentence, task

UNCOMPILABLE = {"errors": 0}  # Numba cannot read a dictionary, so a task that does is interpreted.
NOUN = 24


@task
def tagger(search: Search, sentence: Sentence) -> None:
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)


@task
def loss_at_end(search: Search, sentence: Sentence) -> None:
    errors = 0
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        errors += tag != token.label
        search.output(tag)
    search.loss(errors)


@task
def interpreted(search: Search, sentence: Sentence) -> None:
    errors = UNCOMPILABLE["errors"]
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        errors += tag != token.label
        search.output(tag)
    search.loss(errors)


@task
def poorly_guided(search: Search, sentence: Sentence) -> None:
    """The reference calls half of the vocabulary nouns. The loss counts neighbours that are not both right."""
    was_wrong = False
    for token in sentence:
        tag = search.predict(token, reference=token.label if token.feature_key(0) % 2 else NOUN)
        search.loss(was_wrong or tag != token.label)
        was_wrong = tag != token.label
        search.output(tag)
