"""A page of a board: from Redis when that is whole and owed nothing, else from Postgres."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, NamedTuple, cast
from uuid import UUID

from cachetools import LRUCache
from msgspec import json

from service.dailies.periods import Period
from service.http.paging import cursor_at
from service.http.responses import Json
from service.leaderboards.board import Board, Place, Slice, Window
from service.leaderboards.index import BoardIndex
from service.leaderboards.labels import Labels
from service.leaderboards.outbox import Outbox
from service.leaderboards.rebuild import Rebuilds
from service.leaderboards.shapes import Leaderboard, Standing
from service.leaderboards.standings import Standings
from service.problems import Problem
from service.runtime.metrics import BOARD_READS
from service.stores.redis_link import RedisAway
from service.stores.shared_reads import SharedReads

TOP_PAGES_KEPT = 256

# Sending a response leaves it unchanged, so one serves all who ask for its page.
BoardPage = Json[Leaderboard]


class Cursor(NamedTuple):
    side: Literal["from", "before"]
    place: Place


class PageAsked(NamedTuple):
    game: str
    period: Period
    final: bool
    ranked_until: datetime | None
    window: Window
    # With an `only` window, the part of those players that the page shows.
    part: Window | None = None


class Pages:
    def __init__(
        self,
        index: BoardIndex,
        labels: Labels,
        standings: Standings,
        outbox: Outbox,
        rebuilds: Rebuilds,
    ) -> None:
        self._index = index
        self._standings = standings
        self._outbox = outbox
        self._rebuilds = rebuilds
        self._labels = labels
        # Each with its board's stamp, which Redis confirms before every use.
        self._top_pages: LRUCache[PageAsked, tuple[bytes, BoardPage]] = LRUCache(TOP_PAGES_KEPT)
        self._shared = SharedReads(self._read)

    async def get(self, asked: PageAsked) -> BoardPage:
        # Hardly anyone else wants the page around one player, and sharing takes a task.
        return await (self._read if asked.window.side == "around" else self._shared.get)(asked)

    async def among(
        self, members: Sequence[UUID], games: Sequence[str], asked: PageAsked
    ) -> BoardPage:
        """These players alone, summed over the games."""
        found = await self._standings.read_group(members, games, asked.period.name, asked.window)
        has_one_win = asked.period.is_day and asked.game in games
        return _encode(asked, found, await self._labels.from_postgres(found.entries, has_one_win))

    async def _read(self, asked: PageAsked) -> BoardPage:
        board = Board(asked.game, asked.period.name)
        if not await self._outbox.is_overdue(asked.game):
            with suppress(RedisAway):
                if page := await self._from_redis(board, asked):
                    BOARD_READS.labels("redis").inc()
                    return page
        BOARD_READS.labels("postgres").inc()
        found = await self._standings.read(board, asked.window)
        return _encode(asked, found, await self._labels.from_postgres(found.entries, board.is_day))

    async def _from_redis(self, board: Board, asked: PageAsked) -> BoardPage | None:
        is_top = asked.window.side == "top"
        known_stamp, page = (is_top and self._top_pages.get(asked)) or (b"", None)
        answer = await self._index.read(board, not asked.final, asked.window, known_stamp)
        if answer is None:
            self._rebuilds.start(board, not asked.final)
            return None
        stamp, found = answer
        if found is None:
            return page
        if (rows := await self._labels.from_redis(board, found)) is None:
            return None
        # Only a page that is yet to be cut needs its rows as objects.
        items = json.decode(rows, type=list[Standing]) if asked.part else cast(Any, rows)
        page = _encode(asked, found, items)
        if is_top:
            self._top_pages[asked] = stamp, page
        return page


def _encode(asked: PageAsked, found: Slice, items: list[Standing]) -> BoardPage:
    entries = found.entries
    if asked.window.side == "around" and not entries:
        raise Problem("not_ranked", "That player is not on this board.")
    first_rank, last_rank = 1, found.player_count
    if asked.part and entries:
        first_rank, last_rank = entries[0].rank, entries[-1].rank
        entries = asked.part.cut(entries)
        ranks = {entry.rank for entry in entries}
        items = [item for item in items if item.rank in ranks]

    following = previous = None
    if entries and entries[0].rank > first_rank:
        previous = cursor_at(Cursor("before", entries[0].place))
    if entries and (last := entries[-1]).rank < last_rank:
        following = cursor_at(Cursor("from", last.place.next))
    return Json(
        Leaderboard(
            items,
            following,
            previous,
            asked.period.name,
            found.player_count,
            asked.final,
            asked.ranked_until,
        )
    )
