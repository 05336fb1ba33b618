"""A Postgres database for each test. Emptying one takes a fraction of the work of copying one."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

import asyncpg

from service.stores.database import one_connection
from service.stores.migrations import migrate

# Between them they have a row for every object of a schema, each setting, and what ANALYZE found.
CATALOGUES = """pg_namespace pg_class pg_attribute pg_constraint pg_trigger pg_proc pg_type
    pg_default_acl pg_db_role_setting pg_statistic"""

TABLES_WITH_ROWS = """SELECT ARRAY(SELECT relname::text FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND pg_relation_size(oid) > 0)"""
END_OTHER_SESSIONS = """SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()"""
FORGET_THE_PAST = """
    SELECT setval(seqrelid, seqstart, false) FROM pg_sequence;
    SELECT pg_stat_reset()"""
# The ids below it are those of Postgres's own objects.
FIRST_USER_OID = 16384


class Databases:
    """Those of one server. Each has been migrated and has no rows, unless it is `blank`."""

    def __init__(self, server_url):
        self._server_url = server_url
        self._numbers = count()
        self._spare = None

    @asynccontextmanager
    async def opened(self):
        await migrate(await self.create("migrated", blank=True))
        with _array_types_read_once():
            yield self
        if self._spare:
            await self._spare.connection.close()

    async def create(self, name, blank=False):
        """Gives its URL."""
        template = "template1" if blank else "migrated"
        # Copying the files takes half the work of logging each of their pages.
        await self._execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        parts = urlsplit(self._server_url)
        query = f"?{parts.query}" if parts.query else ""
        return f"{parts.scheme}://{parts.netloc}/{name}{query}"

    @asynccontextmanager
    async def blank(self):
        name = f"test_{next(self._numbers)}"
        yield await self.create(name, blank=True)
        await self._drop(name)

    @asynccontextmanager
    async def lent(self):
        """The next test gets it emptied, or a new one if this test has changed more than rows."""
        database, self._spare = self._spare, None
        if not database:
            name = f"test_{next(self._numbers)}"
            database = await _Reused().open(name, await self.create(name))
        yield database.url
        if await database.emptied():
            self._spare = database
        else:
            database.connection.terminate()
            await self._drop(database.name)

    async def _drop(self, name):
        await self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    async def _execute(self, statement):
        async with one_connection(self._server_url) as connection:
            await connection.execute(statement)


class _Reused:
    async def open(self, name, url):
        self.name, self.url = name, url
        # As a replica it fires no trigger, and checks no foreign key.
        settings = {"session_replication_role": "replica", "jit": "off"}
        self.connection = await asyncpg.connect(url, server_settings=settings)
        self._migrated_tables = await self.connection.fetchval(TABLES_WITH_ROWS)
        self._versions = await self._read_versions()
        return self

    async def emptied(self):
        """False if emptying would not make it as new."""
        connection = self.connection
        while await connection.fetchval(END_OTHER_SESSIONS):  # noqa: ASYNC110
            await asyncio.sleep(0.002)
        if await self._read_versions() != self._versions:
            return False
        if used := {*await connection.fetchval(TABLES_WITH_ROWS)} - {*self._migrated_tables}:
            await connection.execute("".join(f"DELETE FROM {table};" for table in used))
            # So that the next test's rows lie in the order, and get the plans, of a new table's.
            await connection.execute(f"VACUUM {', '.join(used)}")
            await connection.execute(
                "SELECT pg_clear_relation_stats('public', name) FROM unnest($1::text[]) name", used
            )
            self._versions = await self._read_versions()
        await connection.execute(FORGET_THE_PAST)
        return True

    async def _read_versions(self):
        """Of the schema, and of the rows that the migrations wrote. Any write changes an xmin."""
        sums = (
            f"(SELECT sum(hashtext(xmin::text)) FROM {table})"
            for table in (*CATALOGUES.split(), *self._migrated_tables)
        )
        return tuple(await self.connection.fetchrow(f"SELECT {', '.join(sums)}"))


def _array_types_read_once():
    """asyncpg looks up each array type on each new connection: a third of Postgres's work here."""
    read, known = asyncpg.Connection._introspect_types, {}

    async def read_once(connection, oids, timeout):  # noqa: ASYNC109
        # Behind a pooler the look-up is one of the things that could go wrong.
        if max(oids) >= FIRST_USER_OID or not connection._stmt_cache_enabled:
            return await read(connection, oids, timeout)
        if (key := frozenset(oids)) not in known:
            types, statement = await read(connection, oids, timeout)
            known[key] = types, SimpleNamespace(name=statement.name)
        return known[key]

    return patch.object(asyncpg.Connection, "_introspect_types", read_once)
