"""What a win teaches: at each step, the position that led to it, beside others from that beam."""

from typing import NamedTuple

import numpy as np
from numba import njit

from engine.solvers.spider.beam import advance, begin
from engine.solvers.spider.columns import Array
from engine.solvers.spider.evaluation import Weights
from engine.solvers.spider.features import MOST_FEATURES, list_features
from engine.solvers.spider.shortlist import CANDIDATE
from engine.solvers.spider.state import Plan, Search
from engine.solvers.spider.trail import NO_PARENT
from engine.table import Table

RIVALS = 23

_STEP = np.dtype([("first", np.int32), ("size", np.int32), ("stage", np.int32)])


class Lesson(NamedTuple):
    # Of the win.
    length: int
    # By step, from the last to the first. A step's first position is the one that led to the win.
    stages: Array
    # By step and position: the moves made so far, less the length of the win.
    move_counts: Array
    # By step, position and slot: indexes into the arrays below.
    positions: Array
    # By column: its stage, and where its features start.
    column_stages: Array
    starts: Array
    features: Array


def lesson_from(
    table: Table, weights: Weights, plan: Plan, chance: np.random.Generator
) -> Lesson | None:
    """None if the search does not win."""
    search = begin(table, weights, plan)
    history = np.empty(len(search.trail), CANDIDATE)
    steps = np.zeros(len(search.trail), _STEP)
    winners = _search_and_record(search, history, steps)
    if not len(winners):
        return None
    taught = steps[winners]
    others = chance.integers(1, taught["size"][:, None], (len(winners), RIVALS))
    first = taught["first"][:, None]
    rivals = first + (winners[:, None] - first + others) % taught["size"][:, None]
    compared = history[np.column_stack([winners, rivals])]
    columns, positions = np.unique(compared["columns"], return_inverse=True)
    length = int(search.progress["to_beat"][0])
    return Lesson(
        length,
        taught["stage"].copy(),
        (compared["move_count"] - length).astype(np.float32),
        positions.astype(np.uint16),
        search.columns.all["stage"][columns],
        *_features_of(search, columns),
    )


@njit
def _search_and_record(search: Search, history: Array, steps: Array) -> Array:
    """Fill `history` and `steps` by trail entry, and return the win's entries that had rivals."""
    progress = search.progress[0]
    quota = 1
    while advance(search, quota):
        if progress.expanded == 1:
            for index in range(progress.size):
                history[progress.first + index] = search.beam[index]
                step = steps[progress.first + index]
                step.first, step.size, step.stage = progress.first, progress.size, progress.stage
        quota = max(1, progress.size - progress.expanded)
    winners = []
    entry = progress.win
    while entry != NO_PARENT:
        if steps[entry].size > 1:
            winners.append(entry)
        entry = search.trail[entry].parent
    return np.array(winners)


@njit
def _features_of(search: Search, columns: Array) -> tuple[Array, Array]:
    stock, outlook = search.evaluator.stock, search.evaluator.outlook
    starts = np.zeros(len(columns) + 1, np.int32)
    features = np.empty(len(columns) * MOST_FEATURES, np.uint16)
    for index, column in enumerate(columns):
        start = starts[index]
        count, _ = list_features(search.columns, column, stock, outlook, features[start:])
        starts[index + 1] = start + count
    return starts, features[: starts[-1]].copy()
