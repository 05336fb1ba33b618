"""FreeCell hints. Nothing is hidden, so they come from the solver: see docs/hints.md."""

from engine.games.freecell import FreeCell
from engine.hints import reasons
from engine.hints.foundations import is_next_home, is_unneeded, spoken
from engine.hints.hint import Hint, from_solver, from_visible_cards
from engine.hints.view import View
from engine.hints.why import Why, WhyCode
from engine.play import Move, Step
from engine.replay import replay
from engine.rules import Role
from engine.solvers.budget import Budget
from engine.solvers.families import load_once
from engine.table import Table

SOLVER = FreeCell.solver
# How many moves of the plan a reason may look ahead to.
FORESIGHT = 4


def load() -> None:
    """There is no lookahead to load."""


def visible_hint(view: View, look_ahead: bool) -> Hint:
    """It stands in when the solver is busy, so it offers only what cannot lose or be undone."""
    table = view.as_table()
    for move in table.legal_moves():
        if isinstance(move, Move) and _goes_home_unneeded(table, move):
            return from_visible_cards(move, explain(table, [move]))
    return from_visible_cards(None, reasons.UNSURE)


def solver_hint(table: Table, seconds: float) -> Hint | None:
    # Imported here because the solver brings numba with it.
    from engine.solvers.freecell.steady import is_followed_through, steady_win

    load_once("engine.solvers.freecell")
    budget = Budget(seconds)
    found = steady_win(table, budget)
    if found.verdict == "lost":
        return from_solver(None, reasons.LOST, winnable=False)
    if found.verdict == "unknown" or not replay(table.copy(), found.moves).won:
        return None
    winnable = is_followed_through(table, found, budget) or None
    return from_solver(found.moves[0], explain(table, found.moves), winnable=winnable)


def explain(table: Table, plan: list[Step]) -> Why:
    """What the plan's first move does, or else what it prepares."""
    move, *later = (step for step in plan[: 1 + FORESIGHT] if isinstance(step, Move))
    card, left = table.up[move.source][-move.count], table.up[move.source][: -move.count]
    if table.role_of(move.target) is Role.FOUNDATION:
        if _goes_home_unneeded(table, move):
            return Why(
                WhyCode.SAFE_TO_FOUNDATION,
                f"The {spoken(card)} can go to its foundation: no other card needs it.",
            )
        return Why(WhyCode.BUILDS_FOUNDATION, f"Builds up the foundation with the {spoken(card)}.")
    if table.role_of(move.source) is Role.CELL:
        return Why(WhyCode.FREES_CELL, "Frees a cell.")
    if not left:
        return Why(WhyCode.EMPTIES_COLUMN, "Empties a column.")
    if is_next_home(table, left[-1]):
        return Why(
            WhyCode.PREPARES_FOUNDATION,
            f"Uncovers the {spoken(left[-1])}, which can go to its foundation.",
        )
    return _prepared(table, move, later) or _plain_reason(table, left)


def _prepared(table: Table, move: Move, later: list[Move]) -> Why | None:
    """The first of the later moves that this one makes possible."""
    card, left = table.up[move.source][-move.count], table.up[move.source][: -move.count]
    table = table.copy()
    table.play(move)
    for next_move in later:
        lifted = table.up[next_move.source][-next_move.count]
        onto = table.up[next_move.target][-1:]
        role = table.role_of(next_move.target)
        if lifted in left and role is Role.FOUNDATION:
            return Why(
                WhyCode.PREPARES_FOUNDATION,
                f"Digs towards the {spoken(lifted)}, for its foundation.",
            )
        if role is Role.COLUMN and onto:
            if onto[0] == left[-1]:
                return Why(
                    WhyCode.PREPARES_BUILD,
                    f"Uncovers the {spoken(onto[0])}, to take the {spoken(lifted)}.",
                )
            if lifted == left[-1]:
                return Why(
                    WhyCode.PREPARES_BUILD,
                    f"Frees the {spoken(lifted)}, to go on the {spoken(onto[0])}.",
                )
            if next_move.target == move.target and onto[0] == table.up[move.target][-1] == card:
                return Why(WhyCode.PREPARES_BUILD, f"Makes a place for the {spoken(lifted)}.")
        table.play(next_move)
        if not table.up[move.source]:
            return Why(WhyCode.PREPARES_EMPTY_COLUMN, "Makes way to empty a column.")
    return None


def _plain_reason(table: Table, left: bytes) -> Why:
    for card in reversed(left):
        if is_next_home(table, card):
            return Why(
                WhyCode.PREPARES_FOUNDATION, f"Digs towards the {spoken(card)}, for its foundation."
            )
    return Why(WhyCode.UNCOVERS_CARD, f"Uncovers the {spoken(left[-1])}.")


def _goes_home_unneeded(table: Table, move: Move) -> bool:
    goes_home = table.role_of(move.target) is Role.FOUNDATION
    return goes_home and is_unneeded(table, table.up[move.source][-1])
