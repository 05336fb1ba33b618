"""How each kept position was reached: its move, packed in two bytes, and the entry before."""

import numpy as np

from engine.play import Deal, Move, Step
from engine.solvers.compiled import compiled
from engine.solvers.spider.columns import Array

TRAIL = np.dtype([("parent", np.int32), ("move", np.int16)], align=True)
NO_PARENT = -1
# No move takes no cards.
DEAL = 0

_FIELD_BITS = 4
_FIELD_MASK = (1 << _FIELD_BITS) - 1


@compiled
def pack_move(source: int, target: int, count: int) -> int:
    return (count << _FIELD_BITS | target) << _FIELD_BITS | source


def unpack_move(move: int) -> Step:
    source, target = move & _FIELD_MASK, move >> _FIELD_BITS & _FIELD_MASK
    return Deal() if move == DEAL else Move(source, target, move >> 2 * _FIELD_BITS)


def moves_to(trail: Array, entry: int) -> list[Step]:
    moves: list[Step] = []
    parent, move = trail[entry].item()
    while parent != NO_PARENT:
        moves.append(unpack_move(move))
        parent, move = trail[parent].item()
    return moves[::-1]
