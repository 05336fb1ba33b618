"""Brings the database up to date, all or nothing.

A numbered file in `sql/` is applied once, and never edited after its release. A file in
`sql/functions/` is applied again when it has changed, unless the database has later functions.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import asyncpg
import structlog

from service.stores import own_objects
from service.stores.database import OUTAGES, Connection, Lock, one_connection, take_lock

# While a migration waits for a table, as behind a backup, every request waits behind it.
# So it soon lets go, and tries again.
TIME_LIMITS = "SET LOCAL lock_timeout = '1s'; SET LOCAL statement_timeout = 0"
PAUSE_SECONDS = 2
# Found by path, since another package on the import path may be named `sql` too.
SQL_FOLDER = Path(__file__).parents[2] / "sql"
FUNCTIONS = "functions/"
RELEASE = [int(number) for number in re.findall(r"\d+", version("winnable"))[:3]]

T = TypeVar("T")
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
    wanted = scripts or migrations()

    async def apply_if_due(connection: Connection) -> list[str]:
        return [] if await _is_up_to_date(connection, wanted) else await apply(connection, wanted)

    try:
        return await change_schema(database_url, apply_if_due)
    except (*OUTAGES, asyncpg.PostgresError, own_objects.NoSchema) as error:
        cause = str(error).partition("\n")[0] or "it did not answer in time"
        raise MigrationError(f"Cannot migrate the database: {cause}") from None


async def change_schema(database_url: str, change: Callable[[Connection], Awaitable[T]]) -> T:
    """Run `change` in one transaction, with no other beside it, until it gets its locks."""
    async with one_connection(database_url) as connection:
        while True:
            try:
                async with connection.transaction():
                    await connection.execute("SET LOCAL statement_timeout = 0")
                    await take_lock(connection, Lock.MIGRATIONS)
                    await connection.execute(TIME_LIMITS)
                    return await change(connection)
            except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
                log.warning("migration_waiting", cause="another transaction holds a table")
                await asyncio.sleep(PAUSE_SECONDS)


async def apply(connection: Connection, scripts: dict[str, str]) -> list[str]:
    functions = _functions(scripts)
    async with own_objects.recording(connection):
        await connection.execute(
            """CREATE TABLE IF NOT EXISTS migrations (
                name text PRIMARY KEY,
                checksum text NOT NULL,
                applied_at timestamptz NOT NULL DEFAULT now()
            )"""
        )
        rows = await connection.fetch("SELECT name, checksum FROM migrations")
        applied = {row["name"]: row["checksum"] for row in rows}
        changed = [name for name in scripts if applied.get(name) != _checksum(scripts[name])]
        due = [name for name in changed if name not in functions]
        for name in due:
            if name in applied:
                raise MigrationError(f"Migration {name} has changed since it was applied here.")
            await _run(connection, name, scripts[name])
        has_later_tables = any(not name.startswith(FUNCTIONS) for name in applied.keys() - scripts)
        if functions and not has_later_tables and await _are_the_latest(connection, functions):
            for name in changed:
                if name in functions:
                    await _run(connection, name, scripts[name])
                    due.append(name)
    return due


async def _is_up_to_date(connection: Connection, scripts: dict[str, str]) -> bool:
    """As at nearly every start, which is then spared reading the whole catalogue."""
    has_tables = await connection.fetchval(
        """SELECT bool_and(to_regclass(quote_ident(current_schema()) || name) IS NOT NULL)
        FROM unnest('{.migrations, .function_sets, .own_objects}'::text[]) name"""
    )
    return bool(has_tables) and bool(
        await connection.fetchval(
            """SELECT $1::text[] <@ ARRAY(SELECT name || checksum FROM migrations)
            FROM function_sets WHERE release::text[] = $2 AND checksum = $3""",
            [name + _checksum(script) for name, script in scripts.items()],
            # For an array of numbers, asyncpg would read the catalogue.
            [str(number) for number in RELEASE],
            _checksum("".join(_functions(scripts).values())),
        )
    )


async def _are_the_latest(connection: Connection, functions: dict[str, str]) -> bool:
    """Whether they are new here, and of no earlier release. If so, they are noted as installed."""
    noted = await connection.fetch(
        """INSERT INTO function_sets SELECT $1::integer[], $2
        WHERE NOT EXISTS (SELECT FROM function_sets WHERE release > $1)
        ON CONFLICT DO NOTHING RETURNING 1""",
        RELEASE,
        _checksum("".join(functions.values())),
    )
    return bool(noted)


async def _run(connection: Connection, name: str, script: str) -> None:
    await connection.execute(script)
    await connection.execute(
        """INSERT INTO migrations VALUES ($1, $2)
        ON CONFLICT (name) DO UPDATE SET checksum = $2, applied_at = now()""",
        name,
        _checksum(script),
    )


def _functions(scripts: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in scripts.items() if name.startswith(FUNCTIONS)}


def _checksum(script: str) -> str:
    return sha256(script.encode()).hexdigest()
