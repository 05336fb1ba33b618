"""A board, and the ways of looking at a part of one."""

from typing import Literal, NamedTuple
from uuid import UUID

from msgspec import Struct

from service.http.paging import Whole


class Board(NamedTuple):
    game: str
    period: str

    @property
    def is_day(self) -> bool:
        return self.period.count("-") == 2


class Place(NamedTuple):
    """A point in a board's order: higher score, then shorter time, then earlier sequence."""

    score: Whole
    time_ms: Whole
    sequence: Whole

    @property
    def sort_key(self) -> tuple[int, int, int]:
        return -self.score, self.time_ms, self.sequence

    @property
    def next(self) -> "Place":
        return Place(self.score, self.time_ms, self.sequence + 1)


BEFORE_ALL = Place(2**53, 0, 0)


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

    def span(self, ahead: int, count: int) -> range:
        """The positions shown, when `ahead` of `count` entries come before its place or player."""
        if self.side == "before":
            return range(max(0, ahead - self.limit), ahead)
        if self.side == "around":
            ahead = max(0, min(ahead - self.limit // 2, count - self.limit))
        return range(ahead, ahead + self.limit)

    def cut(self, entries: list[Entry]) -> list[Entry]:
        """What it shows of a short board that is all in memory."""
        place = self.place
        if self.players:
            wanted = {player.bytes for player in self.players}
            found = [entry for entry in entries if entry.player in wanted]
            if self.side == "only" or not found:
                return found
            place = found[0].place
        ahead = sum(entry.place.sort_key < place.sort_key for entry in entries) if place else 0
        span = self.span(ahead, len(entries))
        return entries[span.start : span.stop]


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
    # For the day's board, where a win has just made it known.
    label: bytes | None = None
