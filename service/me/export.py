"""A player's data, all of it. Years of wins and attempts are sent a few at a time."""

import asyncio
from collections.abc import AsyncIterator
from typing import TypeVar
from uuid import UUID
from weakref import WeakValueDictionary

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from service.attempts.shapes import Attempt
from service.http.admission import BYTES_A_SECOND
from service.me.shapes import (
    Export,
    Membership,
    OperatorAction,
    SentReport,
    StoredCode,
    StoredStanding,
    StoredToken,
)
from service.me.streaks import credited_days
from service.players.players import PlayerGone
from service.players.shapes import Player
from service.stores.database import Connection, Database
from service.stores.packed_moves import unpack_moves
from service.wins.shapes import WIN_COLUMNS, Replay

GAMES_AT_ONCE = 20

Shape = TypeVar("Shape")
# One player's exports go one at a time.
_exporting: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()


async def export(database: Database, player: Player) -> AsyncIterator[bytes]:
    """All but wins and attempts is read before this returns, so an outage is a clean 503."""
    async with database.connection() as connection:
        rest = await _all_but_games(connection, player)

    async def parts() -> AsyncIterator[bytes]:
        async with _exporting.setdefault(player.id, asyncio.Lock()):
            yield msgspec.json.encode(rest).removesuffix(b'],"wins":[]}')
            async for part in _joined(_attempts(database, player.id)):
                yield part
            yield b'],"wins":['
            async for part in _joined(_wins(database, player.id)):
                yield part
            yield b"]}"

    return parts()


async def memberships(database: Database | Connection, player: UUID) -> list[Membership]:
    rows = await database.fetch(
        """SELECT id, name, joined_at FROM club_members JOIN clubs ON id = club_id
        WHERE player_id = $1 ORDER BY sequence""",
        player,
    )
    return [Membership(**row) for row in rows]


async def _all_but_games(connection: Connection, player: Player) -> Export:
    async def read(shape: type[Shape], query: str) -> list[Shape]:
        return [shape(**row) for row in await connection.fetch(query, player.id)]

    account = await connection.fetchrow(
        "SELECT encode(subject_hash, 'hex') AS subject, name_locked FROM players WHERE id = $1",
        player.id,
    )
    if account is None:
        raise PlayerGone
    reports = await read(
        SentReport,
        """SELECT (SELECT id FROM wins WHERE sequence = win) AS win, NULL::uuid AS player, at
        FROM win_reports WHERE reporter = $1
        UNION ALL SELECT NULL, player_id, at FROM name_reports WHERE reporter = $1 ORDER BY at""",
    )
    return Export(
        player=player,
        sign_in_sha256=account["subject"],
        tokens=await read(
            StoredToken,
            """SELECT encode(hash, 'hex') AS sha256, created_at FROM tokens WHERE player_id = $1
            ORDER BY created_at""",
        ),
        standings=await read(
            StoredStanding,
            """SELECT game, period, score, time_ms, win_count FROM standings WHERE player_id = $1
            ORDER BY game, period""",
        ),
        moderation=await read(
            OperatorAction,
            """SELECT action, win_id, at FROM moderation_log
            WHERE player_id = $1 AND action <> 'dismiss_reports' ORDER BY id""",
        ),
        name_locked=account["name_locked"],
        codes=await read(
            StoredCode,
            """SELECT encode(hash, 'hex') AS sha256, expires_at FROM codes WHERE player_id = $1
            ORDER BY sequence""",
        ),
        clubs=await memberships(connection, player.id),
        credited_days=await credited_days(connection, player.id),
        reports_sent=reports or UNSET,
        attempts=[],
        wins=[],
    )


async def _attempts(database: Database, player: UUID) -> AsyncIterator[Attempt]:
    mine = "SELECT * FROM attempts WHERE player_id = $1"
    order = f"ORDER BY day, game LIMIT {GAMES_AT_ONCE}"
    rows = await database.fetch(f"{mine} {order}", player)
    while rows:
        for row in rows:
            yield Attempt.from_row(row)
        last = rows[-1]["day"], rows[-1]["game"]
        rows = await database.fetch(f"{mine} AND (day, game) > ($2, $3) {order}", player, *last)


async def _wins(database: Database, player: UUID) -> AsyncIterator[Replay]:
    rows = await database.fetch("SELECT sequence FROM wins WHERE player_id = $1", player)
    sequences = sorted(row["sequence"] for row in rows)
    for start in range(0, len(sequences), GAMES_AT_ONCE):
        for row in await database.fetch(
            f"""SELECT {WIN_COLUMNS}, moves FROM wins JOIN players ON players.id = player_id
            WHERE sequence = ANY ($1) ORDER BY sequence""",
            sequences[start : start + GAMES_AT_ONCE],
        ):
            yield replace(Replay.from_row(row), moves=unpack_moves(row["moves"]))


async def _joined(items: AsyncIterator[Struct]) -> AsyncIterator[bytes]:
    comma = b""
    async for item in items:
        yield (part := comma + msgspec.json.encode(item))
        comma = b","
        # The stream outlasts its request's turn, so it keeps to the sender's share by itself.
        await asyncio.sleep(len(part) / BYTES_A_SECOND)
