"""Adds to a board's entries what Redis does not hold: each player's name, and a day's win."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import msgspec
from asyncpg import Record
from msgspec import UNSET

from service.leaderboards.board import Entry
from service.leaderboards.shapes import Standing
from service.players.shapes import PublicPlayer
from service.stores.database import Connection, Database


class Unnamed(NamedTuple):
    entries: Sequence[Entry]
    is_day: bool


async def name_all(
    database: Database | Connection, pages: Sequence[Unnamed]
) -> list[list[Standing]]:
    """One query for all the pages. A player deleted a moment ago is left out."""
    # Both go as single values, since asyncpg is slow to encode an array of many small items.
    players = b"".join([entry.player for page in pages for entry in page.entries])
    wins = [entry.sequence if is_day else None for entries, is_day in pages for entry in entries]
    # OFFSET 0 holds the planner to one index look-up for each entry, in their order.
    rows = await database.fetch(
        """SELECT p.id, p.name, w.move_count, w.id AS win_id
        FROM unnest(string_to_array($2, ',', 'null')::bigint[])
            WITH ORDINALITY e (sequence, number)
            LEFT JOIN LATERAL (
                SELECT id, name FROM players
                WHERE id = encode(substr($1::bytea, number::int * 16 - 15, 16), 'hex')::uuid
                OFFSET 0
            ) p ON true
            LEFT JOIN LATERAL (
                SELECT id, move_count FROM wins WHERE sequence = e.sequence OFFSET 0
            ) w ON true
        ORDER BY number""",
        players,
        msgspec.json.encode(wins).decode().strip("[]"),
    )
    rest = iter(rows)
    return [_standings(page, list(islice(rest, len(page.entries)))) for page in pages]


def _standings(page: Unnamed, rows: list[Record]) -> list[Standing]:
    is_day = page.is_day
    return [
        Standing(
            rank=entry.rank,
            player=PublicPlayer(player_id, name),
            score=entry.score,
            time_ms=entry.time_ms,
            win_count=entry.win_count,
            move_count=move_count if is_day else UNSET,
            win_id=win_id if is_day else UNSET,
        )
        for entry, (player_id, name, move_count, win_id) in zip(page.entries, rows, strict=True)
        if name is not None and (move_count is not None or not is_day)
    ]
