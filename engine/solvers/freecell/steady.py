"""Wins for hints: asking again after each first move never leads in a circle.

No request knows of the one before, so each way of finding a win here keeps to its own plan, or
finds a better one. docs/hints.md has the argument.
"""

import numpy as np

from engine.play import Step
from engine.replay import replay
from engine.solvers.budget import Budget
from engine.solvers.families import Verdict
from engine.solvers.freecell import board as b
from engine.solvers.freecell.best_first import FreeCellSearch
from engine.solvers.freecell.evaluation import Weights
from engine.solvers.freecell.turns import QUICK_WORK, quick_searches, take_turns
from engine.solvers.freecell.weights import FOR_GREEDY
from engine.table import Table

# For listing the positions that two-way moves reach, and then for the win.
LISTING_WORK = 100_000
WINNING_WORK = 750_000

_NO_WEIGHTS = Weights(**dict.fromkeys(Weights._fields, 0))


def steady_win(table: Table, budget: Budget) -> tuple[Verdict, list[Step]]:
    """The clock never changes the win. If the budget runs out first, the verdict is `unknown`."""
    wins = []
    for search in quick_searches(table):
        verdict = search.run(budget, QUICK_WORK)
        if verdict == "won":
            wins.append(search)
        elif verdict == "lost" or budget.spent:
            return verdict, []
    if wins:
        return "won", min(wins, key=lambda win: win.depth).moves()

    # With no weights and a price on each move, positions are met by their shortest ways.
    nearby = FreeCellSearch(table, _NO_WEIGHTS, safe_moves=False, two_way_only=True, move_cost=1)
    if nearby.run(budget, LISTING_WORK) == "lost":
        return _shared_win(nearby, budget)
    greedy = FreeCellSearch(table, FOR_GREEDY[0])
    verdict = greedy.run(budget, WINNING_WORK)
    return verdict, greedy.moves() if verdict == "won" else []


def _shared_win(nearby: FreeCellSearch, budget: Budget) -> tuple[Verdict, list[Step]]:
    """A win whose first one-way move is the same from all the positions that `nearby` has met.

    They all reach each other, so they can all search from the same one: the first in byte order.
    """
    nodes = {board.tobytes(): node for node, board in enumerate(nearby.boards)}
    board = np.frombuffer(min(nodes), np.uint8).copy()
    start = replay(nearby.table.copy(), nearby.line(nodes[board.tobytes()]).moves)
    verdict, win, _ = take_turns(start, budget, WINNING_WORK)
    if verdict != "won":
        return verdict, []
    steps = win.steps.copy()
    while b.is_two_way(board, steps[0]):
        step = steps.pop(0)
        board[step & b.CARD_MASK] = step >> b.ONTO_SHIFT
    line = nearby.line(nodes[board.tobytes()])
    for step in steps:
        line.play(step)
    return "won", line.moves
