"""The hints of Spider."""

from engine.hints.hint import Hint
from engine.hints.simple.lookahead import planned_hint
from engine.hints.simple.spider import STRATEGY
from engine.hints.solved import searched_hint
from engine.hints.view import View
from engine.solvers.families import loaded
from engine.table import Table

LOOKAHEAD = "engine.hints.lookahead.spider"


def visible_hint(view: View) -> Hint:
    return planned_hint(view, STRATEGY)


def solver_hint(table: Table, seconds: float) -> Hint | None:
    # Imported here because the solver brings numba with it.
    from engine.solvers import endgame
    from engine.solvers.endgame.best_first import EndgameSearch

    if not endgame.can_search(table):
        return None
    loaded(endgame.__name__)
    return searched_hint(EndgameSearch(table), STRATEGY, seconds)
