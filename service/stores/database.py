"""Postgres, which holds the truth. Any outage of it surfaces as `Unavailable`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

import asyncpg
from asyncpg import Record

from service.problems import Unavailable
from service.settings import Settings
from service.stores.database_url import DatabaseUrl
from service.stores.locks import (
    LOCK_WAIT_MS,
    Locked,
    note_commit,
    retry_when_locked,
    will_be_retried,
)

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[Record] | asyncpg.pool.PoolConnectionProxy[Record]
    Pool: TypeAlias = asyncpg.Pool[Record]
else:
    Connection, Pool = asyncpg.Connection, asyncpg.Pool

Result = TypeVar("Result")

POOL_SIZE = 10
WAIT_SECONDS = 2
QUERY_SECONDS = 10
STATEMENTS_KEPT = 300

# Postgres 15 would compile the console's figures for 2.2 s, and then run them in 18 ms.
_NO_JIT = "jit = off"
_SESSION_SETTINGS = f"""
    SET {_NO_JIT};
    SET lock_timeout = {LOCK_WAIT_MS};
    SELECT set_config('application_name', 'winnable', false)
    WHERE current_setting('application_name') = ''"""

OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class Lock(IntEnum):
    """Advisory locks."""

    MIGRATIONS = 0x77696E_01
    CALENDAR = 0x77696E_02
    EVENTS = 0x77696E_03
    EVENT_NUMBERS = 0x77696E_04
    FIGURES = 0x77696E_05
    IMPORT = 0x77696E_06
    TOURNAMENTS = 0x77696E_07
    SECTIONS = 0x77696E_17


class Database:
    """Behind a pooler, each transaction may get another session of the server.

    So nothing may rely on a session: use `SET LOCAL` and `pg_advisory_xact_lock`, and no `LISTEN`,
    `prepare()` or temporary table that outlives its transaction.
    """

    _pool: Pool

    def __init__(self, url: str, *, behind_pooler: bool = False, win_events: str = "off") -> None:
        self.url = url
        self._behind_pooler = behind_pooler
        # For the trigger that writes `daily.won`, whether a win, an approval or a merge fires it.
        self._win_events = f"winnable.win_events = {win_events}"

    @classmethod
    def of(cls, settings: Settings) -> Self:
        assert settings.database_url
        behind_pooler, win_events = settings.pooler == "on", settings.win_events
        return cls(settings.database_url, behind_pooler=behind_pooler, win_events=win_events)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Self]:
        self._pool = await asyncpg.create_pool(
            **DatabaseUrl(self.url).for_asyncpg,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            command_timeout=QUERY_SECONDS,
            statement_cache_size=0 if self._behind_pooler else STATEMENTS_KEPT,
            init=None if self._behind_pooler else self._set_up_session,
            reset=_no_reset,
        )
        try:
            yield self
        finally:
            # asyncpg cuts the connections off if this fails, or runs out of time.
            with suppress(*OUTAGES):
                async with asyncio.timeout(WAIT_SECONDS):
                    await self._pool.close()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """For reads, or one write. It raises `Locked` rather than wait long for a lock."""
        async with self._borrowed() as connection:
            if self._behind_pooler:
                async with connection.transaction():
                    await self._set_up_transaction(connection, LOCK_WAIT_MS)
                    yield connection
            else:
                yield connection

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        """Inside `retry_when_locked` it soon raises `Locked`. Elsewhere it waits for its locks."""
        async with self._borrowed() as connection, connection.transaction():
            await self._set_up_transaction(connection, LOCK_WAIT_MS if will_be_retried() else 0)
            yield connection
        note_commit()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """For reads that must agree with each other."""
        async with (
            self._borrowed() as connection,
            connection.transaction(isolation="repeatable_read", readonly=True),
        ):
            if self._behind_pooler:
                await self._set_up_transaction(connection, LOCK_WAIT_MS)
            yield connection

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        return await self._statement(lambda connection: connection.fetch(query, *arguments))

    async def fetchmany(self, query: str, each: Sequence[Sequence[object]]) -> list[Record]:
        """Run it for each set of arguments, in one round trip.

        Postgres plans such a query once, where it would plan `= ANY ($1)` anew for each short list.
        """
        return await self._statement(lambda connection: connection.fetchmany(query, each))

    async def fetchrow(self, query: str, *arguments: object) -> Record | None:
        return await self._statement(lambda connection: connection.fetchrow(query, *arguments))

    async def fetchval(self, query: str, *arguments: object) -> Any:
        return await self._statement(lambda connection: connection.fetchval(query, *arguments))

    async def execute(self, query: str, *arguments: object) -> None:
        await self._statement(lambda connection: connection.execute(query, *arguments))

    async def _set_up_session(self, connection: Connection) -> None:
        await connection.execute(f"{_SESSION_SETTINGS}; SET {self._win_events}")

    async def _set_up_transaction(self, connection: Connection, lock_wait_ms: int) -> None:
        await connection.execute(
            f"""SET LOCAL {_NO_JIT}; SET LOCAL lock_timeout = {lock_wait_ms};
            SET LOCAL {self._win_events}"""
        )

    async def _statement(self, send: Callable[[Connection], Awaitable[Result]]) -> Result:
        async def once() -> Result:
            async with self.connection() as connection:
                return await send(connection)

        return await retry_when_locked(once)

    @asynccontextmanager
    async def _borrowed(self) -> AsyncIterator[Connection]:
        try:
            async with self._pool.acquire(timeout=WAIT_SECONDS) as connection:
                yield connection
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError) as error:
            raise Locked from error
        except OUTAGES as error:
            raise Unavailable("Postgres is not answering. Send the request again.") from error


async def take_lock(connection: Connection, lock: Lock) -> None:
    """It is held until the transaction ends."""
    await connection.execute("SELECT pg_advisory_xact_lock($1)", lock)


@asynccontextmanager
async def one_connection(url: str) -> AsyncIterator[Connection]:
    """For a command or a migration: no time limit on a query, and fit for a pooler."""
    parsed = DatabaseUrl(url)
    connection = await asyncpg.connect(
        **parsed.for_asyncpg, timeout=parsed.connect_seconds, statement_cache_size=0
    )
    try:
        yield connection
    finally:
        await connection.close()


async def _no_reset(_connection: object) -> None:
    """asyncpg's own reset would add a round trip to every use, and undo the session's settings."""
