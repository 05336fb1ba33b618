"""What a packed position looks like, as sets of cards: a card is the bit of its own number.

A card's parent is the next one up in its suit, so `cards >> 1` are the children of `cards`,
and `cards << 1` are their parents. `cards >> card & 1` tests one card. A loop over a set takes
`lowest(cards)`, and drops that card with `cards &= cards - 1`. As everywhere in Python, shifts
bind tighter than `&`, and `&` tighter than `|`.
"""

from typing import NamedTuple, Self

import numpy as np

from engine.cards import KING, RUNS
from engine.solvers.compiled import compiled, lowest
from engine.solvers.exact.frontier import Bytes, Numbers
from engine.solvers.scorpion.board import (
    BOARD_BYTES,
    CLEARED,
    FACE_DOWN,
    FLOOR,
    STOCK,
    SUPPORT_MASK,
    SUPPORTS,
)

KINGS = sum(1 << run[-KING] for run in RUNS)


class Stacking(NamedTuple):
    """Room for `survey` to say how the cards are stacked."""

    # The card on each support, or 0.
    above: Bytes
    # For each card, itself and all beneath it.
    pile: Numbers

    @classmethod
    def blank(cls) -> Self:
        return cls(np.zeros(SUPPORTS, np.uint8), np.zeros(BOARD_BYTES, np.int64))


class CardSets(NamedTuple):
    cards: int
    # Still in the stock.
    stocked: int
    hidden: int
    tops: int
    bottoms: int
    # On their face-up parents.
    joined: int
    # Somewhere beneath their parents.
    knotted: int


@compiled
def survey(board: Bytes, stacking: Stacking) -> CardSets:
    above, pile = stacking.above, stacking.pile
    for support in range(SUPPORTS):
        above[support] = 0
    cards = stocked = hidden = bottoms = joined = 0
    for card in range(BOARD_BYTES):
        support = board[card] & SUPPORT_MASK
        above[support] = card
        cards |= (support != CLEARED) << card
        stocked |= (support >= STOCK) << card
        bottoms |= (support >= FLOOR) << card
        hidden |= (board[card] >= FACE_DOWN) << card
        joined |= (support == card + 1) << card
    bottoms &= ~stocked

    tops = knotted = 0
    rest = bottoms
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        beneath = top = 0
        while card:
            top = 1 << card
            # This card's child is knotted if it is among the cards beneath.
            knotted |= beneath & top >> 1
            beneath |= top
            pile[card] = beneath
            card = above[card]
        tops |= top
    # A card on its face-down parent has not joined it.
    joined &= cards & ~(hidden >> 1)
    return CardSets(
        cards=cards,
        stocked=stocked,
        hidden=hidden,
        tops=tops,
        bottoms=bottoms,
        joined=joined,
        knotted=knotted,
    )


@compiled
def size(cards: int) -> int:
    count = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count
