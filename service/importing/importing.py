"""All of a file is imported, or none of it. Postgres holds its lines meanwhile, and we do not."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

import msgspec
from msgspec import Struct

from service.importing.lines import BadLine, Newcomer
from service.problems import Problem
from service.staff.log import Author, write_log
from service.stores.database import Connection, Lock, one_connection, take_lock


class Imported(Struct, frozen=True):
    players: int
    # They keep their names, and gain the streaks.
    already_here: int
    # They asked to be erased, so they are not brought back.
    deleted_here: int
    streaks: int


async def import_players(
    database_url: str,
    lines: Iterable[Newcomer | BadLine],
    tell: Callable[[BadLine], None],
    now: datetime,
) -> Imported:
    bad_lines = 0

    def refuse(line: BadLine) -> None:
        nonlocal bad_lines
        bad_lines += 1
        tell(line)

    def good_lines() -> Iterator[Newcomer]:
        for line in lines:
            if isinstance(line, BadLine):
                refuse(line)
            else:
                yield line

    async with one_connection(database_url) as connection, connection.transaction():
        await connection.execute(
            """SET LOCAL statement_timeout = 0;
            CREATE TEMPORARY TABLE newcomers (line bigint, hashes bytea[], name text, streaks text)
            ON COMMIT DROP"""
        )
        await connection.copy_records_to_table("newcomers", records=good_lines())
        await connection.execute("ANALYZE newcomers")
        async for row in connection.cursor(
            """SELECT * FROM (
                SELECT line, min(line) OVER (PARTITION BY hashes) AS first FROM newcomers) every
            WHERE line <> first ORDER BY line"""
        ):
            refuse(BadLine(row["line"], f"It has the same subject as line {row['first']}"))
        if bad_lines:
            lines_are = "line is" if bad_lines == 1 else "lines are"
            raise Problem(
                "invalid_request", f"{bad_lines:,} {lines_are} bad. Nothing was imported."
            )
        return await _store(connection, now)


async def _store(connection: Connection, now: datetime) -> Imported:
    await take_lock(connection, Lock.IMPORT)
    lines = await connection.fetchval("SELECT count(*) FROM newcomers")
    if not lines:
        raise Problem("invalid_request", "The file has no players in it.")
    known = "SELECT id FROM players WHERE subject_hash = ANY (hashes)"
    deleted = await _count(
        connection,
        f"""DELETE FROM newcomers WHERE NOT EXISTS ({known})
            AND EXISTS (SELECT FROM deleted_subjects WHERE subject_hash = ANY (hashes))""",
    )
    players = await _count(
        connection,
        f"""INSERT INTO players (subject_hash, name, created_at)
        SELECT hashes[1], name, $1 FROM newcomers WHERE NOT EXISTS ({known})
        ON CONFLICT DO NOTHING""",
        now,
    )
    streaks = await _count(
        connection,
        f"""INSERT INTO credited_days (player_id, game, first_day, last_day)
        SELECT player.id, game, "from", "to" FROM newcomers,
            LATERAL ({known} ORDER BY array_position(hashes, subject_hash) LIMIT 1) player,
            json_to_recordset(streaks::json) AS days (game text, "from" date, "to" date)
        ON CONFLICT DO NOTHING""",
    )
    imported = Imported(
        players=players,
        already_here=lines - deleted - players,
        deleted_here=deleted,
        streaks=streaks,
    )
    if players or streaks:
        await write_log(connection, Author(), "import", at=now, after=msgspec.to_builtins(imported))
    return imported


async def _count(connection: Connection, change: str, *arguments: object) -> int:
    """How many rows the statement changes."""
    rows: int = await connection.fetchval(
        f"WITH changed AS ({change} RETURNING 1) SELECT count(*) FROM changed", *arguments
    )
    return rows
