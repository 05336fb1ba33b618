"""The hint for a player who cannot see every card."""

from importlib import import_module

from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.lookahead import plan
from engine.hints.strategy import Strategy
from engine.hints.view import MoveTuple, View, after_move
from engine.play import Deal, Move, Step


def visible_hint(view: View) -> Hint:
    """Ask the module that the game names as its `hints`."""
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
    if view.is_open:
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
