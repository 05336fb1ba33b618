"""Candidates for a beam, in a fixed amount of room: when it runs out, the worse half goes."""

from typing import Any, NamedTuple

import numpy as np

from engine.solvers.compiled import compiled
from engine.solvers.spider.columns import SLOTS, Array

# A position, and the move that made it from the position at `parent` in the trail.
CANDIDATE = np.dtype(
    [
        ("columns", np.int32, SLOTS),
        ("parent", np.int32),
        ("move_count", np.int16),
        ("move", np.int16),
    ]
)
Candidate = Any

NO_CUTOFF = np.iinfo(np.int32).max
_BUCKETS = 512

_TALLY = np.dtype([("size", np.int64), ("cutoff", np.int64)])


class Shortlist(NamedTuple):
    positions: Array
    costs: Array
    # After `rank`, the indexes of the candidates from best to worst.
    order: Array
    buckets: Array
    # How many candidates there are, and the cost that a new one must get under.
    tally: Array


def new_shortlist(capacity: int) -> Shortlist:
    return Shortlist(
        np.empty(capacity, CANDIDATE),
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.empty(_BUCKETS + 1, np.int32),
        np.array([(0, NO_CUTOFF)], _TALLY),
    )


@compiled
def clear(shortlist: Shortlist) -> None:
    tally = shortlist.tally[0]
    tally.size, tally.cutoff = 0, NO_CUTOFF


@compiled
def add(shortlist: Shortlist, cost: int) -> Candidate:
    """Make room for a candidate that is under the cutoff. The caller fills it in."""
    tally = shortlist.tally[0]
    if tally.size == len(shortlist.costs):
        _halve(shortlist)
    shortlist.costs[tally.size] = cost
    tally.size += 1
    return shortlist.positions[tally.size - 1]


@compiled
def rank(shortlist: Shortlist) -> None:
    """A counting sort. Candidates whose costs nearly tie stay in the order they came."""
    size, costs, buckets = shortlist.tally[0].size, shortlist.costs, shortlist.buckets
    least, most = NO_CUTOFF, -NO_CUTOFF
    for index in range(size):
        least, most = min(least, costs[index]), max(most, costs[index])
    # Drop low bits of the costs until their range fits the buckets.
    shift = 0
    while (most - least) >> shift >= _BUCKETS:
        shift += 1
    for bucket in range(_BUCKETS + 1):
        buckets[bucket] = 0
    for index in range(size):
        buckets[((costs[index] - least) >> shift) + 1] += 1
    for bucket in range(_BUCKETS):
        buckets[bucket + 1] += buckets[bucket]
    for index in range(size):
        bucket = (costs[index] - least) >> shift
        shortlist.order[buckets[bucket]] = index
        buckets[bucket] += 1


@compiled
def _halve(shortlist: Shortlist) -> None:
    tally, costs, order = shortlist.tally[0], shortlist.costs, shortlist.order
    rank(shortlist)
    half = tally.size // 2
    tally.cutoff = costs[order[half]]
    for place in range(half, tally.size):
        costs[order[place]] = NO_CUTOFF
    kept = 0
    for index in range(tally.size):
        if costs[index] != NO_CUTOFF:
            costs[kept] = costs[index]
            shortlist.positions[kept] = shortlist.positions[index]
            kept += 1
    tally.size = kept
