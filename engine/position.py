"""Where the cards lie: what a game's rules read and change."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from engine.play import Step

# A step, with the face-down cards, face-up cards, stock and tally from before it.
# Plain tuples throughout: the garbage collector stops tracking them, so a long play stays cheap.
Standing = tuple[Step, tuple[bytes, ...], tuple[bytes, ...], bytes, Any]


class Piles(NamedTuple):
    """Where every card lay at one time."""

    down: tuple[bytes, ...]
    up: tuple[bytes, ...]
    stock: bytes


class Position:
    """`down[n]` and `up[n]` are the face-down and face-up cards of pile n, bottom card first.

    `tally` is whatever the game keeps count of beside the cards, such as redeals or a streak.
    It and the piles are immutable, so an undo only has to keep references to the old ones.
    """

    __slots__ = ("down", "stock", "tally", "up")

    def __init__(
        self, down: Iterable[bytes], up: Iterable[bytes], stock: bytes, tally: Any
    ) -> None:
        self.down = tuple(down)
        self.up = list(up)
        self.stock = stock
        self.tally = tally

    @property
    def piles(self) -> Piles:
        return Piles(self.down, tuple(self.up), self.stock)

    def turn_up(self, pile: int) -> None:
        """Turn over the top face-down card of a pile that has none face up."""
        down = list(self.down)
        down[pile], self.up[pile] = down[pile][:-1], down[pile][-1:]
        self.down = tuple(down)
