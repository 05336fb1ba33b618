"""Backups by way of pg_dump, pg_restore and psql."""

import os
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile, mkstemp
from typing import IO, Any
from urllib.parse import unquote

from cli.runtime.children import Child, end, spawn
from cli.runtime.errors import CannotRun
from cli.runtime.programs import postgres_program
from service.stores.database import Lock
from service.stores.migrations import migrations

_PASSWORD_IN_USER = re.compile(r"^(\w+://[^:/?@]*):([^/?@]*)@")
# Servers before 17 do not know this line of pg_restore's preamble.
_NEW_SETTING = b"SET transaction_timeout = 0;\n"
_OWN_OBJECT = re.compile(r"^CREATE (TABLE|VIEW|SEQUENCE|FUNCTION|TYPE) (\w+)", re.MULTILINE)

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
    descriptor, draft = mkstemp(dir=file.parent, prefix=f".{file.name}.")
    os.close(descriptor)
    try:
        with _run("pg_dump", "--format=custom", f"--file={draft}", database_url=database_url):
            pass
        if not is_backup(Path(draft)):
            raise CannotRun("The database holds nothing of winnable's: check the settings.")
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def is_backup(file: Path) -> bool:
    listing = subprocess.run([postgres_program("pg_restore"), "--list", file], capture_output=True)
    return all(
        re.search(rb" TABLE DATA \S+ %s " % table, listing.stdout)
        for table in (b"migrations", b"dailies", b"wins")
    )


def load(database_url: str, file: Path, *, replace: bool) -> None:
    """Swap the service's tables for the backup's, in one transaction.

    pg_restore's own --clean would leave behind whatever is newer than the backup.
    """
    psql_options = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
    script_options = ("--no-owner", "--no-privileges", "--no-tablespaces", "--file=-")
    with (
        _run("psql", *psql_options, database_url=database_url, stdin=subprocess.PIPE) as psql,
        # psql has stopped at an error, and will tell us which.
        suppress(BrokenPipeError),
    ):
        assert psql.stdin
        with psql.stdin as script:
            script.write(_clearing(replace).encode())
            with _run("pg_restore", *script_options, file, stdout=subprocess.PIPE) as reader:
                assert reader.stdout
                script.writelines(line for line in reader.stdout if line != _NEW_SETTING)
            # Reached only if the whole backup was read. Without it psql rolls back.
            script.write(b"ANALYZE; COMMIT;\n")


def without_password(url: str) -> tuple[str, dict[str, str]]:
    """The URL for a command line, which every user can read, and the rest for the environment."""
    secrets = {}
    if found := _PASSWORD_IN_USER.match(url):
        url = f"{found[1]}@{url[found.end() :]}"
        secrets["PGPASSWORD"] = unquote(found[2])
    address, _, query = url.partition("?")
    kept = []
    for option in filter(None, query.split("&")):
        name, _, value = option.partition("=")
        if name == "password":
            secrets["PGPASSWORD"] = unquote(value)
        else:
            kept.append(option)
    return f"{address}?{'&'.join(kept)}".removesuffix("?"), secrets


def _clearing(replace: bool) -> str:
    own = [("TABLE", "migrations"), *_OWN_OBJECT.findall("\n".join(migrations().values()))]
    return "\n".join(
        [
            "BEGIN; SET client_min_messages = error;",
            f"SELECT pg_advisory_xact_lock({Lock.MIGRATIONS.value});",
            "" if replace else _REFUSE_IF_PLAYED,
            *(f"DROP {kind} IF EXISTS {name} CASCADE;" for kind, name in own),
            "",
        ]
    )


@contextmanager
def _run(
    program: str, *arguments: str | Path, database_url: str | None = None, **options: Any
) -> Iterator[Child]:
    """After the block, wait for the program and raise its complaint if it failed."""
    secrets: dict[str, str] = {}
    if database_url:
        address, secrets = without_password(database_url)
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
