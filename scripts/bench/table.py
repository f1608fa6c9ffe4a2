"""Results as a Markdown table."""

from collections.abc import Callable, Iterable

from scripts.bench.harness import Measurement, Result
from scripts.bench.job import L2S

COLUMNS = ["Job", "Peer", "Seconds", "Speed-up", "Peak MB", "Model MB", "Quality"]


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


HEAD = f"{line(COLUMNS)}\n{line('---' for _ in COLUMNS)}"


def heading(repeats: int) -> str:
    return f"Whole processes: the best time and the highest memory of up to {repeats}. Pairs are l2s / peer.\n\n{HEAD}"


def peer_name(module: str) -> str:
    names = {L2S: "l2s", "crfsuite": "CRFsuite", "udpipe": "UDPipe", "spacy": "spaCy"}
    return next((name for part, name in names.items() if part in module), "VW")


def row(result: Result) -> str:
    ours, peer = result.ours, result.peer

    def pair(show: Callable[[Measurement], str]) -> str:
        return " / ".join(show(side) for side in (ours, peer) if side)

    quality = pair(lambda side: f"{side.score.value:.5g}" if side.score else "–")
    return line(
        [
            result.title,
            peer_name(peer.module) if peer else "",
            pair(lambda side: f"{side.seconds:.2f}"),
            f"{peer.seconds / ours.seconds:.1f}×" if peer else "",
            pair(lambda side: f"{side.peak_bytes / 1e6:.0f}"),
            pair(lambda side: f"{side.model_bytes / 1e6:.1f}" if side.model_bytes else "–") if ours.model_bytes else "",
            f"{ours.score.measure} {quality}" if ours.score else "",
        ]
    )
