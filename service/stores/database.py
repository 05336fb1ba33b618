"""Postgres, which holds the truth. Any outage of it surfaces as `Unavailable`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from enum import IntEnum
from time import monotonic
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import asyncpg
from asyncpg import Record

from service.problems import Unavailable
from service.settings import Settings
from service.stores.database_url import DatabaseUrl

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[Record] | asyncpg.pool.PoolConnectionProxy[Record]
    Pool: TypeAlias = asyncpg.Pool[Record]
    _Base: TypeAlias = asyncpg.Connection[Record]
else:
    Connection, Pool, _Base = asyncpg.Connection, asyncpg.Pool, asyncpg.Connection

POOL_SIZE = 10
WAIT_SECONDS = 2
QUERY_SECONDS = 10
STATEMENTS_KEPT = 300
# Postgres keeps a plan until it next analyses the table, perhaps a minute later. A plan made
# while a table was small reads all of it, so it must not outlast the start of a rush.
PLAN_SECONDS = 2

# Compiling or planning one of our queries takes about as long as running it.
_SESSION_SETTINGS = """
    SET jit = off;
    SET plan_cache_mode = force_generic_plan;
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


class _PooledConnection(_Base):
    planned_at = 0.0


class Database:
    """Behind a pooler, each transaction may get another session of the server.

    So nothing may rely on a session: use `SET LOCAL` and `pg_advisory_xact_lock`, and no `LISTEN`,
    `prepare()` or temporary table that outlives its transaction.
    """

    _pool: Pool

    def __init__(self, url: str, *, behind_pooler: bool = False) -> None:
        self.url = url
        self._behind_pooler = behind_pooler

    @classmethod
    def of(cls, settings: Settings) -> Self:
        assert settings.database_url
        return cls(settings.database_url, behind_pooler=settings.pooler == "on")

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Self]:
        self._pool = await asyncpg.create_pool(
            **DatabaseUrl(self.url).for_asyncpg,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            command_timeout=QUERY_SECONDS,
            connection_class=_PooledConnection,
            statement_cache_size=0 if self._behind_pooler else STATEMENTS_KEPT,
            init=None if self._behind_pooler else _set_up_session,
            reset=_drop_old_plans,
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
        try:
            async with self._pool.acquire(timeout=WAIT_SECONDS) as connection:
                yield connection
        except OUTAGES as error:
            raise Unavailable("Postgres is not answering. Send the request again.") from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    @asynccontextmanager
    async def by_index(self) -> AsyncIterator[Connection]:
        """A transaction for a query that reads a small part of a table which is mostly alike.

        Postgres would go by the average part, such as launch day among empty days, and read it all.
        """
        async with self.transaction() as connection:
            await connection.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
            yield connection

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def fetchrow(self, query: str, *arguments: object) -> Record | None:
        async with self.connection() as connection:
            return await connection.fetchrow(query, *arguments)

    async def fetchval(self, query: str, *arguments: object) -> Any:
        async with self.connection() as connection:
            return await connection.fetchval(query, *arguments)

    async def execute(self, query: str, *arguments: object) -> None:
        async with self.connection() as connection:
            await connection.execute(query, *arguments)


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


async def _set_up_session(connection: Connection) -> None:
    await connection.execute(_SESSION_SETTINGS)


async def _drop_old_plans(connection: Any) -> None:
    """In place of asyncpg's reset, which would add a round trip to every use."""
    if monotonic() - connection.planned_at > PLAN_SECONDS:
        connection.planned_at = monotonic()
        # This covers the plans inside functions and foreign keys too.
        await connection.execute("DISCARD PLANS")
