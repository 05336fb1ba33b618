"""The hint for an open table: every card is face up and the stock is used, so solving is fair.

The exact searches try positions in an order that depends on the positions alone. Run again one
move along a win, they find the rest of that win with no more work: see docs/hints.md.
"""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.simple.strategy import Strategy
from engine.hints.view import View
from engine.hints.visible import leads_to_dead_end, load, visible_hint
from engine.play import Move
from engine.replay import replay
from engine.solvers.budget import Budget
from engine.table import Table

if TYPE_CHECKING:
    from engine.solvers.exact.search import ExactSearch

# Well under what one core does, so that counted work and not the clock ends a search.
WORK_PER_SECOND = 800_000


def solver_hint(table: Table, seconds: float, view: View | None = None, wait: bool = True) -> Hint:
    """Blocks for `seconds` at most, loading aside. Ask with the same `seconds` each time.

    The game's `hints` module may offer a `solver_hint` of its own, which gives None when it has
    no answer. The visible hint then stands in. It also replaces an unproven move that the player
    has undone from a dead end. Give the `view` of the play if the table has lost its history.
    `wait` is as for `visible_hint`.
    """
    if not table.is_open:
        raise ValueError("A solver hint would give away face-down cards or the stock.")
    if table.won:
        return Hint(move=None, basis="solver", winnable=True, why=reasons.WON)
    game, view = table.game, view or View.of(table)
    if wait:
        load(game)
    if game.hints and (ask := getattr(import_module(game.hints), "solver_hint", None)):
        # An inherited solver may make a move that this game forbids, or miss one that wins.
        with suppress(*() if game.names_own_solver else (ValueError,)):
            hint: Hint | None = ask(table, seconds)
            if hint and _can_be_given(hint, view):
                return hint
    return replace(visible_hint(view, wait), basis="solver")


def _can_be_given(hint: Hint, view: View) -> bool:
    if hint.winnable is None:
        return not (hint.move and leads_to_dead_end(view, hint.move))
    return hint.winnable or view.game.names_own_solver


def searched_hint(search: ExactSearch, strategy: Strategy, seconds: float) -> Hint | None:
    """The first move of the search's win, or else of its way to the best position that it met."""
    work_limit = int(seconds * WORK_PER_SECOND)
    verdict = search.run(Budget(seconds), work_limit)
    if verdict == "lost":
        return Hint(move=None, basis="solver", winnable=False, why=reasons.LOST)
    moves = [move for move in search.moves() if isinstance(move, Move)]
    # Where the clock cut a search short, its best position so far is not repeatable.
    if not moves or (verdict == "unknown" and search.work < work_limit):
        return None
    plan = [(move.source, move.target, move.count) for move in moves]
    return Hint(
        move=moves[0],
        basis="solver",
        winnable=replay(search.table.copy(), moves).won or None,
        why=reasons.explain(View.of(search.table), plan, strategy.knots),
    )
