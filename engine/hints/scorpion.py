"""The hints of Scorpion and Wasp."""

from engine.hints.hint import Hint
from engine.hints.simple.lookahead import planned_hint
from engine.hints.simple.scorpion import STRATEGY
from engine.hints.solved import searched_hint
from engine.hints.view import View
from engine.solvers.families import loaded
from engine.table import Table

LOOKAHEAD = "engine.hints.lookahead.scorpion"


def visible_hint(view: View) -> Hint:
    return planned_hint(view, STRATEGY)


def solver_hint(table: Table, seconds: float) -> Hint | None:
    # Imported here because the solver brings numba with it.
    from engine.solvers import scorpion
    from engine.solvers.scorpion.best_first import ScorpionSearch

    if not scorpion.can_search(table):
        return None
    loaded(scorpion.__name__)
    return searched_hint(ScorpionSearch(table), STRATEGY, seconds)
