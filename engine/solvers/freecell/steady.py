"""Wins for hints: asking again after each first move never leads in a circle.

No request knows of the one before, so each way of finding a win here keeps to its own plan, or
finds a better one. docs/hints.md has the argument.
"""

from typing import NamedTuple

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
# For a win and those of the next hints together, before it is promised.
FOLLOWING_WORK = 300_000

_NO_WEIGHTS = Weights(**dict.fromkeys(Weights._fields, 0))


class Found(NamedTuple):
    verdict: Verdict
    moves: list[Step]
    work: int
    # A quick search won, so one will win again after each of its moves.
    quickly: bool = False


def steady_win(table: Table, budget: Budget, most_work: int = WINNING_WORK) -> Found:
    """The clock never changes the win. If the budget runs out first, the verdict is `unknown`."""
    wins, work = [], 0
    for search in quick_searches(table):
        verdict = search.run(budget, QUICK_WORK)
        work += search.work
        if verdict == "won":
            wins.append(search)
        elif verdict == "lost" or budget.spent:
            return Found(verdict, [], work)
    if wins:
        return Found("won", min(wins, key=lambda win: win.depth).moves(), work, quickly=True)

    # With no weights and a price on each move, positions are met by their shortest ways.
    nearby = FreeCellSearch(table, _NO_WEIGHTS, safe_moves=False, two_way_only=True, move_cost=1)
    if nearby.run(budget, LISTING_WORK) == "lost":
        found = _shared_win(nearby, budget, most_work)
    else:
        greedy = FreeCellSearch(table, FOR_GREEDY[0])
        verdict = greedy.run(budget, most_work)
        found = Found(verdict, greedy.moves() if verdict == "won" else [], greedy.work)
    return found._replace(work=work + nearby.work + found.work)


def is_followed_through(table: Table, found: Found, budget: Budget) -> bool:
    """Whether asking again after each first move is sure to end in a win.

    A long search starts afresh each time, and may then run out of work. So ask ahead, until a
    quick one wins. That takes less work after each move, so a yes is followed by a yes.
    """
    table, work_left = table.copy(), FOLLOWING_WORK - found.work
    while found.verdict == "won" and not found.quickly:
        table.play(found.moves[0])
        if table.won:
            return True
        if work_left <= 0:
            return False
        found = steady_win(table, budget, min(work_left, WINNING_WORK))
        work_left -= found.work
    return found.quickly


def _shared_win(nearby: FreeCellSearch, budget: Budget, most_work: int) -> Found:
    """A win whose first one-way move is the same from all the positions that `nearby` has met.

    They all reach each other, so they can all search from the same one: the first in byte order.
    """
    nodes = {board.tobytes(): node for node, board in enumerate(nearby.boards)}
    board = np.frombuffer(min(nodes), np.uint8).copy()
    start = replay(nearby.table.copy(), nearby.line(nodes[board.tobytes()]).moves)
    verdict, win, work = take_turns(start, budget, most_work)
    if verdict != "won":
        return Found(verdict, [], work)
    steps = win.steps.copy()
    while b.is_two_way(board, steps[0]):
        step = steps.pop(0)
        board[step & b.CARD_MASK] = step >> b.ONTO_SHIFT
    line = nearby.line(nodes[board.tobytes()])
    for step in steps:
        line.play(step)
    return Found("won", line.moves, work)
