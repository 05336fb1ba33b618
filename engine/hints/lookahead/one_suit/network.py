"""The network that gives a table's odds of a win. `bench.hint_training` trains it.

It has one layer of units, each of which adds up a weight for every feature. The weights are whole
numbers of thousandths, so it gives the same answer on every machine.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from engine.solvers.compiled import compiled
from engine.solvers.exact.frontier import Numbers

NETWORK_FILE = Path(__file__).with_name("network.json")
UNITS = 32
ONE = 1_000

Weights = NDArray[np.int32]


class Network(NamedTuple):
    # By feature and unit.
    inputs: Weights
    # By stage and unit, and by stage.
    outputs: Weights
    biases: Weights


@cache
def stored_network() -> Network:
    stored = json.decode(NETWORK_FILE.read_bytes())
    return Network(*(np.array(stored[name], np.int32) for name in Network._fields))


@compiled
def log_odds(network: Network, features: Numbers, count: int, sums: Weights) -> int:
    """In thousandths: 0 is an even chance, and 3,000 wins 95% of the time."""
    for unit in range(UNITS):
        sums[unit] = 0
    for index in range(count):
        weights = network.inputs[features[index]]
        for unit in range(UNITS):
            sums[unit] += weights[unit]
    stage, total = features[0], 0
    for unit in range(UNITS):
        total += max(sums[unit], 0) * network.outputs[stage, unit]
    return int(total // ONE + network.biases[stage])
