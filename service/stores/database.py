"""Postgres, which holds the truth. Any outage of it surfaces as `Unavailable`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import asyncpg
from asyncpg import Record

from service.problems import Unavailable

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[Record] | asyncpg.pool.PoolConnectionProxy[Record]
    Pool: TypeAlias = asyncpg.Pool[Record]
else:
    Connection, Pool = asyncpg.Connection, asyncpg.Pool

POOL_SIZE = 10
WAIT_SECONDS = 2
QUERY_SECONDS = 10

SESSION = {
    "application_name": "winnable",
    # Compiling or planning one of our queries takes about as long as running it.
    "jit": "off",
    "plan_cache_mode": "force_generic_plan",
    # A plan made while a table was small must not scan it once a rush has filled it.
    "enable_seqscan": "off",
}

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


class Database:
    _pool: Pool

    def __init__(self, url: str) -> None:
        self.url = url

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Self]:
        self._pool = await asyncpg.create_pool(
            self.url,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            command_timeout=QUERY_SECONDS,
            reset=_keep_session,
            server_settings=SESSION,
        )
        try:
            yield self
        finally:
            self._pool.terminate()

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


async def _keep_session(_connection: Connection) -> None:
    """Nothing here outlives a transaction, so asyncpg's reset would only add a round trip."""
