"""Moves as they are stored: a format byte, a number for each move, and any times, of 4 bytes each.

A move's number holds its source, its target and a byte for its count, from the high bits down.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from engine import Action, Deal, Move, Undo

# No move has a count of 0.
DEAL, UNDO = 0x0000, 0x0100


class _Width(NamedTuple):
    # The two format bytes.
    untimed: int
    timed: int
    # A move's number, as `struct` spells it.
    letter: str
    pile_bits: int


# Moves are packed narrow whenever they fit, so the same moves always have the same bytes and hash.
_NARROW = _Width(untimed=1, timed=2, letter="H", pile_bits=4)
_WIDE = _Width(untimed=3, timed=4, letter="I", pile_bits=8)
# In a game in progress, a move is 4 bytes: its narrow number, and the milliseconds since the move
# before. Where either needs more room, this mark is followed by the wide number, and then the time.
_LONG = 0x0200 << 16
# 49 days.
_LONGEST_MS = 2**32 - 1


def pack_moves(moves: Sequence[Action]) -> bytes:
    """For legal moves, leaving out their times."""
    width, codes = _coded(moves)
    return struct.pack(f"<B{len(moves)}{width.letter}", width.untimed, *codes)


def pack_timed_moves(moves: Sequence[Action], times: Sequence[int]) -> bytes:
    """For legal moves, and a checked time for each."""
    width, codes = _coded(moves)
    return struct.pack(f"<B{len(moves)}{width.letter}{len(moves)}I", width.timed, *codes, *times)


def without_times(timed: bytes) -> bytes:
    width, count = _width_and_count(timed)
    return bytes([width.untimed]) + timed[1 : 1 + struct.calcsize(f"<{count}{width.letter}")]


def unpack_moves(packed: bytes) -> list[Action]:
    width, count = _width_and_count(packed)
    codes = struct.unpack_from(f"<{count}{width.letter}", packed, 1)
    if packed[0] == width.untimed:
        return [_action(code, width, None) for code in codes]
    times = struct.unpack_from(f"<{count}I", packed, 1 + struct.calcsize(f"<{count}{width.letter}"))
    return [_action(code, width, at_ms) for code, at_ms in zip(codes, times, strict=True)]


def pack_latest_first(moves: Sequence[Action], times: Sequence[int], since: int = 0) -> bytes:
    """For legal moves. Those that follow can be packed apart, and put in front of these."""
    numbers = []
    width, codes = _coded(moves)
    for move, code, at_ms in zip(moves, codes, times, strict=True):
        pause, since = at_ms - since, at_ms
        if width is _NARROW and pause <= 0xFFFF:
            numbers.append(code << 16 | pause)
        else:
            numbers += _LONG, *_codes([move], _WIDE), min(pause, _LONGEST_MS)
    return struct.pack(f"<{len(numbers)}I", *reversed(numbers))


def unpack_latest_first(packed: bytes, since: int = 0) -> list[Action]:
    """In the order of play."""
    moves, numbers = [], reversed(struct.unpack(f"<{len(packed) // 4}I", packed))
    for number in numbers:
        if number == _LONG:
            width, code, pause = _WIDE, next(numbers), next(numbers)
        else:
            width, code, pause = _NARROW, number >> 16, number & 0xFFFF
        since += pause
        moves.append(_action(code, width, since))
    return moves


def _width_and_count(packed: bytes) -> tuple[_Width, int]:
    width = _NARROW if packed[0] in (_NARROW.untimed, _NARROW.timed) else _WIDE
    each = width.letter if packed[0] == width.untimed else width.letter + "I"
    return width, (len(packed) - 1) // struct.calcsize(f"<{each}")


def _coded(moves: Sequence[Action]) -> tuple[_Width, list[int]]:
    try:
        return _NARROW, _codes(moves, _NARROW)
    except ValueError:
        return _WIDE, _codes(moves, _WIDE)


def _codes(moves: Sequence[Action], width: _Width) -> list[int]:
    piles = 1 << width.pile_bits
    return [
        (move.source * piles + move.target) * 256 + move.count
        if isinstance(move, Move) and move.source < piles and move.target < piles
        else _other_code(move, piles)
        for move in moves
    ]


def _other_code(action: Action, piles: int) -> int:
    if isinstance(action, Deal):
        return DEAL
    if isinstance(action, Undo):
        return UNDO
    if isinstance(action, Move):
        raise ValueError(f"A stored move has room for {piles} piles.")
    raise TypeError(f"An action is a Move, a Deal or an Undo, not {action!r:.80}.")


def _action(code: int, width: _Width, at_ms: int | None) -> Action:
    if code == DEAL:
        return Deal(at_ms=at_ms)
    if code == UNDO:
        return Undo(at_ms=at_ms)
    source, target = divmod(code >> 8, 1 << width.pile_bits)
    return Move(source, target, code & 0xFF, at_ms=at_ms)
