"""FreeCell hints. Nothing is hidden, so they come from the solver: see docs/freecell.md."""

from engine.cards import ACE, PIPS, RANKS, is_red, rank_of, suit_of
from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.view import View
from engine.play import Move, Step
from engine.replay import replay
from engine.rules import Role
from engine.solvers.budget import Budget
from engine.solvers.families import loaded
from engine.table import Table

# How many moves of the plan a reason may look ahead to.
FORESIGHT = 4


def visible_hint(view: View) -> Hint:
    """It stands in when the solver is busy, so it offers only what cannot lose or be undone."""
    table = view.as_table()
    for move in table.legal_moves():
        if isinstance(move, Move) and _goes_home_unneeded(table, move):
            return Hint(move=move, basis="visible", winnable=None, why=explain(table, [move]))
    return Hint(move=None, basis="visible", winnable=None, why=reasons.UNSURE)


def solver_hint(table: Table, seconds: float) -> Hint | None:
    # Imported here because the solver brings numba with it.
    from engine.solvers import freecell
    from engine.solvers.freecell.steady import steady_win

    if not freecell.can_search(table):
        return None
    loaded(freecell.__name__)
    verdict, moves = steady_win(table, Budget(seconds))
    if verdict == "lost":
        return Hint(move=None, basis="solver", winnable=False, why=reasons.LOST)
    if verdict == "unknown" or not replay(table.copy(), moves).won:
        return None
    return Hint(move=moves[0], basis="solver", winnable=True, why=explain(table, moves))


def explain(table: Table, plan: list[Step]) -> str:
    """What the plan's first move does, or else what it prepares."""
    move, *later = (step for step in plan[: 1 + FORESIGHT] if isinstance(step, Move))
    card, left = table.up[move.source][-move.count], table.up[move.source][: -move.count]
    if table.role_of(move.target) is Role.FOUNDATION:
        if _goes_home_unneeded(table, move):
            return f"The {_name(card)} can go to its foundation: no other card needs it."
        return f"Builds up the foundation with the {_name(card)}."
    if table.role_of(move.source) is Role.CELL:
        return "Frees a cell."
    if not left:
        return "Empties a column."
    if _is_next_home(table, left[-1]):
        return f"Uncovers the {_name(left[-1])}, which can go to its foundation."
    return _prepared(table, move, later) or _plain_reason(table, left)


def _prepared(table: Table, move: Move, later: list[Move]) -> str | None:
    """The first of the later moves that this one makes possible."""
    card, left = table.up[move.source][-move.count], table.up[move.source][: -move.count]
    table = table.copy()
    table.play(move)
    for next_move in later:
        lifted = table.up[next_move.source][-next_move.count]
        onto = table.up[next_move.target][-1:]
        role = table.role_of(next_move.target)
        if lifted in left and role is Role.FOUNDATION:
            return f"Digs towards the {_name(lifted)}, for its foundation."
        if role is Role.COLUMN and onto:
            if onto[0] == left[-1]:
                return f"Uncovers the {_name(onto[0])}, to take the {_name(lifted)}."
            if lifted == left[-1]:
                return f"Frees the {_name(lifted)}, to go on the {_name(onto[0])}."
            if next_move.target == move.target and onto[0] == table.up[move.target][-1] == card:
                return f"Makes a place for the {_name(lifted)}."
        table.play(next_move)
        if not table.up[move.source]:
            return "Makes way to empty a column."
    return None


def _plain_reason(table: Table, left: bytes) -> str:
    for card in reversed(left):
        if _is_next_home(table, card):
            return f"Digs towards the {_name(card)}, for its foundation."
    return f"Uncovers the {_name(left[-1])}."


def _goes_home_unneeded(table: Table, move: Move) -> bool:
    """The cards that it could hold are home, or are aces, which never need holding."""
    if table.role_of(move.target) is not Role.FOUNDATION:
        return False
    card = table.up[move.source][-1]
    home = b"".join(table.up[pile] for pile in table.game.foundations)
    held = [c for c in home if rank_of(c) == rank_of(card) - 1 and is_red(c) != is_red(card)]
    return rank_of(card) <= ACE + 1 or len(held) == len(table.game.foundations) // 2


def _is_next_home(table: Table, card: int) -> bool:
    return len(table.up[table.game.foundations[suit_of(card)]]) == rank_of(card) - 1


def _name(card: int) -> str:
    return RANKS[rank_of(card) - ACE].replace("T", "10") + PIPS[suit_of(card)]
