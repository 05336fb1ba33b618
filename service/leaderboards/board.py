"""A board, and the ways of looking at a part of one."""

from typing import Literal, NamedTuple, Self
from uuid import UUID

from asyncpg import Record
from msgspec import Struct

from service.http.paging import Whole


class Board(NamedTuple):
    game: str
    period: str


class Place(NamedTuple):
    """A point in a board's order: higher score, then shorter time, then earlier sequence."""

    score: Whole
    time_ms: Whole
    sequence: Whole


class Entry(Struct, frozen=True, order=True, gc=False):
    rank: int
    score: int
    time_ms: int
    sequence: int
    win_count: int
    player: bytes

    @property
    def place(self) -> Place:
        return Place(self.score, self.time_ms, self.sequence)


class Window(Struct, frozen=True):
    """`from` and `before` are sides of a place; `around` and `only` name players."""

    side: Literal["top", "from", "before", "around", "only"]
    limit: int
    place: Place | None = None
    players: tuple[UUID, ...] = ()


class Slice(Struct, frozen=True):
    """What a window shows. Redis and Postgres give the same."""

    entries: list[Entry]
    player_count: int


class Ranking(NamedTuple):
    """Both are None for a player who is not on the board, or when Redis cannot say."""

    rank: int | None = None
    player_count: int | None = None


class Change(NamedTuple):
    """An outbox row, with the player's packed standing on each of its boards."""

    id: int
    game: str
    periods: list[str]
    standings: list[bytes]

    @classmethod
    def from_row(cls, row: Record) -> Self:
        return cls(
            id=row["id"], game=row["game"], periods=row["periods"], standings=row["standings"]
        )

    @property
    def by_board(self) -> list[tuple[Board, bytes]]:
        boards = [Board(self.game, period) for period in self.periods]
        return list(zip(boards, self.standings, strict=True))
