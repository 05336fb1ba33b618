"""The Scorpion and Wasp search: try the cheapest position next, until one wins or none is left."""

from typing import NamedTuple

import numpy as np

from engine.play import Step
from engine.solvers.compiled import compiled, lowest
from engine.solvers.exact import frontier as f
from engine.solvers.exact.frontier import Bytes, Frontier, Numbers
from engine.solvers.exact.search import MEMORY_BYTES, NO_LIMIT, ExactSearch
from engine.solvers.scorpion import board as b
from engine.solvers.scorpion import pruning
from engine.solvers.scorpion.evaluation import (
    SCORPION_WEIGHTS,
    WASP_WEIGHTS,
    Weights,
    cost_of,
    fewest_moves,
)
from engine.solvers.scorpion.survey import KINGS, Columns, Survey, size, survey
from engine.table import Table

# Each card to its parent or to each kind of floor, and the deal.
MOST_STEPS = b.BOARD_BYTES * (2 + b.DEAL_SIZE)


class Aim(NamedTuple):
    any_card_fills: bool
    rules: int
    weights: Weights
    # Only a win shorter than this counts, and each move made adds `move_cost` to a position.
    move_limit: int
    move_cost: int


class ScorpionSearch(ExactSearch):
    def __init__(
        self,
        table: Table,
        *,
        rules: int = pruning.ALL_RULES,
        move_limit: int = NO_LIMIT,
        move_cost: int = 0,
        memory_bytes: int = MEMORY_BYTES,
    ) -> None:
        super().__init__(table, b.pack(table), memory_bytes)
        any_card_fills = table.game.any_card_fills
        self._aim = Aim(
            any_card_fills=any_card_fills,
            rules=rules,
            weights=WASP_WEIGHTS if any_card_fills else SCORPION_WEIGHTS,
            move_limit=move_limit,
            move_cost=move_cost,
        )
        self._scratch = Columns.blank(), Columns.blank(), np.zeros(MOST_STEPS, np.int64)

    def _advance(self, frontier: Frontier, work_limit: int) -> None:
        advance(frontier, self._aim, work_limit, *self._scratch)

    def _as_move(self, table: Table, step: int) -> Step:
        return b.as_move(table, step)


@compiled(entry=True)
def advance(
    frontier: Frontier,
    aim: Aim,
    work_limit: int,
    columns: Columns,
    next_columns: Columns,
    steps: Numbers,
) -> None:
    if not frontier.counts[f.KEPT]:
        _offer(frontier, aim, f.ROOT, b.DEAL, next_columns)
    while f.searching(frontier, work_limit):
        node = f.take_cheapest(frontier)
        seen = survey(frontier.boards[node], columns)
        for index in range(_list_steps(frontier.boards[node], seen, columns, aim, steps)):
            f.copy_to_free_row(frontier, node)
            b.play(frontier.boards[frontier.counts[f.KEPT]], steps[index], columns.above)
            _offer(frontier, aim, node, steps[index], next_columns)


@compiled
def _offer(frontier: Frontier, aim: Aim, parent: int, step: int, columns: Columns) -> None:
    node = frontier.counts[f.KEPT]
    code = f.keep(frontier, parent, step, aim.move_limit != NO_LIMIT)
    if code < 0:
        return
    board, depth = frontier.boards[node], frontier.origins[node, f.DEPTH]
    seen = survey(board, columns)
    if aim.move_limit != NO_LIMIT and depth + fewest_moves(seen) >= aim.move_limit:
        return
    waves = 0
    if aim.rules & pruning.STUCK_CARDS:
        freed, waves = pruning.ever_freed(board, seen, columns, aim.any_card_fills, 0)
        if seen.cards & ~seen.joined & ~freed:
            return
    cost = cost_of(seen, waves, aim.weights)
    f.enqueue(frontier, code, cost if cost == f.WON else cost + aim.move_cost * depth)


@compiled
def _list_steps(board: Bytes, seen: Survey, columns: Columns, aim: Aim, steps: Numbers) -> int:
    face_up = seen.cards & ~seen.hidden & ~seen.stocked
    joining = face_up & seen.tops >> 1 & ~seen.knotted
    count = 0
    while joining:
        card = lowest(joining)
        joining &= joining - 1
        steps[count] = (card + 1) << b.ONTO_SHIFT | card
        if (
            aim.rules & pruning.SAFE_MOVES
            and not seen.stocked
            and pruning.is_safe(board, seen, columns, aim.any_card_fills, card)
        ):
            steps[0] = steps[count]
            return 1
        count += 1

    fillers = face_up if aim.any_card_fills else face_up & KINGS
    spaces = b.COLUMNS - size(seen.bottoms)
    if spaces and aim.rules & pruning.IDLE_PARKING:
        fillers &= pruning.urgent_cards(seen, columns, spaces)
    if seen.stocked:
        steps[count] = b.DEAL
        count += 1
        for floor in range(b.DEAL_FLOOR, b.STOCK):
            if not columns.above[floor]:
                count = _list_fills(fillers, floor, steps, count)
                spaces -= 1
    return _list_fills(fillers, b.FLOOR, steps, count) if spaces else count


@compiled
def _list_fills(cards: int, floor: int, steps: Numbers, count: int) -> int:
    while cards:
        steps[count] = floor << b.ONTO_SHIFT | lowest(cards)
        cards &= cards - 1
        count += 1
    return count
