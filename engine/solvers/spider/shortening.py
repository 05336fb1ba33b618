"""Finding a shorter win: search again from the start, then from each deal of the best so far."""

from itertools import cycle
from time import monotonic
from typing import NamedTuple

from engine.play import Deal, Step
from engine.replay import replay
from engine.solvers.budget import Budget
from engine.solvers.spider.beam import begin, finish
from engine.solvers.spider.evaluation import COST_ONE, weights_for
from engine.solvers.spider.state import WIDEST, Plan
from engine.table import Table


class Retry(NamedTuple):
    # The best win is kept up to and including this many of its deals.
    deals_kept: int
    # Best near COST_ONE, at which a move costs just what the evaluation expects it to gain.
    move_cost: int


# Several different beams find shorter wins than one beam as wide as all of them together.
RETRIES = (
    Retry(deals_kept=0, move_cost=64),
    Retry(deals_kept=1, move_cost=68),
    Retry(deals_kept=0, move_cost=60),
    Retry(deals_kept=2, move_cost=72),
    Retry(deals_kept=0, move_cost=66),
    Retry(deals_kept=1, move_cost=64),
    Retry(deals_kept=3, move_cost=72),
)
# A beam is as wide as fits in this share of the whole time, and in this share of what is left.
SHARE_OF_WHOLE, SHARE_OF_REST = 0.08, 0.7
# The first beam is narrow and careful: it gains the most, and shows how fast the machine is.
FIRST_WIDTH, FIRST_MOVE_COST = 64, COST_ONE * 3 // 4
NARROWEST = 16
# Positions of one shape get two places in the beam, and one more for every 600 of its width.
FEWEST_PER_SHAPE, WIDTH_PER_PLACE = 2, 600
PATIENCE, LAST_PATIENCE = 6, 12
NOISE = COST_ONE // 2


def shorten(table: Table, moves: list[Step], budget: Budget) -> list[Step]:
    retry_seconds = SHARE_OF_WHOLE * budget.seconds_left
    plan, kept = _plan(FIRST_WIDTH, FIRST_MOVE_COST, salt=0), 0
    for salt, retry in enumerate(cycle(RETRIES), 1):
        moves, pace, crowded = _search_again(table, moves, kept, plan, budget)
        if not (kept or crowded):
            break
        kept = _after_deals(moves, retry.deals_kept)
        seconds = min(retry_seconds, SHARE_OF_REST * budget.seconds_left)
        width = int(seconds * pace / (len(moves) - kept))
        if width < NARROWEST:
            break
        plan = _plan(min(width, WIDEST), retry.move_cost, salt)
    return moves


def _plan(width: int, move_cost: int, salt: int) -> Plan:
    most_per_shape = FEWEST_PER_SHAPE + width // WIDTH_PER_PLACE
    # The first beam and the first wide one take the evaluation as it is.
    noise = NOISE if salt > 1 else 0
    plan = Plan(width, move_cost, most_per_shape, PATIENCE, LAST_PATIENCE)
    return plan._replace(shortest=True, noise=noise, salt=salt)


def _after_deals(moves: list[Step], deals: int) -> int:
    """How many moves it takes to make this many deals, or all that there are."""
    ends = [0, *(made for made, move in enumerate(moves, 1) if isinstance(move, Deal))]
    return ends[min(deals, len(ends) - 1)]


def _search_again(
    table: Table, moves: list[Step], kept: int, plan: Plan, budget: Budget
) -> tuple[list[Step], float, bool]:
    """The shorter win, the positions expanded in a second, and whether the beam was ever full."""
    started = monotonic()
    start = replay(table.copy(), moves[:kept])
    beam = begin(start, weights_for(table.game), plan, to_beat=len(moves) - kept)
    ending = finish(beam, budget) or moves[kept:]
    pace = beam.progress["work"][0] / (monotonic() - started)
    return moves[:kept] + ending, float(pace), bool(beam.progress["crowded"][0])
