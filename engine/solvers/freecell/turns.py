"""Several searches take turns, because each kind is slow on tables that another settles at once.

A greedy search is the quickest, but may pour its work into one large dead end. A beam spreads its
work over all depths, but cannot prove a loss.
"""

from collections.abc import Iterator
from typing import NamedTuple

from engine.solvers.budget import Budget
from engine.solvers.exact.search import NO_LIMIT, SLICE_ROWS
from engine.solvers.families import Verdict
from engine.solvers.freecell.best_first import FreeCellSearch
from engine.solvers.freecell.line import Line
from engine.solvers.freecell.weights import FOR_BEAMS, FOR_GREEDY
from engine.table import Table

QUICK_WORK = 4_000
# A position takes 100 bytes. A store this small is much quicker to set up than a full one.
QUICK_MEMORY_BYTES = 100 * (QUICK_WORK + SLICE_ROWS)

# Each round is a beam of this width, and then the one thorough search goes on up to this work.
ROUNDS = ((60, 30_000), (300, 100_000), (1_500, 1_500_000), (5_000, NO_LIMIT))
BEAM_DEPTH_LIMIT = 150
BEAM_MOVE_COST = 80
# A beam holds its memory beside the thorough search's.
BEAM_MEMORY_BYTES = 80_000_000


class Turn(NamedTuple):
    search: FreeCellSearch
    work_limit: int
    proves_losses: bool


def quick_searches(table: Table) -> Iterator[FreeCellSearch]:
    """Greedy searches, each to be run for `QUICK_WORK`."""
    for weights in FOR_GREEDY:
        yield FreeCellSearch(table, weights, memory_bytes=QUICK_MEMORY_BYTES)


def take_turns(
    table: Table, budget: Budget, most_work: int = NO_LIMIT
) -> tuple[Verdict, Line, int]:
    """The verdict, the win if there is one, and the work of all the searches."""
    work = 0
    for search, work_limit, proves_losses in _turns(table):
        others_work = work - search.work
        verdict = search.run(budget, min(work_limit, most_work - others_work))
        work = others_work + search.work
        if verdict == "won":
            return verdict, search.line(), work
        if verdict == "lost" and proves_losses:
            return verdict, Line(table), work
        if budget.spent or work >= most_work:
            break
    return "unknown", Line(table), work


def _turns(table: Table) -> Iterator[Turn]:
    for search in quick_searches(table):
        yield Turn(search=search, work_limit=QUICK_WORK, proves_losses=True)
    thorough = FreeCellSearch(table, FOR_GREEDY[0])
    for width, work_limit in ROUNDS:
        yield Turn(search=_beam(table, width), work_limit=NO_LIMIT, proves_losses=False)
        yield Turn(search=thorough, work_limit=work_limit, proves_losses=True)


def _beam(table: Table, width: int) -> FreeCellSearch:
    return FreeCellSearch(
        table,
        FOR_BEAMS,
        depth_limit=BEAM_DEPTH_LIMIT,
        move_cost=BEAM_MOVE_COST,
        width=width,
        memory_bytes=BEAM_MEMORY_BYTES,
    )
