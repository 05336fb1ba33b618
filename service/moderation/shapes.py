from datetime import date
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from engine import Action
from service.dailies.periods import DayText
from service.flags.names import Flag
from service.http.paging import Paging
from service.me.shapes import CreditedDays, GameStats, Membership
from service.players.shapes import Name, Player, Token
from service.staff.shapes import LogEntry
from service.wins.shapes import Status, Win

Reason = Annotated[str, Meta(description="For the log: 1 to 500 characters.")]
Reports = Annotated[int, Meta(description="How many players' reports wait for staff.")]


class FlaggedWin(Win, frozen=True):
    """A win as staff see it."""

    flags: list[Flag]
    reports: Reports
    final: Annotated[bool, Meta(description="Its day has stopped ranking.")]
    banned: Annotated[bool, Meta(description="Its player is banned.")]


class WinRecord(FlaggedWin, frozen=True):
    moves: list[Action]
    seed: str
    par: int
    copied_from: Annotated[Win | None, Meta(description="The first win with the same moves.")]


class ListedPlayer(Player, frozen=True):
    name_locked: bool
    reports: Reports


class PlayerRecord(ListedPlayer, frozen=True):
    """`wins` and `log` are the latest 50 of each."""

    streaks: list[GameStats]
    credited_days: list[CreditedDays]
    clubs: list[Membership]
    wins: list[FlaggedWin]
    log: list[LogEntry]
    token: Token | UnsetType = UNSET


class PlayersQuery(Paging, frozen=True):
    # A cursor here holds a name.
    cursor: Annotated[str, Meta(max_length=1000, description="From an earlier page.")] | None = None
    q: Annotated[
        str, Meta(max_length=200, description="An id, or the start of a name in any case.")
    ] = ""
    reported: Annotated[bool, Meta(description="Only those whose name has a report waiting.")] = (
        False
    )


class WinsQuery(Paging, frozen=True):
    status: Annotated[Status, Meta(description="Only wins of this status.")] | None = None
    flag: Annotated[Flag, Meta(description="Only wins with this flag.")] | None = None
    game: Annotated[str, Meta(description="Only this game.")] | None = None
    day: DayText | None = None
    player: Annotated[str, Meta(description="Only this player's.")] | None = None
    waiting: Annotated[
        bool, Meta(description="Leave out banned players' wins, and reports that are settled.")
    ] = False


class PlayerAction(Struct, frozen=True, omit_defaults=True):
    """`rename` may have a `name`. `credit_streak` takes `game`, `from` and `to`, and `void_wins`
    takes `game` and `day`."""

    action: Literal[
        "ban",
        "unban",
        "rename",
        "unlock_name",
        "dismiss_reports",
        "token",
        "credit_streak",
        "void_wins",
        "delete",
    ]
    reason: Reason
    name: Name | None = None
    game: str | None = None
    day: date | None = None
    first: date | None = field(name="from", default=None)
    last: date | None = field(name="to", default=None)


class WinAction(Struct, frozen=True, omit_defaults=True):
    action: Literal["approve", "void"]
    reason: Reason
    even_if_final: Annotated[bool, Meta(description="Approve onto a final board.")] = False
