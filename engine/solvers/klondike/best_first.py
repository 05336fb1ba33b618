"""The exact search: try the cheapest position next, until one wins or none is left."""

import numpy as np

from engine.play import Step
from engine.solvers.compiled import compiled
from engine.solvers.exact import frontier as f
from engine.solvers.exact.frontier import Frontier
from engine.solvers.exact.search import MEMORY_BYTES, ExactSearch
from engine.solvers.klondike import pruning
from engine.solvers.klondike.evaluation import Weights, cost_of
from engine.solvers.klondike.position import (
    WORDS,
    Position,
    Setup,
    after,
    read,
    store,
    stored,
    take_move,
)
from engine.solvers.klondike.steps import steps_of
from engine.table import Table

DRAW_ONE = Weights(face_down=8, base=4, not_home=1, wave=2)
DRAW_THREE = Weights(face_down=8, base=4, stock_card=2, waste_card=2, not_home=1, wave=2)


def weights_for(setup: Setup) -> Weights:
    return DRAW_ONE if setup.deal_size == 1 else DRAW_THREE


class KlondikeSearch(ExactSearch):
    def __init__(
        self,
        table: Table,
        *,
        rules: int = pruning.ALL_RULES,
        memory_bytes: int = MEMORY_BYTES,
        draw_one: bool = False,
    ) -> None:
        """With `draw_one` the game may be easier than the table's, so only a loss carries over."""
        self._setup, position = read(table)
        if draw_one:
            self._setup = self._setup._replace(deal_size=1)
        self._rules = rules
        self._weights = weights_for(self._setup)
        start = np.zeros((1, WORDS), np.int64)
        store(position, start, f.ROOT)
        super().__init__(table, start.tobytes(), memory_bytes)

    def _advance(self, frontier: Frontier, work_limit: int) -> None:
        advance(frontier, self._setup, self._rules, self._weights, work_limit)

    def moves(self) -> list[Step]:
        return steps_of(self.table, self._best_steps())


@compiled(entry=True)
def advance(
    frontier: Frontier, setup: Setup, rules: int, weights: Weights, work_limit: int
) -> None:
    words, kept = frontier.words, frontier.counts[f.KEPT]
    if not kept:
        # Passing `kept`, which is ROOT, and not a constant saves compiling everything twice.
        offer(frontier, setup, rules, weights, stored(setup, words, kept), kept, kept)
    while f.searching(frontier, work_limit):
        node = f.take_cheapest(frontier)
        position = stored(setup, words, node)
        to_home, to_column = pruning.moves_to_try(setup, position, rules)
        while to_home | to_column:
            move, to_home, to_column = take_move(to_home, to_column)
            offer(frontier, setup, rules, weights, after(setup, position, move), node, move)


@compiled
def offer(
    frontier: Frontier,
    setup: Setup,
    rules: int,
    weights: Weights,
    position: Position,
    parent: int,
    move: int,
) -> None:
    if rules & pruning.SAME_PASS and pruning.starts_a_pass(setup, position):
        position = Position(
            face_down=position.face_down,
            bases=position.bases,
            talon=position.talon,
            home=position.home,
            waste=0,
        )
    store(position, frontier.words, frontier.counts[f.KEPT])
    code = f.keep(frontier, parent, move, False)
    if code < 0:
        return
    cost = cost_of(setup, position, rules, weights)
    if cost != pruning.STUCK:
        f.enqueue(frontier, code, cost)
