"""The one log of what staff did, by a route or by a command."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

import msgspec
from asyncpg import Record
from msgspec import Struct

from service.http.ids import parse_id
from service.http.paging import Page, Whole
from service.problems import invalid
from service.staff.shapes import LogEntry, LogQuery
from service.stores.database import Connection, Database

MAX_REASON = 500
COMMAND_LINE = "cli"


class Author(Struct, frozen=True):
    """Who acts, and why."""

    actor: str = COMMAND_LINE
    reason: str | None = None


def clean_reason(text: str) -> str:
    reason = text.strip()
    if not reason or len(reason) > MAX_REASON:
        raise invalid(f"A reason has 1 to {MAX_REASON} characters", "$.reason")
    if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in reason):
        raise invalid("A reason must be Unicode text, without U+0000", "$.reason")
    return reason


async def write_log(
    connection: Connection,
    author: Author,
    action: str,
    *,
    at: datetime,
    player_id: UUID | None = None,
    win_id: UUID | None = None,
    before: Mapping[str, object] | None = None,
    after: Mapping[str, object] | None = None,
) -> None:
    """Call it in the transaction of the change itself.

    A player's name may stand only under the key `name` of `before` and `after`, which is where a
    deletion looks for it. No seed may stand anywhere.
    """
    await connection.execute(
        """INSERT INTO moderation_log (at, actor, reason, action, player_id, win_id, before, after)
        VALUES ($1, $2, $3, $4, $5, $6, $7::text::jsonb, $8::text::jsonb)""",
        at,
        author.actor,
        author.reason,
        action,
        player_id,
        win_id,
        _as_json(before),
        _as_json(after),
    )


async def read_log(database: Database, query: LogQuery) -> Page[LogEntry]:
    """Newest first."""
    about = [] if query.player is None else [parse_id(query.player)]
    source = "(SELECT * FROM moderation_log WHERE player_id = $3 OFFSET 0)"
    rows = await database.fetch(
        f"""SELECT id, at, actor, action, reason, player_id, win_id, before::text, after::text
        FROM {source if about else "moderation_log"} entry
        WHERE id < coalesce($1, 9223372036854775807) ORDER BY id DESC LIMIT $2""",
        query.place(Whole),
        query.limit + 1,
        *about,
    )
    page = query.page(rows, lambda row: row["id"])
    return Page([_entry(row) for row in page.items], page.next)


async def log_of(database: Database, player_id: UUID) -> list[LogEntry]:
    """All that was done to one player, oldest first."""
    rows = await database.fetch(
        "SELECT * FROM moderation_log WHERE player_id = $1 ORDER BY id", player_id
    )
    return [_entry(row) for row in rows]


def _entry(row: Record) -> LogEntry:
    return LogEntry(
        at=row["at"],
        actor=row["actor"],
        action=row["action"],
        reason=row["reason"],
        player_id=row["player_id"],
        win_id=row["win_id"],
        before=row["before"] and msgspec.json.decode(row["before"]),
        after=row["after"] and msgspec.json.decode(row["after"]),
    )


def _as_json(values: Mapping[str, object] | None) -> str | None:
    return None if values is None else msgspec.json.encode(values).decode()
