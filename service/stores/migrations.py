"""Brings the database up to date, all or nothing.

A numbered file in `sql/` is applied once, and never edited after its release. A file in
`sql/functions/` is applied again whenever it has changed.
"""

import asyncio
from hashlib import sha256
from pathlib import Path

import asyncpg
import structlog

from service.stores import own_objects
from service.stores.database import OUTAGES, Connection, Lock, one_connection

# While a migration waits for a table, as behind a backup, every request waits behind it.
# So it soon lets go, and tries again.
LOCK_WAIT_MS = 1000
PAUSE_SECONDS = 2
# Found by path, since another package on the import path may be named `sql` too.
SQL_FOLDER = Path(__file__).parents[2] / "sql"
FUNCTIONS = "functions/"

log = structlog.get_logger()


class MigrationError(Exception):
    """The database could not be reached or brought up to date. The message is one line."""


def migrations() -> dict[str, str]:
    """Each script by its name, in the order of applying: numbered files, then functions."""
    names = sorted(path.relative_to(SQL_FOLDER).as_posix() for path in SQL_FOLDER.rglob("*.sql"))
    if not names:
        raise MigrationError(f"No migrations are in {SQL_FOLDER}: the install is incomplete.")
    return {name: (SQL_FOLDER / name).read_text("utf-8") for name in names}


async def migrate(database_url: str, scripts: dict[str, str] | None = None) -> list[str]:
    """Returns the names of the migrations that were applied now."""
    try:
        async with one_connection(database_url) as connection:
            while True:
                try:
                    async with connection.transaction():
                        return await _bring_up_to_date(connection, scripts or migrations())
                except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
                    log.warning("migration_waiting", cause="another transaction holds a table")
                    await asyncio.sleep(PAUSE_SECONDS)
    except (*OUTAGES, asyncpg.PostgresError, own_objects.NoSchema) as error:
        cause = str(error).partition("\n")[0] or "it did not answer in time"
        raise MigrationError(f"Cannot migrate the database: {cause}") from None


async def _bring_up_to_date(connection: Connection, scripts: dict[str, str]) -> list[str]:
    await connection.execute("SET LOCAL statement_timeout = 0")
    await connection.execute("SELECT pg_advisory_xact_lock($1)", Lock.MIGRATIONS)
    await connection.execute(f"SET LOCAL lock_timeout = {LOCK_WAIT_MS}")
    await own_objects.schema_of(connection)
    async with own_objects.recording(connection):
        applied = await _apply(connection, scripts)
    await connection.execute(own_objects.CLOSE_TO_OTHER_ROLES)
    return applied


async def _apply(connection: Connection, scripts: dict[str, str]) -> list[str]:
    await connection.execute(
        """CREATE TABLE IF NOT EXISTS migrations (
            name text PRIMARY KEY,
            checksum text NOT NULL,
            applied_at timestamptz NOT NULL DEFAULT now()
        )"""
    )
    rows = await connection.fetch("SELECT name, checksum FROM migrations")
    applied = {row["name"]: row["checksum"] for row in rows}
    # A process of an earlier release must not put its own functions back when it restarts.
    database_is_newer = any(name not in scripts and not _is_functions(name) for name in applied)
    done = []
    for name, script in scripts.items():
        checksum = sha256(script.encode()).hexdigest()
        if applied.get(name) == checksum or (_is_functions(name) and database_is_newer):
            continue
        if name in applied and not _is_functions(name):
            raise MigrationError(f"Migration {name} has changed since this database applied it.")
        await connection.execute(script)
        await connection.execute(
            """INSERT INTO migrations VALUES ($1, $2)
            ON CONFLICT (name) DO UPDATE SET checksum = $2, applied_at = now()""",
            name,
            checksum,
        )
        done.append(name)
    return done


def _is_functions(name: str) -> bool:
    return name.startswith(FUNCTIONS)
