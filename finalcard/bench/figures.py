"""A measured figure beside its baseline and its target."""

from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        lines = [self.name, f"  measured: {self.measured}"]
        if self.baseline:
            lines.append(f"  baseline: {self.baseline}")
        if self.target:
            lines.append(f"  target:   {self.target}: {verdict}")
        return "\n".join(lines)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"
