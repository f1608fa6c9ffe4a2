"""The arithmetic that metrics share."""


def percent(part: float, whole: float) -> float:
    return float(100 * part / whole) if whole else 0.0


def f1_scores(correct: float, predicted: float, gold: float) -> dict[str, float]:
    return {
        "precision": percent(correct, predicted),
        "recall": percent(correct, gold),
        "f1": percent(2 * correct, predicted + gold),
    }
