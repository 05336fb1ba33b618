"""What a good Scorpion or Wasp player looks at, and wants."""

from collections.abc import Iterator
from itertools import pairwise

from engine.cards import KING, RANK_MASK
from engine.hints.simple.strategy import Strategy
from engine.hints.view import FACE_DOWN, Columns, MoveTuple, View, face_up

# A card that is not yet on the next card of its suit, or a king that is not on the floor.
LOOSE_CARD = 8
HIDDEN_CARD = 30
KING_LEFT = 4
KNOT = 6
# A knot that only an empty column can undo. In Classic Scorpion it loses the game.
# This cost and the next depend on whether any card fills an empty column.
TIGHT_KNOT = {False: 200, True: 12}
COLUMN_IN_USE = {False: 4, True: 20}


def _moves(view: View, columns: Columns) -> Iterator[MoveTuple]:
    awaited = {column[-1] - 1: target for target, column in enumerate(columns) if column}
    space = columns.index(b"") if b"" in columns else None
    any_card_fills = view.game.any_card_fills
    for source, column in enumerate(columns):
        for count, card in enumerate(reversed(face_up(column)), 1):
            if awaited.get(card, source) != source:
                yield source, awaited[card], count
            if (
                space is not None
                and count < len(column)
                and (any_card_fills or card & RANK_MASK == KING)
                and column[-count - 1] != card + 1
            ):
                yield source, space, count


def _cost(view: View, column: bytes) -> int:
    if not column:
        return 0
    any_card_fills = view.game.any_card_fills
    cards = face_up(column)
    loose = sum(beneath != card + 1 for beneath, card in pairwise(cards))
    loose += column[0] & RANK_MASK != KING
    return (
        COLUMN_IN_USE[any_card_fills]
        + LOOSE_CARD * loose
        + HIDDEN_CARD * column.count(FACE_DOWN)
        + KING_LEFT * sum(card & RANK_MASK == KING for card in cards)
        + KNOT * knots(cards)
        + TIGHT_KNOT[any_card_fills] * _has_tight_knot(cards)
    )


def knots(column: bytes) -> int:
    return sum(column.find(card + 1, height) >= 0 for height, card in enumerate(column))


def _has_tight_knot(cards: bytes) -> bool:
    """Whether some card could never move, even if all went well in the other columns."""
    waiting = {
        height
        for height in range(len(cards))
        if cards[height - 1 : height] != _parent(cards[height])
    }
    freed: set[int] = set()
    while ready := {height for height in waiting if _can_leave(cards, height, freed)}:
        waiting -= ready
        freed |= ready
    return bool(waiting)


def _parent(card: int) -> bytes:
    return bytes([card + 1])


def _can_leave(cards: bytes, height: int, freed: set[int]) -> bool:
    parent = cards.find(cards[height] + 1)
    if parent < 0:
        return True
    uncovered = parent + 1 == len(cards) or parent + 1 in freed
    return uncovered and (parent < height or any(height < cut <= parent for cut in freed))


STRATEGY = Strategy(moves=_moves, cost=_cost, knots=knots)
