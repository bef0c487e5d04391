"""The trainable twin of `policies.network`: the same sums in numpy, with their gradients."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bots_worker.policies.network import ONE

Array = NDArray[Any]
MOMENTUM, SMOOTHING = 0.9, 0.995  # Adam's two decay rates


class Learner:
    def __init__(self, names: Sequence[str], sample: Array, units: int, seed: int) -> None:
        """`sample` has rows of typical inputs, from which each input is given its scale."""
        chance = np.random.RandomState(seed)  # the one generator that numpy never changes
        self.names = list(names)
        present = np.maximum(1, np.count_nonzero(sample, axis=0))
        self.scale = np.maximum(1, np.sqrt((sample**2).sum(axis=0) / present))
        # Column 0 goes straight to the output. The others feed the hidden units.
        self.inputs = chance.normal(0, 1.5 / np.sqrt(len(names)), (len(names), 1 + units))
        self.inputs[:, 0] = 0
        self.inputs[0, 1:] -= (sample / self.scale @ self.inputs[:, 1:]).mean(axis=0)
        self.output = chance.normal(0, 0.1, units)
        self._steps = 0
        self._moments = [(np.zeros_like(p), np.zeros_like(p)) for p in (self.inputs, self.output)]

    def lean(self, name: str, weight: float) -> None:
        """Sets an input's direct weight, for each one that the input counts."""
        index = self.names.index(name)
        self.inputs[index, 0] = weight * self.scale[index]

    def forward(self, rows: Array) -> Array:
        self._rows = rows
        sums = rows @ (self.inputs / self.scale[:, None])
        self._units = np.maximum(sums[:, 1:], 0)
        return sums[:, 0] + self._units @ self.output

    def descend(self, slope: Array, rate: float, decay: float = 0.0) -> None:
        """One step of Adam, given the loss's slope at each output of the last `forward`."""
        at_sums = np.column_stack([slope, np.outer(slope, self.output) * (self._units > 0)])
        gradients = (self._rows.T @ at_sums / self.scale[:, None], self._units.T @ slope)
        self._steps += 1
        for weights, gradient, (mean, square) in zip(
            (self.inputs, self.output), gradients, self._moments, strict=True
        ):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SMOOTHING) * (gradient**2 - square)
            spread = np.sqrt(square / (1 - SMOOTHING**self._steps)) + 1e-6
            weights -= rate * (mean / (1 - MOMENTUM**self._steps) / spread + decay * weights)

    def as_weights(self) -> dict[str, Any]:
        rows = np.rint(self.inputs / self.scale[:, None] * ONE).astype(int).tolist()
        return {
            "inputs": dict(zip(self.names, rows, strict=True)),
            "output": np.rint(self.output * ONE).astype(int).tolist(),
        }


def returns(values: Array, rewards: Array, is_last: Array, trust: float) -> Array:
    """TD(lambda) targets along rounds laid end to end; `trust` is lambda."""
    targets, estimates, last = rewards.tolist(), values.tolist(), is_last.tolist()
    for step in range(len(targets) - 2, -1, -1):
        if not last[step]:
            targets[step] = (1 - trust) * estimates[step + 1] + trust * targets[step + 1]
    return np.array(targets)
