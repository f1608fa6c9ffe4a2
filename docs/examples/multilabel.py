"""Multilabel classification of the rows of a matrix: choose tags one at a time until STOP. The loss is 1 − F1."""

import numpy as np

from l2s_cli import Estimator, task

TAGS, MOST = 10, 8  # Tags run from 1.
STOP = TAGS + 1


def f1(row, found, gold):
    return 200 * len(set(found) & set(gold)) / (len(found) + len(gold)) if found or len(gold) else 100


@task(labels=STOP, metric=f1, search_history_length=0)
def tags(search, row, gold):
    wanted = [tag for tag in range(1, STOP) if gold is not None and tag in gold]
    chosen = []
    while len(chosen) < MOST:
        for tag in chosen:
            search.feature("has", tag)
        missing = [tag for tag in wanted if tag not in chosen] or [STOP]
        tag = search.predict(row, reference=missing, allowed=[tag for tag in range(1, STOP + 1) if tag not in chosen])
        if tag == STOP:
            break
        chosen.append(tag)
        search.output(tag)
    search.loss(len(set(wanted) ^ set(chosen)) / max(len(wanted) + len(chosen), 1))


if __name__ == "__main__":
    X = np.random.default_rng(0).random((600, 3 * TAGS)) < 0.08
    y = [sorted({column // 3 + 1 for column in np.flatnonzero(row).tolist()}) for row in X]
    model = Estimator(search_task=tags, passes=5).fit(X[:500], y[:500])
    print(model.predict(X[500:503]), model.evaluate(X[500:], y[500:]))
