"""Copies changed standings to Redis, by way of the outbox.

A change commits with its outbox row. Whoever made it then puts it in Redis, or marks the row
overdue, before answering. `drain` takes the overdue rows, and those that a crash left.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import date, timedelta
from typing import NamedTuple
from uuid import UUID

from service.leaderboards.board import Board, Position
from service.leaderboards.index import BoardIndex, RankWanted
from service.stores.batches import Batches
from service.stores.database import Connection, Database
from service.stores.redis_link import RedisAway

# Until then a row is taken to be in the hands of the request that wrote it.
ABANDONED_AFTER = timedelta(seconds=3)
ROWS_AT_ONCE = 250
STANDINGS_AT_ONCE = 1000


class Change(NamedTuple):
    """An outbox row, with the player's packed standing on each of its boards."""

    id: int
    game: str
    periods: list[str]
    standings: list[bytes]

    @property
    def by_board(self) -> list[tuple[Board, bytes]]:
        boards = [Board(self.game, period) for period in self.periods]
        return list(zip(boards, self.standings, strict=True))


class Edit:
    """Changes to standings inside one transaction. The caller holds each player's lock."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.owed: list[int] = []

    async def restand(self, player: UUID, game: str, day: date) -> None:
        await self._owe("SELECT id FROM restand($1, $2, $3)", player, game, day)

    async def restand_every_day(self, player: UUID) -> None:
        await self._owe(
            """SELECT owed.id
            FROM (
                SELECT DISTINCT game, day FROM wins WHERE player_id = $1 AND status = 'ranked'
            ) won, restand($1, won.game, won.day) owed""",
            player,
        )

    async def rename(self, player: UUID, name: str) -> None:
        await self.connection.execute("UPDATE players SET name = $2 WHERE id = $1", player, name)
        await self._announce(player)

    async def _announce(self, player: UUID) -> None:
        """Touch every board that shows the player."""
        await self._owe(
            """INSERT INTO outbox (player_id, game, periods)
            SELECT $1, game, array_agg(period) FROM standings WHERE player_id = $1 GROUP BY game
            RETURNING id""",
            player,
        )

    async def clear(self, player: UUID) -> None:
        await self._announce(player)
        await self.connection.execute("DELETE FROM standings WHERE player_id = $1", player)

    async def _owe(self, query: str, *arguments: object) -> None:
        self.owed += [row[0] for row in await self.connection.fetch(query, *arguments)]


class Sync:
    def __init__(self, database: Database, index: BoardIndex) -> None:
        self._database = database
        self._index = index
        # Deleted in batches, which spares each win a round trip. Losing them only repeats a put.
        self._done: list[int] = []
        self._placings = Batches(self._place_all)

    @asynccontextmanager
    async def editing(self) -> AsyncIterator[Edit]:
        """A transaction whose changes every board shows by the time that it ends."""
        async with self._database.transaction() as connection:
            edit = Edit(connection)
            yield edit
        rows = await self._database.fetch(
            "SELECT c.* FROM outbox o, change_of(o) c WHERE o.id = ANY ($1)", edit.owed
        )
        async with self._settling(edit.owed):
            await self._put([Change(*row) for row in rows])

    async def place(self, change: Change, player: UUID, is_open: bool) -> Position | None:
        """Put a win's change, and find the player on its day. None if that board is not whole."""
        day = Board(change.game, change.periods[0])
        return await self._placings.ask((change, RankWanted(day, player, is_open)))

    async def claim_redis(self) -> None:
        """A Postgres that has restarted may be a lagging replica, or recovered to the past."""
        database = await self._database.fetchval(
            """SELECT extract(epoch FROM min(applied_at)) || ' '
                || extract(epoch FROM pg_postmaster_start_time()) FROM migrations"""
        )
        with suppress(RedisAway):
            await self._index.belong_to(database)

    async def is_overdue(self, game: str) -> bool:
        return bool(
            await self._database.fetchval(
                "SELECT true FROM outbox WHERE overdue AND game = $1 ORDER BY game LIMIT 1", game
            )
        )

    async def debt(self) -> int:
        count: int = await self._database.fetchval(
            "SELECT count(*) FROM outbox WHERE overdue OR created_at < now() - $1::interval",
            ABANDONED_AFTER,
        )
        return count

    async def forget_done(self) -> None:
        done, self._done = self._done, []
        if done:
            await self._database.execute(
                """DELETE FROM outbox WHERE id IN (
                    SELECT id FROM outbox WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED)""",
                done,
            )

    async def drain(self) -> None:
        with suppress(RedisAway):
            while await self._drain_some() == ROWS_AT_ONCE:
                pass

    async def _place_all(self, wins: list[tuple[Change, RankWanted]]) -> list[Position | None]:
        standings = [standing for change, _ in wins for standing in change.by_board]
        async with self._settling([change.id for change, _ in wins]):
            return await self._index.put(standings, [wanted for _, wanted in wins])
        return [Position() for _ in wins]

    async def _drain_some(self) -> int:
        async with self._database.transaction() as connection:
            rows = await connection.fetch(
                """WITH taken AS (
                    DELETE FROM outbox WHERE id = ANY (ARRAY(
                        SELECT id FROM outbox WHERE overdue OR created_at < now() - $1::interval
                        ORDER BY id LIMIT $2 FOR UPDATE SKIP LOCKED))
                    RETURNING outbox AS owed
                )
                SELECT c.* FROM taken, change_of(owed) c""",
                ABANDONED_AFTER,
                ROWS_AT_ONCE,
            )
            await self._put([Change(*row) for row in rows])
        return len(rows)

    @asynccontextmanager
    async def _settling(self, ids: list[int]) -> AsyncIterator[None]:
        try:
            yield
        except RedisAway:
            await self._database.execute(
                "UPDATE outbox SET overdue = true WHERE id = ANY ($1)", ids
            )
        else:
            self._done += ids

    async def _put(self, changes: Sequence[Change]) -> None:
        standings = [standing for change in changes for standing in change.by_board]
        for start in range(0, len(standings), STANDINGS_AT_ONCE):
            await self._index.put(standings[start : start + STANDINGS_AT_ONCE])
