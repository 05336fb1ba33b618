"""Replaying a play, and what a replay proves: that its moves are legal and win."""

from collections.abc import Sequence
from math import trunc

import msgspec
from msgspec import Struct

from engine.errors import BadLayout, BadTime, IllegalMove, Malformed, NotWon, TooLarge
from engine.games import game_named
from engine.layouts import lay_out, layout_of
from engine.play import MAX_MOVES, RULES_VERSION, Action, Play
from engine.shuffle import deal
from engine.table import Table

MAX_TIME_MS = 7 * 24 * 60 * 60 * 1000

_AT_RULES = " - at `$.rules`"
_HOW_TO_MAKE_A_PLAY = (
    'A play is a JSON object, such as {"game": "freecell", "seed": "617"}, and this is not one.'
    " For a board of your own, run `winnable deal freecell 617 --json`, take out its `seed`, and"
    " put your cards in its `layout`."
)


class Result(Struct, frozen=True):
    score: int
    move_count: int
    # None when the winning move carries no time.
    time_ms: int | None


def read_play(data: bytes) -> Play:
    """Decode a play from UTF-8 JSON, with or without a byte-order mark."""
    if not data.strip():
        raise Malformed("The play is empty.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Malformed("The play is not UTF-8 text: save it as UTF-8.") from None
    if not text.lstrip().startswith("{"):
        raise Malformed(_HOW_TO_MAKE_A_PLAY)
    try:
        return msgspec.json.decode(text, type=Play)
    except RecursionError:
        raise Malformed("The play is nested too deeply.") from None
    except msgspec.DecodeError as error:
        raise Malformed(f"{cause_of(error)}.") from None


def cause_of(error: msgspec.DecodeError) -> str:
    """msgspec's words, but for a `rules` version, which it takes for any number out of range."""
    if str(error).endswith(_AT_RULES):
        return f"Unknown version of the rules: the latest here is {RULES_VERSION}{_AT_RULES}"
    return str(error)


def start_of(play: Play) -> Table:
    """The table before the play's first move."""
    game = game_named(play.game)
    if play.layout is None:
        if play.seed is None:
            raise Malformed("A play needs a `seed` or a `layout`.", "$.seed")
        return deal(game, play.seed)
    table = lay_out(game, play.layout)
    if play.seed is not None and layout_of(deal(game, play.seed)) != layout_of(table):
        raise BadLayout("The layout is not the one that the seed deals.")
    return table


def replay(table: Table, moves: Sequence[Action]) -> Table:
    """Make the moves on this table. After an illegal one it holds all that came before."""
    if len(moves) > MAX_MOVES:
        raise TooLarge(f"A play has at most {MAX_MOVES:,} moves; this one has {len(moves):,}.")
    unplayed = iter(moves)
    try:
        table.play_all(unplayed)
    except IllegalMove as illegal:
        raise IllegalMove(illegal.reason, len(moves) - len([*unplayed]) - 1) from None
    return table


def verify_win(table: Table, moves: Sequence[Action]) -> Result:
    """Replay the moves on this table, and score them if they win."""
    times = replay_win(table, moves)
    time_ms = times[-1] if moves and moves[-1].at_ms is not None else None
    return Result(score=table.score, move_count=table.move_count, time_ms=time_ms)


def replay_win(table: Table, moves: Sequence[Action]) -> list[int]:
    """Replay moves that must win on this table, and give their checked times."""
    replay(table, moves)
    times = checked_times(moves)
    if not table.won:
        done = f"{table.runs} of {table.game.runs_to_win} {table.game.runs_in_words}"
        raise NotWon(f"The moves are legal but do not win: {done}.")
    return times


def checked_times(moves: Sequence[Action], since: int = 0) -> list[int]:
    """The times of the moves that have one, in whole milliseconds. None may be before `since`."""
    times, clock = [], since
    for index, move in enumerate(moves):
        if move.at_ms is None:
            continue
        # `trunc` is three times as fast as `int`.
        at_ms = trunc(move.at_ms)
        if not clock <= at_ms <= MAX_TIME_MS:
            raise BadTime(_time_fault(at_ms, clock), index)
        times.append(clock := at_ms)
    return times


def _time_fault(at_ms: int, clock: int) -> str:
    if at_ms < 0:
        return "is negative"
    if at_ms > MAX_TIME_MS:
        return "is over 7 days: send milliseconds since the deal was shown, not a timestamp"
    return f"goes backwards, from {clock} to {at_ms}"
