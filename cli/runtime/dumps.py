"""Backups by way of pg_dump, pg_restore and psql."""

import asyncio
import os
import re
import signal
import subprocess
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile, mkstemp
from typing import IO, Any, TypeVar

import asyncpg

from cli.runtime.children import Child, end, spawn
from cli.runtime.dump_contents import Contents
from cli.runtime.errors import CannotRun
from cli.runtime.programs import postgres_program
from service.stores import own_objects
from service.stores.database import OUTAGES, Lock, one_connection
from service.stores.database_url import DatabaseUrl

T = TypeVar("T")

# Servers before 17 do not know this line of pg_restore's preamble.
_NEW_SETTING = b"SET transaction_timeout = 0;\n"

_REFUSE_IF_PLAYED = """
DO $$ BEGIN
    IF to_regclass('players') IS NOT NULL THEN
        LOCK players;
        IF EXISTS (SELECT FROM players) THEN
            RAISE 'the database holds % players and % wins; add --replace to destroy them',
                (SELECT count(*) FROM players), (SELECT count(*) FROM wins);
        END IF;
    END IF;
END $$;
"""


def dump(database_url: str, file: Path) -> None:
    """Write a backup that only its owner can read. It replaces `file` only once it is whole."""
    scope = _asked(_scope_of_backup(database_url))
    descriptor, draft = mkstemp(dir=file.parent, prefix=f".{file.name}.")
    os.close(descriptor)
    try:
        options = ("--format=custom", f"--file={draft}", *scope)
        with _run("pg_dump", *options, database_url=database_url):
            pass
        if Contents(Path(draft)).schema is None:
            raise CannotRun("The database holds nothing of winnable's: check the settings.")
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def load(database_url: str, file: Path, *, replace: bool) -> None:
    """Swap the service's tables for the backup's, in one transaction.

    pg_restore's own --clean would leave behind whatever is newer than the backup.
    """
    contents = Contents(file)
    assert contents.schema
    schema, staying = _asked(_try_clearing(database_url, replace))
    use_schema = f"SET LOCAL search_path = {_quoted(schema)};\n"
    psql_options = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
    with (
        NamedTemporaryFile("w") as wanted,
        _run("psql", *psql_options, database_url=database_url, stdin=subprocess.PIPE) as psql,
        # psql has stopped at an error, and will tell us which.
        suppress(BrokenPipeError),
    ):
        wanted.write(contents.list_without(staying))
        wanted.flush()
        options = ("--no-owner", "--no-privileges", "--no-tablespaces", f"--use-list={wanted.name}")
        assert psql.stdin
        with psql.stdin as script:
            script.write(f"BEGIN; {use_schema}{_clearing(replace)}".encode())
            with _run("pg_restore", *options, "--file=-", file, stdout=subprocess.PIPE) as reader:
                assert reader.stdout
                script.writelines(_adapted(reader.stdout, contents.schema, schema))
            # Reached only if the whole backup was read. Without it psql rolls back.
            # The reset keeps the backup's settings from a pooler's next client.
            ending = f"{use_schema}{own_objects.CLOSE_TO_OTHER_ROLES}ANALYZE; RESET ALL; COMMIT;\n"
            script.write(ending.encode())


def _asked(question: Coroutine[None, None, T]) -> T:
    try:
        return asyncio.run(question)
    except (*OUTAGES, asyncpg.PostgresError, own_objects.NoSchema) as error:
        raise CannotRun(f"Nothing was changed: {error}") from None


async def _scope_of_backup(database_url: str) -> list[str]:
    """pg_dump's options for our schema, less other roles' tables, which we may not read."""
    async with one_connection(database_url) as connection:
        schema = _quoted(await own_objects.schema_of(connection))
        closed = await connection.fetch(
            """SELECT relname FROM pg_class
            WHERE relnamespace = $1::text::regnamespace AND CASE
                WHEN relkind = 'S' THEN NOT has_sequence_privilege(oid, 'SELECT')
                WHEN relkind IN ('r', 'p', 'm')
                THEN NOT has_table_privilege(oid, 'SELECT') OR row_security_active(oid) END
            AND relowner <> (SELECT relowner FROM pg_class WHERE oid = to_regclass('wins'))""",
            schema,
        )
    left_out = [f"--exclude-table={schema}.{_quoted(row['relname'])}" for row in closed]
    return [f"--schema={schema}", *left_out]


async def _try_clearing(
    database_url: str, replace: bool
) -> tuple[str, set[own_objects.SchemaObject]]:
    """Our schema, and what would be left in it without our objects. Nothing is committed."""
    async with one_connection(database_url) as connection:
        schema = await own_objects.schema_of(connection)
        await connection.execute(
            f"BEGIN; SET LOCAL search_path = {_quoted(schema)}; {_clearing(replace)}"
        )
        staying = await own_objects.in_schema(connection)
        await connection.execute("ROLLBACK")
    return schema, staying


def _clearing(replace: bool) -> str:
    return f"""
        SET LOCAL client_min_messages = error;
        SET LOCAL statement_timeout = 0;
        SELECT pg_advisory_xact_lock({Lock.MIGRATIONS.value});
        {"" if replace else _REFUSE_IF_PLAYED}
        {own_objects.DROP_ALL}
    """


def _adapted(script: Iterable[bytes], old_schema: str, new_schema: str) -> Iterator[bytes]:
    """pg_restore's script for the schema in use here. Tables' rows pass untouched."""
    old_name = re.compile(rf'(?<![\w."])("?){re.escape(old_schema)}\1\.(?=[\w"])'.encode())
    new_name = f"{_quoted(new_schema)}.".encode()
    in_rows = False
    for line in script:
        if in_rows:
            in_rows = line != b"\\.\n"
            yield line
        elif line != _NEW_SETTING:
            in_rows = line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n")
            yield line if old_schema == new_schema else old_name.sub(lambda _: new_name, line)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _run(
    program: str, *arguments: str | Path, database_url: str | None = None, **options: Any
) -> Iterator[Child]:
    """After the block, wait for the program and raise its complaint if it failed."""
    secrets: dict[str, str] = {}
    if database_url:
        address, secrets = DatabaseUrl(database_url).for_libpq()
        arguments = (*arguments, "--no-password", f"--dbname={address}")
    options = {"stdout": subprocess.DEVNULL, "env": os.environ | secrets, **options}
    with (
        TemporaryFile() as errors,
        spawn([postgres_program(program), *arguments], stderr=errors, **options) as child,
    ):
        try:
            yield child
            if child.wait():
                raise CannotRun(f"Nothing was changed: {_complaint(errors)}")
        finally:
            end([child], signal.SIGKILL, seconds=1)


def _complaint(errors: IO[bytes]) -> str:
    errors.seek(0)
    lines = errors.read().decode(errors="replace").splitlines() or ["the program was stopped"]
    # Later lines may quote a row.
    first = next((line for line in lines if "error:" in line.lower()), lines[0])
    return first.removeprefix("ERROR:")
