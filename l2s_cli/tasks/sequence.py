from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.search.task import task


@task(hamming=True)
def sequence(search: Search, sentence: Sentence) -> None:
    """Label each token, left to right, for Hamming loss."""
    for position in search.steps(len(sentence)):
        token = sentence[position]
        label = search.predict(token, reference=token.label)
        search.loss(token.labelled and label != token.label)
        search.output(label)
