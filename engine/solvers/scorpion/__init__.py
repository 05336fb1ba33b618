"""Scorpion and Wasp, searched to the end: a deal is won, proven lost, or out of budget."""

from engine.games import GAMES
from engine.games.scorpion import Scorpion
from engine.play import Step
from engine.shuffle import deal
from engine.solvers.budget import Budget
from engine.solvers.exact.search import load_frontier
from engine.solvers.families import Outcome
from engine.solvers.scorpion.best_first import ScorpionSearch
from engine.table import Table

# The most work for difficulty 1, 2, 3 and 4. Each level holds a fifth of the winnable deals.
DIFFICULTY_CUTS = {"scorpion": (175, 198, 225, 284), "wasp": (585, 769, 921, 1121)}

# Shortening takes turns among these prices of a move: which finds a shorter win first varies.
MOVE_COSTS = (4, 8, 1, 16)
FIRST_TURN_WORK = 20_000


def load() -> None:
    load_frontier()
    ScorpionSearch(deal(GAMES["scorpion"], "0")).run(Budget(float("inf")), work_limit=1)


def can_search(table: Table) -> bool:
    """A packed position has one place for each card of one deck, and room for a deal of three."""
    cards = b"".join((*table.down, *table.up, table.stock))
    return (
        not table.game.other_piles
        and len(set(cards)) == len(cards)
        and len(table.stock) in (0, Scorpion.deal_size)
    )


def search(table: Table, budget: Budget) -> Outcome:
    searching = ScorpionSearch(table)
    verdict = searching.run(budget)
    if verdict == "lost" and len(table.columns) != len(Scorpion.opening):
        # The search counts empty columns out of Scorpion's seven, so it may have missed one.
        verdict = "unknown"
    return verdict, searching.moves() if verdict == "won" else [], searching.work


def shorten(table: Table, moves: list[Step], budget: Budget) -> list[Step]:
    """Search again and again for any shorter win. It ends early on proof that there is none."""
    work = FIRST_TURN_WORK
    while not budget.spent:
        length = len(moves)
        for move_cost in MOVE_COSTS:
            searching = ScorpionSearch(table, move_limit=len(moves), move_cost=move_cost)
            verdict = searching.run(budget, work)
            if verdict == "lost":
                return moves
            if verdict == "won":
                moves = searching.moves()
            # Two searches must never hold their memory at once.
            del searching
        if len(moves) == length:
            work *= 2
    return moves
