"""A player's data, all of it. Years of wins are sent a few at a time."""

from collections.abc import AsyncIterator

import msgspec
from asyncpg import Record
from msgspec.structs import replace

from service.me.shapes import Export, OperatorAction, StoredStanding, StoredToken
from service.players.shapes import Player
from service.stores.database import Database
from service.stores.packed_moves import unpack_moves
from service.wins.shapes import WIN_COLUMNS, Replay

WINS_AT_ONCE = 20


async def export(database: Database, player: Player) -> AsyncIterator[bytes]:
    """Everything but the wins is read before this returns, so an outage is still a clean 503."""
    async with database.connection() as connection:

        async def rows(query: str) -> list[Record]:
            return await connection.fetch(query, player.id)

        subject = await connection.fetchval(
            "SELECT encode(subject_hash, 'hex') FROM players WHERE id = $1", player.id
        )
        tokens = await rows(
            "SELECT encode(hash, 'hex'), created_at FROM tokens WHERE player_id = $1 ORDER BY 2"
        )
        standings = await rows(
            """SELECT game, period, score, time_ms, win_count FROM standings WHERE player_id = $1
            ORDER BY game, period"""
        )
        actions = await rows(
            "SELECT action, win_id, at FROM moderation_log WHERE player_id = $1 ORDER BY id"
        )
        wins = await rows("SELECT sequence FROM wins WHERE player_id = $1")
    without_wins = Export(
        player,
        subject,
        [StoredToken(*row) for row in tokens],
        [StoredStanding(*row) for row in standings],
        [OperatorAction(*row) for row in actions],
        wins=[],
    )
    return _with_wins(database, without_wins, sorted(sequence for (sequence,) in wins))


async def _with_wins(
    database: Database, rest: Export, sequences: list[int]
) -> AsyncIterator[bytes]:
    yield msgspec.json.encode(rest).removesuffix(b"]}")
    comma = b""
    for start in range(0, len(sequences), WINS_AT_ONCE):
        for row in await database.fetch(
            f"""SELECT {WIN_COLUMNS}, moves FROM wins JOIN players ON players.id = player_id
            WHERE sequence = ANY ($1) ORDER BY sequence""",
            sequences[start : start + WINS_AT_ONCE],
        ):
            win = replace(Replay.from_row(row), moves=unpack_moves(row["moves"]))
            yield comma + msgspec.json.encode(win)
            comma = b","
    yield b"]}"
