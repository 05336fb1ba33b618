"""The hint for a player who cannot see every card."""

from engine.games.spider import Spider
from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.lookahead import plan
from engine.hints.scorpion import SCORPION
from engine.hints.spider import SPIDER
from engine.hints.taste import Taste
from engine.hints.view import Shift, View, shifted
from engine.play import Deal, Move, Step
from engine.rules import Game


def taste_for(game: Game) -> Taste:
    return SPIDER if isinstance(game, Spider) else SCORPION


def visible_hint(view: View) -> Hint:
    """On an open table this stands in for the solver, and offers only a move that cannot be
    played back: any other might undo the solver's last hint, and so start a circle.
    """
    if view.is_open and not any(view.columns):
        return _hint(None, reasons.WON)
    taste = taste_for(view.game)
    openings = None
    if view.is_open:
        openings = [shift for shift in taste.shifts(view, view.columns) if _one_way(view, shift)]
    if shifts := plan(view, taste, openings):
        return _hint(Move(*shifts[0]), reasons.explain(view, taste, shifts))
    if view.stock_size and (view.game.deals_to_empty_columns or all(view.columns)):
        return _hint(Deal(), reasons.DEAL)
    return _hint(None, reasons.UNSURE if view.is_open else reasons.STUCK)


def _one_way(view: View, shift: Shift) -> bool:
    source, _, count = shift
    column = view.columns[source]
    clears = sum(map(len, shifted(view.columns, shift))) < sum(map(len, view.columns))
    return clears or view.game.refusal(column[-count:], column[:-count]) is not None


def _hint(move: Step | None, why: str) -> Hint:
    return Hint(move, "visible", None, why)
