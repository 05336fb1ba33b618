"""The flags, the bits that store them, and which of them hold a win."""

from collections.abc import Iterable
from enum import StrEnum

from engine import game_named


class Flag(StrEnum):
    TOO_FAST = "too_fast"
    BURST = "burst"
    EVEN_PACE = "even_pace"
    CLOCK_AHEAD = "clock_ahead"
    UNWITNESSED = "unwitnessed"
    COPIED = "copied"
    UNDER_PAR = "under_par"
    HINTED = "hinted"
    REPORTED = "reported"


# These are stored in `wins.flags`, so they never change. `reported` is read from the reports.
BITS = {
    Flag.TOO_FAST: 1,
    Flag.BURST: 2,
    Flag.EVEN_PACE: 4,
    Flag.CLOCK_AHEAD: 8,
    Flag.UNWITNESSED: 16,
    Flag.COPIED: 32,
    Flag.UNDER_PAR: 64,
    Flag.HINTED: 128,
}
# As the whole of WINNABLE_HOLD, since a blank setting means the default.
HOLD_NOTHING = "none"


def flags_in(bits: int) -> list[Flag]:
    return [flag for flag, bit in BITS.items() if bits & bit]


def read_hold_rule(rule: str) -> tuple[str | None, int]:
    """The game, if any, and the flag's bit, from `copied` or `spider-4:under_par`."""
    game, colon, name = (part.strip() for part in rule.rpartition(":"))
    if name == Flag.REPORTED:
        raise ValueError("a report never holds a win")
    if name not in BITS and rule != HOLD_NOTHING:
        raise ValueError(f"{name!r} is not a flag; use {', '.join(BITS)} or {HOLD_NOTHING}")
    bit = 0 if rule == HOLD_NOTHING else BITS[Flag(name)]
    return (game_named(game).name if colon else None), bit


def holding_bits(rules: Iterable[str], game: str) -> int:
    """The flags that hold a win of this game."""
    return sum({bit for only, bit in map(read_hold_rule, rules) if only in (None, game)})
