from datetime import date, datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from service.dailies.periods import MonthText
from service.http.paging import Paging
from service.players.shapes import Name, Player
from service.wins.shapes import Replay, Win


class Rename(Struct, frozen=True):
    name: Name


class Link(Struct, frozen=True):
    guest_token: str


class WinsQuery(Paging, frozen=True):
    game: Annotated[str, Meta(description="Only this game.", examples=["spider-1"])] | None = None
    month: MonthText | None = None


class DailiesQuery(WinsQuery, frozen=True):
    day: Annotated[str, Meta(description="Only this date, or `today`.")] | None = None


class DailyWon(Struct, frozen=True):
    game: str
    day: date
    win: Annotated[Win, Meta(description="The best ranked win, or else the best that is not void.")]
    rank: int | None


class GameStats(Struct, frozen=True):
    """Over every win that is not void."""

    game: str
    dailies_won: int
    best_score: int | None
    best_time_ms: int | None
    streak: int
    longest_streak: int


class CreditedDays(Struct, frozen=True, rename={"first": "from", "last": "to"}):
    """Days that count for a streak as won ones do. Both ends count."""

    game: str
    first: date
    last: date


class StoredToken(Struct, frozen=True):
    sha256: str
    created_at: datetime


class StoredStanding(Struct, frozen=True):
    game: str
    period: str
    score: int
    time_ms: int
    win_count: int


class OperatorAction(Struct, frozen=True):
    action: str
    win_id: UUID | None
    at: datetime


class Export(Struct, frozen=True):
    """All that is stored about the player."""

    player: Player
    sign_in_sha256: Annotated[str | None, Meta(description="Of a JWT's issuer and subject.")]
    tokens: list[StoredToken]
    standings: list[StoredStanding]
    moderation: list[OperatorAction]
    wins: list[Replay]
