"""Solving a table. Searches see the face-down cards, and the engine replays every win they find."""

from bisect import bisect_left
from collections.abc import Sequence
from time import monotonic

from msgspec import Struct

from engine.errors import PlayError
from engine.games.spider import Spider
from engine.play import Step
from engine.rules import Game
from engine.solvers.budget import Budget, Stop
from engine.solvers.families import Outcome, Verdict, family_name, imported, loaded
from engine.table import Table

__all__ = ["Solution", "SolverFault", "Stop", "Verdict", "difficulty", "load", "shorten", "solve"]


class Solution(Struct, frozen=True):
    # "lost" is a proof; a search that merely found nothing says "unknown".
    verdict: Verdict
    moves: list[Step]
    # Counted effort up to the first win or the verdict: the same on every machine.
    work: int
    # Loading aside.
    seconds: float


class SolverFault(RuntimeError):
    """A search claimed a win that the rules refuse."""


def load(game: Game) -> None:
    """Compile the game's searches, or read them from the cache. Solving does this if need be."""
    loaded(family_name(game))
    if isinstance(game, Spider):
        loaded("endgame")


def solve(table: Table, seconds: float, shorten: float = 0.0, stop: Stop | None = None) -> Solution:
    """Search for `seconds` at most, then give a win `shorten` more seconds to get shorter."""
    load(table.game)
    started = monotonic()
    verdict, moves, work = _search(table, Budget(seconds, stop))
    if verdict == "won":
        _check_win(table, moves)
        moves = _shortened(table, moves, Budget(shorten, stop))
    return Solution(verdict, moves, work, monotonic() - started)


def shorten(
    table: Table, moves: Sequence[Step], seconds: float, stop: Stop | None = None
) -> list[Step]:
    """A win of this table that is no longer than the one given."""
    load(table.game)
    return _shortened(table, list(moves), Budget(seconds, stop))


def difficulty(game: Game, work: int) -> int:
    """From 1 to 5: the fifth of the game's winnable deals that this much work falls in."""
    return 1 + bisect_left(imported(family_name(game)).DIFFICULTY_CUTS[game.name], work)


def _search(table: Table, budget: Budget) -> Outcome:
    if table.won:
        return "won", [], 0
    search = loaded(family_name(table.game)).search
    if isinstance(table.game, Spider):
        # Imported here because it brings numba with it.
        from engine.solvers.endgame import search_around

        return search_around(search, table.copy(), budget)
    return search(table.copy(), budget)


def _shortened(table: Table, moves: list[Step], budget: Budget) -> list[Step]:
    if budget.spent or not moves:
        return moves
    shorter = loaded(family_name(table.game)).shorten(table.copy(), moves.copy(), budget)
    _check_win(table, shorter)
    return min(moves, shorter, key=len)


def _check_win(table: Table, moves: list[Step]) -> None:
    trial = table.copy()
    try:
        for move in moves:
            trial.play(move)
    except PlayError as refusal:
        raise SolverFault(f"The {table.game.name} search made an illegal move.") from refusal
    if not trial.won:
        raise SolverFault(f"The moves of the {table.game.name} search do not win.")
