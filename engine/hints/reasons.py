"""Why a hinted move is good, in a sentence for the player."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from engine.cards import RANK_MASK
from engine.hints.view import TURNED_UP, Columns, MoveTuple, View, after_move

WON = "The game is won."
DEAL = "The table is played out: deal."
STUCK = "No useful move is left: undo, or start again."
GO_BACK = "The best moves from here have led to a dead end: undo further, or start again."
UNSURE = "No sure step is in sight just now."
LOST = "No win is left from here: undo, or start again."
FILL = "Fills an empty column, so that you can deal."
TIDY = "Puts the cards in a better order."

# What a move does, and the same as the aim of one that prepares it. The first that applies counts.
_CLEAR = "Completes a run.", "complete a run"
_TURN = "Turns a card up.", "turn a card up"
_UNTIE = "Unties a knot: a card was buried under the one it needs.", "untie a knot"
_EMPTY = "Empties a column.", "empty a column"
_SUIT = "Builds in suit.", "build in suit"
_RANK = "Builds down, and uncovers a card.", "build down"


# How many cards in a column lie beneath the one card that they need.
Knots = Callable[[bytes], int]


def explain(view: View, moves: Sequence[MoveTuple], knots: Knots) -> str:
    """The gain of the plan's first move, or else the gain that it prepares."""
    *befores, end = accumulate(moves, after_move, initial=view.columns)
    first, *later = map(partial(_gain, knots), befores, moves)
    if first:
        return first[0]
    spaces_made = end.count(b"") - view.columns.count(b"")
    fills = view.stock_size and not view.game.deals_to_empty_columns and spaces_made < 0
    if fills and not view.columns[moves[0][1]] and _CLEAR not in later and _TURN not in later:
        return FILL
    # Emptying a column is no aim when the plan only gives back one that it borrowed.
    aim = next((gain for gain in later if gain and (gain != _EMPTY or spaces_made > 0)), None)
    return f"Makes way to {aim[1]}." if aim else TIDY


def _gain(knots: Knots, before: Columns, move: MoveTuple) -> tuple[str, str] | None:
    source, target, count = move
    after = after_move(before, move)
    card, left, onto = before[source][-count], before[source][:-count], before[target]
    if sum(map(len, after)) < sum(map(len, before)):
        return _CLEAR
    if after[source].endswith(TURNED_UP):
        return _TURN
    if sum(map(knots, after)) < sum(map(knots, before)):
        return _UNTIE
    if not onto:
        return None
    if not left:
        return _EMPTY
    if onto[-1] == card + 1 != left[-1]:
        return _SUIT
    return _RANK if left[-1] & RANK_MASK != onto[-1] & RANK_MASK else None
