"""What a good Spider player looks at, and wants."""

from collections.abc import Iterator
from itertools import pairwise

from engine.cards import KING, RANK_MASK, top_run_length
from engine.hints.simple.strategy import Strategy
from engine.hints.view import FACE_DOWN, TURNED_UP, Columns, MoveTuple, View, face_up

# A card costs nothing on the next card of its suit. Otherwise:
OFF_SUIT = 19
OUT_OF_ORDER = 20
ON_FLOOR = 32
KING_ON_FLOOR = 24
ON_HIDDEN_CARD = 36
# A run also costs this until it is cleared.
KING_LEFT = 16
HIDDEN_CARD = 80
# A column's first breaks cost extra, as they keep it from being dug out. So the mess gathers in
# a few columns, and best on a king that stands on the floor, which need never move.
FIRST_BREAKS = (20, 12, 12)


def _moves(view: View, columns: Columns) -> Iterator[MoveTuple]:
    tops: dict[int, list[int]] = {}
    for target, column in enumerate(columns):
        if column:
            tops.setdefault(column[-1] & RANK_MASK, []).append(target)
    space = columns.index(b"") if b"" in columns else None
    for source, column in enumerate(columns):
        if not column or column.endswith(TURNED_UP):
            continue
        run = top_run_length(column)
        for count in range(1, run + 1):
            for target in tops.get((column[-count] & RANK_MASK) + 1, ()):
                yield source, target, count
        if space is not None:
            if run < len(column):
                yield source, space, run
            if run > 1 and view.stock_size:
                # Splitting a run may be the only way to fill the column for a deal.
                yield source, space, 1


def _cost(view: View, column: bytes) -> int:
    cards = face_up(column)
    breaks = [
        OFF_SUIT if beneath & RANK_MASK == (card & RANK_MASK) + 1 else OUT_OF_ORDER
        for beneath, card in pairwise(cards)
        if beneath != card + 1
    ]
    cost = sum(breaks) + HIDDEN_CARD * column.count(FACE_DOWN)
    if len(cards) < len(column):
        cost += ON_HIDDEN_CARD + sum(FIRST_BREAKS[: len(breaks)])
    elif cards and cards[0] & RANK_MASK == KING:
        cost += KING_ON_FLOOR
    elif cards:
        cost += ON_FLOOR + sum(FIRST_BREAKS[: len(breaks)])
    return cost + KING_LEFT * sum(card & RANK_MASK == KING for card in cards)


STRATEGY = Strategy(moves=_moves, cost=_cost, knots=lambda column: 0)
