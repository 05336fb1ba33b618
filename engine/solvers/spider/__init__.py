"""Spider: beam searches guided by a learned evaluation find the wins.

A beam proves no losses, so the exact search in `engine.solvers.endgame` runs around it.
"""

from engine.solvers import endgame
from engine.solvers.budget import Budget
from engine.solvers.families import Outcome, loaded
from engine.solvers.spider import widening
from engine.solvers.spider.shortening import shorten
from engine.solvers.spider.widening import DIFFICULTY_CUTS
from engine.table import Table

__all__ = ["DIFFICULTY_CUTS", "can_search", "load", "search", "shorten"]

can_search = endgame.can_search


def load() -> None:
    widening.load()
    loaded(endgame.__name__)


def search(table: Table, budget: Budget) -> Outcome:
    return endgame.search_around(widening.search, table, budget)
