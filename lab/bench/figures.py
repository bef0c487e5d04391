"""A measured figure beside its baseline and its target."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None

    @property
    def verdict(self) -> str:
        return {True: "met", False: "MISSED", None: ""}[self.met]

    def __str__(self) -> str:
        lines = [self.name, f"  measured: {self.measured}"]
        if self.baseline:
            lines.append(f"  baseline: {self.baseline}")
        if self.target:
            lines.append(f"  target:   {self.target}: {self.verdict}")
        return "\n".join(lines)


def markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table as the docs have it."""
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def tally(statuses: Counter[int]) -> str:
    """Such as "12 of 200, 3 of 429". A status of 0 stands for no answer."""
    return ", ".join(f"{n:,} of {status or 'no answer'}" for status, n in sorted(statuses.items()))


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"


def spread(seconds: Sequence[float]) -> str:
    return f"p99 {ms(percentile(seconds, 0.99))}, median {ms(percentile(seconds, 0.5))}"
