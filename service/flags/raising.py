"""The flags that a win shows by itself. Those that need stored rows are in sql/functions/."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import timedelta
from itertools import compress
from operator import sub
from typing import cast

from engine import Action, Game, Step, Undo
from service.flags.names import BITS, Flag

# Allows for the time that a request takes, and for clocks that run a little apart.
CLOCK_SLACK_MS = 30_000


def raised_flags(
    game: Game,
    moves: Sequence[Action],
    *,
    move_count: int,
    time_ms: int,
    hints: int,
    par: int,
    open_for: timedelta,
    min_ms_per_move: int,
) -> int:
    """The bits for a verified win. `open_for` is the time since its daily opened."""
    paced, gaps = _pace(game, moves, move_count)
    raised = {
        Flag.TOO_FAST: time_ms < paced * min_ms_per_move,
        Flag.BURST: 2 * bisect_left(gaps, min_ms_per_move / 4) > paced,
        Flag.EVEN_PACE: _are_even(gaps),
        Flag.CLOCK_AHEAD: time_ms > open_for.total_seconds() * 1000 + CLOCK_SLACK_MS,
        Flag.UNDER_PAR: move_count <= par,
        Flag.HINTED: hints > 0,
    }
    return sum(BITS[flag] for flag, is_raised in raised.items() if is_raised)


def _pace(game: Game, moves: Sequence[Action], move_count: int) -> tuple[int, list[int]]:
    """How many standing moves count towards the pace, and the sorted gaps that came before them.

    Undos and what they took back are left out, since a held key makes them fast and even.
    """
    times = [int(move.at_ms or 0) for move in moves]
    gaps = list(map(sub, times, [0, *times]))
    if move_count < len(moves):
        standing = _standing(moves)
        moves, gaps = [moves[at] for at in standing], [gaps[at] for at in standing]
    counted = list(map(game.counts_towards_pace, cast("Sequence[Step]", moves)))
    # The time before the first move is no gap between moves.
    return sum(counted), sorted(compress(gaps[1:], counted[1:]))


def _standing(moves: Sequence[Action]) -> list[int]:
    """Where the moves are that no undo took back."""
    standing: list[int] = []
    for at, move in enumerate(moves):
        if isinstance(move, Undo):
            standing.pop()
        else:
            standing.append(at)
    return standing


def _are_even(gaps: list[int]) -> bool:
    """Nine in ten are within a tenth of their median."""
    if not gaps:
        return False
    median = (gaps[len(gaps) // 2] + gaps[(len(gaps) - 1) // 2]) / 2
    near = bisect_right(gaps, median + median / 10) - bisect_left(gaps, median - median / 10)
    return 10 * near >= 9 * len(gaps)
