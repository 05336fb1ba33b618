"""Klondike hints. They know the stock only once the play's own moves have been through it."""

from engine.hints import reasons
from engine.hints.hint import Hint
from engine.hints.klondike import first_good_move
from engine.hints.klondike.explanations import explain
from engine.hints.view import View


def visible_hint(view: View) -> Hint:
    table = view.as_table()
    if not (steps := first_good_move.plan(view)):
        return Hint(move=None, basis="visible", winnable=None, why=reasons.STUCK)
    return Hint(move=steps[0], basis="visible", winnable=None, why=explain(table, steps))
