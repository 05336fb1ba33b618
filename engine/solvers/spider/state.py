"""Everything that one beam search holds, so that it can stop after any position and go on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.solvers.spider.columns import SLOTS, STAGES, Array, Columns, new_columns
from engine.solvers.spider.evaluation import UNITS, Evaluator, Weights, new_evaluator
from engine.solvers.spider.features import outlook_of
from engine.solvers.spider.shortlist import CANDIDATE, NO_CUTOFF, Shortlist, new_shortlist
from engine.solvers.spider.trail import NO_PARENT, TRAIL
from engine.table import Table

LONGEST_WIN = 1000
WIDEST = 1 << 14

# How many rows each array has for one position of the beam's width, and at least and at most.
_CANDIDATES = 12
_COLUMNS, _FEWEST_COLUMNS, _MOST_COLUMNS = 128, 1 << 16, 1 << 19
_TRAIL, _FEWEST_TRAIL, _MOST_TRAIL = 2000, 1 << 16, 1 << 23
_SEEN, _SHAPE_COUNTS = 64, 8

PROGRESS = np.dtype(
    [
        (name, np.int64)
        for name in (
            "stage",
            # The positions in the beam, and how many of them have been expanded.
            "size",
            "expanded",
            # Where the beam's first position is in the trail, and where the trail ends.
            "first",
            "trail_size",
            # Steps since this stage last did better than these two costs.
            "idle_steps",
            "best_cost",
            "best_dealt_cost",
            # Where in the trail the shortest win ends, and the move count that a win must beat.
            "win",
            "to_beat",
            # Whether any position was ever left out for lack of room.
            "crowded",
            "work",
        )
    ]
)


class Plan(NamedTuple):
    width: int
    # What each move made adds to a position's cost. More gives shorter wins, and fewer of them.
    move_cost: int
    # The most positions in the beam that share their face-down cards and cards out of sequence.
    most_per_shape: int
    # Idle steps before a stage ends, when there is a deal to go on with and when there is none.
    patience: int
    last_patience: int
    # Go on after the first win, for a shorter one.
    shortest: bool = False
    # Also split runs into empty columns, which rarely helps and multiplies the moves.
    every_move: bool = False
    # Up to `noise` is added to each column's cost, in a way that depends on `salt`.
    noise: int = 0
    salt: int = 0


class Search(NamedTuple):
    plan: Plan
    progress: Array
    columns: Columns
    evaluator: Evaluator
    beam: Array
    # Candidates for the next step, and for the first step after the deal.
    moved: Shortlist
    dealt: Shortlist
    trail: Array
    seen: Array
    shapes: Array
    # Scratch space.
    inputs: Array
    filled: Array
    fills: Array


def new_search(table: Table, weights: Weights, plan: Plan, to_beat: int) -> Search:
    """A search with nothing in its beam yet."""
    stage = len(table.stock) // SLOTS
    stock, outlook = _stock_and_outlook(table.stock, b"".join([*table.down, *table.up]))

    progress = np.zeros(1, PROGRESS)
    progress["stage"], progress["win"], progress["to_beat"] = stage, NO_PARENT, to_beat
    progress["best_cost"] = progress["best_dealt_cost"] = NO_CUTOFF
    width = plan.width
    capacity = min(_power_of_two(max(width * _COLUMNS, _FEWEST_COLUMNS)), _MOST_COLUMNS)
    return Search(
        plan,
        progress,
        new_columns(capacity),
        new_evaluator(weights, stock, outlook, capacity, plan.noise, plan.salt),
        beam=np.empty(width, CANDIDATE),
        moved=new_shortlist(width * _CANDIDATES),
        dealt=new_shortlist(width * _CANDIDATES),
        trail=np.empty(min(max(width * _TRAIL, _FEWEST_TRAIL), _MOST_TRAIL), TRAIL),
        seen=np.zeros(_power_of_two(width * _SEEN), np.int64),
        shapes=np.zeros(_power_of_two(width * _SHAPE_COUNTS), np.int32),
        inputs=np.empty(UNITS, np.int16),
        filled=np.empty(1, CANDIDATE),
        fills=np.empty(SLOTS, np.int16),
    )


# A table gets several beams, and this much Python for each would hold up other threads.
@lru_cache
def _stock_and_outlook(undealt: bytes, on_table: bytes) -> tuple[Array, Array]:
    stage = len(undealt) // SLOTS
    stock = np.zeros((STAGES, SLOTS), np.int64)
    stock[stage:0:-1] = np.frombuffer(undealt, np.uint8).reshape(stage, SLOTS)
    return stock, outlook_of(stock, on_table, stage)


def _power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()
