"""Driving a compiled search in short slices, within its time, its work and its memory."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from engine.play import Step
from engine.solvers.budget import Budget
from engine.solvers.exact import frontier as f
from engine.solvers.families import Verdict
from engine.table import Table

# A process with every solver loaded must still fit in 500 MB.
MEMORY_BYTES = 200_000_000
# About a millisecond.
SLICE_WORK = 4_000
# A slice ends between positions, and no position has this many moves.
SLICE_ROWS = SLICE_WORK + 1_000
FIRST_SLOTS = 1 << 14
FULLEST_SLOTS = 0.75
SLOT_GROWTH = 4
NO_LIMIT = sys.maxsize

# More would make the slots grow once again, past their share of the memory.
_MOST_ROWS = int(FULLEST_SLOTS * (1 << f.NODE_BITS))
# A node's origin, heap entry and share of the slots.
_NODE_BYTES = 36


class ExactSearch(ABC):
    """A search from one table. After `run` gives "unknown" it can be run further."""

    def __init__(self, table: Table, start: bytes, memory_bytes: int = MEMORY_BYTES) -> None:
        self.table = table
        width = math.ceil(len(start) / f.WORD_BYTES)
        rows = min(memory_bytes // (width * f.WORD_BYTES + _NODE_BYTES), _MOST_ROWS)
        # Memory that is never written is never taken from the system.
        words = np.empty((rows, width), np.int64)
        words[f.ROOT] = np.frombuffer(start.ljust(width * f.WORD_BYTES, b"\0"), np.int64)
        self._frontier = f.Frontier(
            boards=words.view(np.uint8),
            words=words,
            origins=np.empty((rows, len(f.ORIGINS)), np.int32),
            slots=np.zeros(FIRST_SLOTS, np.int64),
            heap=np.empty(rows, np.int64),
            counts=np.zeros(len(f.COUNTS), np.int64),
        )
        self._frontier.counts[f.BEST_COST] = NO_LIMIT

    @abstractmethod
    def _advance(self, frontier: f.Frontier, work_limit: int) -> None:
        """Try positions until the work is done, one wins or none is left."""

    @abstractmethod
    def moves(self) -> list[Step]:
        """The way to the win, or else to the cheapest position met."""

    @property
    def work(self) -> int:
        """Positions made plus positions tried."""
        return int(self._frontier.counts[f.WORK])

    def run(self, budget: Budget, work_limit: int = NO_LIMIT) -> Verdict:
        counts = self._frontier.counts
        while counts[f.BEST_COST] != f.WON:
            if counts[f.KEPT] and not counts[f.WAITING]:
                return "lost"
            if self.work >= work_limit or budget.spent or not self._make_room():
                return "unknown"
            self._advance(self._frontier, min(self.work + SLICE_WORK, work_limit))
        return "won"

    def _best_steps(self) -> list[int]:
        """That way, as the compiled search numbers its steps."""
        steps = []
        node = self._frontier.counts[f.BEST]
        while node != f.ROOT:
            steps.append(int(self._frontier.origins[node, f.STEP]))
            node = self._frontier.origins[node, f.PARENT]
        return steps[::-1]

    def _moves_by(self, as_move: Callable[[Table, int], Step]) -> list[Step]:
        """For a search whose every step is one move. `as_move` reads a step on its table."""
        table = self.table.copy()
        for step in self._best_steps():
            table.play(as_move(table, step))
        return table.steps[self.table.move_count :]

    def _make_room(self) -> bool:
        frontier = self._frontier
        needed = frontier.counts[f.KEPT] + SLICE_ROWS
        if needed > len(frontier.words):
            return False
        if needed > FULLEST_SLOTS * len(frontier.slots):
            slots = np.zeros(SLOT_GROWTH * len(frontier.slots), np.int64)
            f.spread(frontier.slots, slots)
            self._frontier = frontier._replace(slots=slots)
        return True


def load_frontier() -> None:
    f.spread(np.zeros(1, np.int64), np.zeros(1, np.int64))
