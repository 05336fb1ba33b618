"""The exact Spider search: always try the cheapest position, until one wins or none is left."""

from typing import NamedTuple

import numpy as np

from engine.cards import RANK_MASK, RUN_LENGTH
from engine.play import Step
from engine.solvers.compiled import compiled
from engine.solvers.endgame import board as b
from engine.solvers.endgame.board import COLUMNS, Piles
from engine.solvers.endgame.evaluation import WEIGHTS, Weights, cost_of
from engine.solvers.exact import frontier as f
from engine.solvers.exact.frontier import Bytes, Frontier, Numbers
from engine.solvers.exact.search import MEMORY_BYTES, ExactSearch
from engine.table import Table

# The rules, as flags, so that tests can try each against the search with none.
# Both hold only once the stock is used.
SORTED_COLUMNS, ONE_SPACE = RULES = (1, 2)
ALL_RULES = sum(RULES)

MOST_STEPS = COLUMNS * COLUMNS * RUN_LENGTH


class Options(NamedTuple):
    rules: int
    weights: Weights
    stock: Bytes


class EndgameSearch(ExactSearch):
    def __init__(
        self, table: Table, *, rules: int = ALL_RULES, memory_bytes: int = MEMORY_BYTES
    ) -> None:
        self._sorts = bool(rules & SORTED_COLUMNS)
        super().__init__(table, b.start_of(table, self._sorts), memory_bytes)
        self._options = Options(rules, WEIGHTS, np.array(list(table.stock), np.uint8))
        self._scratch = Piles.blank(), np.zeros(MOST_STEPS, np.int64)

    def _advance(self, frontier: Frontier, work_limit: int) -> None:
        advance(frontier, self._options, work_limit, *self._scratch)

    def moves(self) -> list[Step]:
        return self._moves_by(lambda table, step: b.as_move(table, step, self._sorts))


@compiled(entry=True)
def advance(
    frontier: Frontier, options: Options, work_limit: int, piles: Piles, steps: Numbers
) -> None:
    if not frontier.counts[f.KEPT]:
        _offer(frontier, options, f.ROOT, b.DEAL)
    while f.searching(frontier, work_limit):
        node = f.take_cheapest(frontier)
        board = frontier.boards[node]
        b.unpack(board, piles)
        for index in range(_list_steps(piles, board[b.DEALS_LEFT] > 0, options.rules, steps)):
            child = frontier.boards[frontier.counts[f.KEPT]]
            child[b.DEALS_LEFT] = board[b.DEALS_LEFT]
            b.unpack(board, piles)
            b.play(child, piles, steps[index], options.stock)
            b.pack(piles, child, options.rules & SORTED_COLUMNS != 0 and child[b.DEALS_LEFT] == 0)
            _offer(frontier, options, node, steps[index])


@compiled
def _offer(frontier: Frontier, options: Options, parent: int, step: int) -> None:
    board = frontier.boards[frontier.counts[f.KEPT]]
    code = f.keep(frontier, parent, step, False)
    if code >= 0:
        f.enqueue(frontier, code, cost_of(board, options.weights))


@compiled
def _list_steps(piles: Piles, stocked: bool, rules: int, steps: Numbers) -> int:
    cards, heights = piles.cards, piles.heights
    spaces_alike = rules & ONE_SPACE != 0 and not stocked
    listed = spaces = 0
    for source in range(COLUMNS):
        run = b.top_run(piles, source)
        if not run:
            spaces += 1
            continue
        rank = cards[source, heights[source] - 1] & RANK_MASK
        most = run - 1 if spaces_alike and run == heights[source] else run
        for target in range(COLUMNS):
            if heights[target]:
                count = (cards[target, heights[target] - 1] & RANK_MASK) - rank
                if 0 < count <= run:
                    steps[listed] = b.step_of(source, target, count)
                    listed += 1
                continue
            for count in range(1, most + 1):
                steps[listed] = b.step_of(source, target, count)
                listed += 1
            if spaces_alike:
                most = 0
    if stocked and not spaces:
        steps[listed] = b.DEAL
        listed += 1
    return listed
