"""The hint for a player who cannot see every card.

A game names its module of hints, whose `visible_hint` is plain Python. That module may also name
a compiled `LOOKAHEAD`, which plays far better, but only by the rules of the built-in games.
"""

from importlib import import_module
from typing import Protocol, cast

from msgspec.structs import replace

from engine.games import built_in_twin
from engine.hints import reasons
from engine.hints.hint import Hint, from_visible_cards
from engine.hints.view import View
from engine.play import Step
from engine.rules import Game
from engine.solvers.families import loaded

# After this many dead ends from one table, the mistake was probably made earlier.
MOST_DEAD_ENDS = 3


class Lookahead(Protocol):
    def load(self) -> None: ...

    def hint(self, view: View) -> Hint | None:
        """None leaves the table to the simple hints."""


_ready: dict[str, Lookahead] = {}


def load(game: Game) -> None:
    """Compile the game's lookahead, or read it from the cache. A hint does this if need be."""
    if (module := _lookahead_of(game)) and module not in _ready:
        _ready[module] = cast(Lookahead, loaded(module))


def visible_hint(view: View, wait: bool = True) -> Hint:
    """The game's own hint, unless the player has followed that to a dead end and undone it.

    Without `wait`, nothing is loaded: until `load` has ended, the simple hints stand in.
    """
    if wait:
        load(view.game)
    hint = _ask_game(view)
    while hint.move and leads_to_dead_end(view, hint.move):
        view = replace(view, dead_ends=view.dead_ends | {hint.move})
        hint = _ask_game(view)
        if not hint.move or hint.move in view.dead_ends or len(view.dead_ends) == MOST_DEAD_ENDS:
            return from_visible_cards(None, reasons.GO_BACK)
    return hint


def leads_to_dead_end(view: View, move: Step) -> bool:
    """Whether the move was undone from a table that had no hint left.

    Only the solver can tell that of an open table, so a player who left one is taken at their word.
    """
    ends = (end for step, end in view.undone if step == move)
    return any(end.is_open or _ask_game(end).move is None for end in ends)


def _ask_game(view: View) -> Hint:
    if view.won:
        return from_visible_cards(None, reasons.WON)
    if view.game.hints is None:
        return from_visible_cards(None, reasons.UNSURE)
    lookahead = _ready.get(_lookahead_of(view.game) or "")
    if lookahead and not view.dead_ends and (hint := lookahead.hint(view)):
        return hint
    return cast(Hint, import_module(view.game.hints).visible_hint(view))


def _lookahead_of(game: Game) -> str | None:
    if game.hints is None or built_in_twin(game) is None:
        return None
    return getattr(import_module(game.hints), "LOOKAHEAD", None)
