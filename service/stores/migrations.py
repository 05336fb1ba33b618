"""Applies the numbered files of `sql/`, each once, all or nothing."""

from hashlib import sha256
from importlib.resources import files

import asyncpg

from service.stores.database import OUTAGES, Connection, Lock

CONNECT_SECONDS = 10


class MigrationError(Exception):
    """The database could not be reached or brought up to date. The message is one line."""


def migrations() -> dict[str, str]:
    scripts = (file for file in files("sql").iterdir() if file.name.endswith(".sql"))
    return dict(sorted((file.name, file.read_text("utf-8")) for file in scripts))


async def migrate(database_url: str, scripts: dict[str, str] | None = None) -> list[str]:
    """Returns the names of the migrations that were applied now."""
    try:
        connection = await asyncpg.connect(database_url, timeout=CONNECT_SECONDS)
        try:
            async with connection.transaction():
                return await _apply(connection, scripts or migrations())
        finally:
            await connection.close()
    except (*OUTAGES, asyncpg.PostgresError) as error:
        cause = str(error).partition("\n")[0] or "it did not answer in time"
        raise MigrationError(f"Cannot migrate the database: {cause}") from None


async def _apply(connection: Connection, scripts: dict[str, str]) -> list[str]:
    await connection.execute("SELECT pg_advisory_xact_lock($1)", Lock.MIGRATIONS)
    await connection.execute(
        """CREATE TABLE IF NOT EXISTS migrations (
            name text PRIMARY KEY,
            checksum text NOT NULL,
            applied_at timestamptz NOT NULL DEFAULT now()
        )"""
    )
    rows = await connection.fetch("SELECT name, checksum FROM migrations")
    applied = {row["name"]: row["checksum"] for row in rows}
    for name, script in scripts.items():
        checksum = sha256(script.encode()).hexdigest()
        if name not in applied:
            await connection.execute(script)
            await connection.execute("INSERT INTO migrations VALUES ($1, $2)", name, checksum)
        elif applied[name] != checksum:
            raise MigrationError(f"Migration {name} has changed since this database applied it.")
    return [name for name in scripts if name not in applied]
