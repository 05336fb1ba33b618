"""The shape of a hint, as it travels in JSON."""

from typing import Literal

from msgspec import Struct

from engine.play import Step


class Hint(Struct, frozen=True):
    """A move to make, or null when nothing useful is left, and a sentence for the player.

    `winnable` is true when the move is proven to keep the game winnable, false when no win
    exists, and otherwise null.
    """

    move: Step | None
    basis: Literal["visible", "solver"]
    winnable: bool | None
    why: str


def from_visible_cards(move: Step | None, why: str) -> Hint:
    return Hint(move=move, basis="visible", winnable=None, why=why)
