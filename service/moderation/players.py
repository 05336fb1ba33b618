"""Finding players."""

import unicodedata
from datetime import datetime
from typing import Annotated, NamedTuple
from uuid import UUID

from msgspec import Meta

from service.http.ids import NOTHING, parse_id
from service.http.paging import Page
from service.moderation.shapes import ListedPlayer, PlayersQuery
from service.players.players import PLAYER_COLUMNS
from service.problems import Problem
from service.reports.reports import WAITING
from service.stores.database import Connection, Database

_COLUMNS = f"""{PLAYER_COLUMNS}, name_locked,
    (SELECT count(*) FROM name_reports WHERE player_id = players.id AND {WAITING}) AS reports"""
_REPORTED = f"""(
    SELECT * FROM players
    WHERE id = ANY (ARRAY(SELECT DISTINCT player_id FROM name_reports WHERE {WAITING})) OFFSET 0)"""
# As in the index. Going through upper case joins a letter's two lower cases, as Greek sigma's.
_FOLDED = 'lower(upper({})) COLLATE "C"'
_LAST_CHARACTER = "chr(1114111)"


class _NamePlace(NamedTuple):
    name: Annotated[str, Meta(pattern=r"^[^\x00]*$")]
    id: UUID


class _AgePlace(NamedTuple):
    created_at: Annotated[datetime, Meta(tz=True)]
    id: UUID


async def find_player(database: Database | Connection, player_id: UUID) -> ListedPlayer:
    row = await database.fetchrow(f"SELECT {_COLUMNS} FROM players WHERE id = $1", player_id)
    if row is None:
        raise Problem("not_found", "No player has that id.")
    return ListedPlayer(**row)


async def search_players(database: Database, query: PlayersQuery) -> Page[ListedPlayer]:
    """By name when one is asked for, and otherwise the newest first."""
    text = unicodedata.normalize("NFC", query.q).strip()
    players = f"SELECT {_COLUMNS} FROM {_REPORTED if query.reported else 'players'} players"
    if "\0" in text:
        return Page([], None)
    async with database.by_index() as connection:
        player_id = parse_id(text)
        if player_id != NOTHING and (
            rows := await connection.fetch(f"{players} WHERE id = $1", player_id)
        ):
            return Page([ListedPlayer(**row) for row in rows], None)
        if text:
            return await _by_name(connection, players, text, query)
        rows = await connection.fetch(
            f"""{players} WHERE (created_at, id) < (coalesce($1::timestamptz, 'infinity'), $2)
            ORDER BY created_at DESC, id DESC LIMIT $3""",
            *(query.place(_AgePlace) or (None, NOTHING)),
            query.limit + 1,
        )
    return query.page([ListedPlayer(**row) for row in rows], lambda p: (p.created_at, p.id))


async def _by_name(
    connection: Connection, players: str, start: str, query: PlayersQuery
) -> Page[ListedPlayer]:
    name, asked, after = map(_FOLDED.format, ("name", "$1", "$2"))
    rows = await connection.fetch(
        f"""{players} WHERE {name} >= {asked} AND {name} < {asked} || {_LAST_CHARACTER}
            AND ({name}, id) > ({after}, $3) ORDER BY {name}, id LIMIT $4""",
        start,
        *(query.place(_NamePlace) or (start, NOTHING)),
        query.limit + 1,
    )
    return query.page([ListedPlayer(**row) for row in rows], lambda p: (p.name, p.id))
