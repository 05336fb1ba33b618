"""The hint for an open table: every card is face up and the stock is used, so solving is fair.

The exact searches try positions in an order that depends on the positions alone. Run again one
move along a win, they find the rest of that win with no more work: see docs/hints.md.
"""

from msgspec.structs import replace

from engine.games.spider import Spider
from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.view import View
from engine.hints.visible import taste_for, visible_hint
from engine.play import Move
from engine.solvers.budget import Budget
from engine.solvers.endgame.best_first import EndgameSearch
from engine.solvers.families import loaded
from engine.solvers.scorpion.best_first import ScorpionSearch
from engine.table import Table

# Well under what one core does, so that counted work and not the clock ends a search.
WORK_PER_SECOND = 800_000


def solver_hint(table: Table, seconds: float) -> Hint:
    """Blocks for `seconds` at most, loading aside. Ask with the same `seconds` each time."""
    if not table.is_open:
        raise ValueError("A solver hint would give away face-down cards or the stock.")
    if table.won:
        return Hint(None, "solver", True, reasons.WON)
    spider = isinstance(table.game, Spider)
    loaded("endgame" if spider else "scorpion")
    view = View.of(table)
    search = EndgameSearch(table) if spider else ScorpionSearch(table)
    work_limit = int(seconds * WORK_PER_SECOND)
    verdict = search.run(Budget(seconds), work_limit)
    if verdict == "lost":
        return Hint(None, "solver", False, reasons.LOST)
    moves = [move for move in search.moves() if isinstance(move, Move)]
    # Where the clock cut a search short, its best position so far is not repeatable.
    if not moves or (verdict == "unknown" and search.work < work_limit):
        return replace(visible_hint(view), basis="solver")
    shifts = [(move.source, move.target, move.count) for move in moves]
    why = reasons.explain(view, taste_for(table.game), shifts)
    return Hint(moves[0], "solver", True if verdict == "won" else None, why)
