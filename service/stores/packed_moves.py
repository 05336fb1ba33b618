"""Moves as they are stored: a format byte, two bytes a move, then four bytes a time if timed."""

import struct
from collections.abc import Sequence

from engine import Action, Deal, Move, Undo

UNTIMED, TIMED = 1, 2
# A move is from (4 bits), to (4 bits) and count (8 bits). No move has a count of 0.
DEAL, UNDO = 0x0000, 0x0100


def pack_moves(moves: Sequence[Action]) -> bytes:
    """For legal moves, leaving out their times."""
    return struct.pack(f"<B{len(moves)}H", UNTIMED, *_codes(moves))


def pack_timed_moves(moves: Sequence[Action], times: Sequence[int]) -> bytes:
    """For legal moves, and a checked time for each."""
    return struct.pack(f"<B{len(moves)}H{len(moves)}I", TIMED, *_codes(moves), *times)


def without_times(timed: bytes) -> bytes:
    count = (len(timed) - 1) // struct.calcsize("<HI")
    return bytes([UNTIMED]) + timed[1 : 1 + count * struct.calcsize("<H")]


def unpack_moves(packed: bytes) -> list[Action]:
    if packed[0] == UNTIMED:
        return [_action(code, None) for (code,) in struct.iter_unpack("<H", packed[1:])]
    count = (len(packed) - 1) // struct.calcsize("<HI")
    numbers = struct.unpack_from(f"<{count}H{count}I", packed, 1)
    return list(map(_action, numbers[:count], numbers[count:]))


def _codes(moves: Sequence[Action]) -> list[int]:
    return [
        move.source << 12 | move.target << 8 | move.count
        if isinstance(move, Move)
        else _deal_or_undo(move)
        for move in moves
    ]


def _deal_or_undo(action: Action) -> int:
    if isinstance(action, Deal):
        return DEAL
    if isinstance(action, Undo):
        return UNDO
    raise TypeError(f"An action is a Move, a Deal or an Undo, not {action!r:.80}.")


def _action(code: int, at_ms: int | None) -> Action:
    if code == DEAL:
        return Deal(at_ms=at_ms)
    if code == UNDO:
        return Undo(at_ms=at_ms)
    return Move(code >> 12, code >> 8 & 0xF, code & 0xFF, at_ms=at_ms)
