"""The hint for a player who cannot see every card."""

from importlib import import_module

from msgspec.structs import replace

from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.lookahead import plan
from engine.hints.strategy import Strategy
from engine.hints.view import MoveTuple, View, after_move
from engine.play import Deal, Move, Step

# After this many dead ends from one table, the mistake was probably made earlier.
MOST_DEAD_ENDS = 3


def visible_hint(view: View) -> Hint:
    """The game's own hint, unless the player has followed that to a dead end and undone it."""
    hint = _ask_game(view)
    while hint.move and leads_to_dead_end(view, hint.move):
        view = replace(view, dead_ends=view.dead_ends | {hint.move})
        hint = _ask_game(view)
        if not hint.move or hint.move in view.dead_ends or len(view.dead_ends) == MOST_DEAD_ENDS:
            return _hint(None, reasons.GO_BACK)
    return hint


def leads_to_dead_end(view: View, move: Step) -> bool:
    """Whether the move was undone from a table that had no hint left.

    Only the solver can tell that of an open table, so a player who left one is taken at their word.
    """
    ends = (end for step, end in view.undone if step == move)
    return any(end.is_open or _ask_game(end).move is None for end in ends)


def _ask_game(view: View) -> Hint:
    if view.won:
        return _hint(None, reasons.WON)
    if view.game.hints is None:
        return _hint(None, reasons.UNSURE)
    hint: Hint = import_module(view.game.hints).visible_hint(view)
    return hint


def planned_hint(view: View, strategy: Strategy) -> Hint:
    """The first move of the lookahead's plan, for a game of columns alone.

    On an open table this stands in for the solver, and offers only a move that cannot be
    played back: any other might undo the solver's last hint, and so start a circle.
    """
    # A variant inherits its family's strategy, which may think of moves that it forbids.
    legal = set(view.as_table().legal_moves())
    openings = [move for move in strategy.moves(view, view.columns) if Move(*move) in legal]
    openings = [move for move in openings if Move(*move) not in view.dead_ends]
    if view.is_open or view.dead_ends:
        openings = [move for move in openings if _one_way(view, move)]
    if moves := plan(view, strategy, openings):
        return _hint(Move(*moves[0]), reasons.explain(view, strategy, moves))
    if view.stock_size and (view.game.deals_to_empty_columns or all(view.columns)):
        return _hint(Deal(), reasons.DEAL)
    return _hint(None, reasons.UNSURE if view.is_open else reasons.STUCK)


def _one_way(view: View, move: MoveTuple) -> bool:
    source, _, count = move
    column = view.columns[source]
    clears = sum(map(len, after_move(view.columns, move))) < sum(map(len, view.columns))
    return clears or view.game.refusal(column[-count:], column[:-count]) is not None


def _hint(move: Step | None, why: str) -> Hint:
    return Hint(move=move, basis="visible", winnable=None, why=why)
