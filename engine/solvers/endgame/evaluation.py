"""How far a Spider position looks from a win. It orders the search and never ends it."""

from typing import NamedTuple

from engine.cards import KING, RANK_MASK
from engine.solvers.compiled import compiled
from engine.solvers.endgame.board import COLUMNS, DEALS_LEFT, END, FACE_DOWN
from engine.solvers.exact.frontier import Bytes


class Weights(NamedTuple):
    """What a card costs, by what it lies on. On the next card of its own suit it costs nothing."""

    # On the next rank up, in another suit.
    off_suit: int
    # On any other higher card, and on a card that is no higher.
    on_higher: int
    on_lower: int
    king_on_card: int
    # At the bottom of a column.
    floor: int
    king_on_floor: int
    face_down: int
    in_stock: int


WEIGHTS = Weights(
    off_suit=12,
    on_higher=18,
    on_lower=24,
    king_on_card=36,
    floor=14,
    king_on_floor=20,
    face_down=28,
    in_stock=20,
)


@compiled
def cost_of(board: Bytes, weights: Weights) -> int:
    cost = board[DEALS_LEFT] * COLUMNS * weights.in_stock
    for at in range(DEALS_LEFT + 1, len(board)):
        card = board[at]
        beneath = board[at - 1] if at > DEALS_LEFT + 1 else END
        rank, rank_beneath = card & RANK_MASK, beneath & RANK_MASK
        if card == END:
            continue
        if card & FACE_DOWN:
            cost += weights.face_down
        elif beneath == END:
            cost += weights.king_on_floor if rank == KING else weights.floor
        elif rank_beneath == rank + 1 and not beneath & FACE_DOWN:
            cost += 0 if beneath == card + 1 else weights.off_suit
        elif rank == KING:
            cost += weights.king_on_card
        else:
            cost += weights.on_higher if rank_beneath > rank else weights.on_lower
    return int(cost)
