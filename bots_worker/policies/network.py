"""A small neural network in whole numbers, so that it gives the same answer on every machine.

One hidden layer. Each input's weights to all the hidden units are packed side by side into one
long integer, so a single multiplication serves the whole layer: about ten times quicker than a
loop, and the service needs no numeric library.
"""

import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from pathlib import Path
from typing import Any

ONE = 1 << 16  # a stored weight of this size means 1.0
LANE_BITS = 32  # room for a hidden unit's sum to reach 32,768 either way

Features = dict[str, int]


class Network:
    """`weights` has, by input and in the inputs' order, a direct weight and one for each unit."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        inputs: Mapping[str, Sequence[int]] = weights["inputs"]
        self.names = list(inputs)
        self._output: list[int] = weights["output"]
        self._direct = [row[0] for row in inputs.values()]
        self._rows = [_packed(row[1:]) for row in inputs.values()]
        self._lanes = struct.Struct(f"<{len(self._output)}I")
        # Added to every lane, so that none is negative and its top bit says "above zero".
        self._signs = _packed([1 << (LANE_BITS - 1)] * len(self._output))

    def outputs(self, shared: Features, each: Iterable[Features]) -> list[float]:
        """One output for each of `each`, whose inputs follow those in `shared`."""
        direct, rows = self._direct[len(shared) :], self._rows[len(shared) :]
        base_sums: int = sum(map(mul, shared.values(), self._rows), self._signs)
        base_direct: int = sum(map(mul, shared.values(), self._direct))
        return [
            self._finish(
                sum(map(mul, own.values(), rows), base_sums),
                sum(map(mul, own.values(), direct), base_direct),
            )
            for own in each
        ]

    def output(self, features: Features) -> float:
        return self.outputs(features, [{}])[0]

    def _finish(self, sums: int, direct: int) -> float:
        positive = sums & self._signs
        rectified = sums & (positive - (positive >> (LANE_BITS - 1)))
        units = self._lanes.unpack(rectified.to_bytes(self._lanes.size, "little"))
        total: int = sum(map(mul, units, self._output), direct * ONE)
        return total / (ONE * ONE)


def _packed(lanes: Sequence[int]) -> int:
    return sum(weight << (LANE_BITS * lane) for lane, weight in enumerate(lanes))


def weights_file(name: str) -> Path:
    return Path(__file__).parent / "weights" / f"{name}.json"


def load(name: str) -> list[Network]:
    """The networks in one of the files that `manage.py tune` writes."""
    return [Network(each) for each in json.loads(weights_file(name).read_bytes())["networks"]]


def as_text(recipe: Mapping[str, int], networks: Sequence[Mapping[str, Any]]) -> str:
    """A weights file, with a line for each input."""
    text = json.dumps({"recipe": recipe, "networks": networks}, separators=(",", ":"))
    return text.replace('],"', '],\n"').replace('"inputs":{', '\n"inputs":{\n') + "\n"
