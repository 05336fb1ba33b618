"""How far a position looks from a win. It orders the search and never ends it."""

from typing import NamedTuple

from engine.solvers.compiled import compiled
from engine.solvers.exact.frontier import WON
from engine.solvers.scorpion.survey import KINGS, Survey, size


class Weights(NamedTuple):
    # For each card that is not yet on its parent; kings aside.
    loose: int
    # For each king that is not on the floor.
    raised_king: int
    hidden: int
    knotted: int
    # For each column in use.
    column: int
    stock: int
    wave: int


SCORPION_WEIGHTS = Weights(loose=8, raised_king=4, hidden=8, knotted=4, column=4, stock=0, wave=4)
WASP_WEIGHTS = Weights(loose=8, raised_king=4, hidden=16, knotted=4, column=16, stock=0, wave=4)


@compiled
def cost_of(seen: Survey, waves: int, weights: Weights) -> int:
    if not seen.cards:
        return WON
    return (
        weights.loose * size(seen.cards & ~seen.joined & ~KINGS)
        + weights.raised_king * size(seen.cards & KINGS & ~seen.bottoms)
        + weights.hidden * size(seen.hidden)
        + weights.knotted * size(seen.knotted)
        + weights.column * size(seen.bottoms)
        + weights.stock * (seen.stocked != 0)
        + weights.wave * waves
    )


@compiled
def fewest_moves(seen: Survey) -> int:
    """A floor on the moves left: one for each loose card on the table, and the deal."""
    return size(seen.cards & ~seen.stocked & ~seen.joined & ~KINGS) + (seen.stocked != 0)
