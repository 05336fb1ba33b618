"""How far a position looks from a win. It orders the search and never ends it."""

from typing import NamedTuple

from engine.solvers.compiled import compiled
from engine.solvers.exact.frontier import WON
from engine.solvers.scorpion.survey import KINGS, CardSets, size


class Weights(NamedTuple):
    # For each card that is not yet on its parent; kings aside.
    loose: int
    # For each king that is not on the floor.
    raised_king: int
    # For each face-down card, and each card that lies somewhere beneath its parent.
    hidden: int
    knotted: int
    # For each column in use.
    column: int
    # Once, while the stock is undealt.
    stock: int
    # For each wave of moves that it takes to free every card: see `pruning.ever_freed`.
    wave: int


SCORPION_WEIGHTS = Weights(loose=8, raised_king=4, hidden=8, knotted=4, column=4, stock=0, wave=4)
WASP_WEIGHTS = Weights(loose=8, raised_king=4, hidden=16, knotted=4, column=16, stock=0, wave=4)


@compiled
def cost_of(sets: CardSets, waves: int, weights: Weights) -> int:
    if not sets.cards:
        return WON
    return (
        weights.loose * size(sets.cards & ~sets.joined & ~KINGS)
        + weights.raised_king * size(sets.cards & KINGS & ~sets.bottoms)
        + weights.hidden * size(sets.hidden)
        + weights.knotted * size(sets.knotted)
        + weights.column * size(sets.bottoms)
        + weights.stock * (sets.stocked != 0)
        + weights.wave * waves
    )


@compiled
def fewest_moves(sets: CardSets) -> int:
    """A floor on the moves left: one for each loose card on the table, and the deal."""
    return size(sets.cards & ~sets.stocked & ~sets.joined & ~KINGS) + (sets.stocked != 0)
