"""The first ten of a board, as a transaction sees them."""

from collections.abc import Sequence
from typing import NamedTuple

from service.leaderboards.board import Board, Entry
from service.leaderboards.names import Unnamed, name_all
from service.leaderboards.shapes import Standing
from service.leaderboards.standings import ENTRY, ON_BOARD, ORDER
from service.stores.database import Connection

TOP = 10
# Counting a board of many millions outlasts the usual limit on a query.
COUNT_SECONDS = 120


class Top(NamedTuple):
    player_count: int
    items: list[Standing]


async def top_of(connection: Connection, board: Board, is_day: bool) -> Top:
    """None of the ten can be deleted before the transaction ends."""
    count = await connection.fetchval(
        f"SELECT count(*) FROM standings WHERE {ON_BOARD}", *board, timeout=COUNT_SECONDS
    )
    first = f"FROM standings WHERE {ON_BOARD} ORDER BY {ORDER} LIMIT {TOP}"
    while True:
        rows = await connection.fetch(f"SELECT {ENTRY} {first}", *board)
        entries = [Entry(rank=rank, **row) for rank, row in enumerate(rows, 1)]
        locked = await connection.fetch(
            """SELECT FROM players WHERE id = ANY (ARRAY(
                SELECT encode(player, 'hex')::uuid FROM unnest($1::bytea[]) player))
            ORDER BY id FOR KEY SHARE""",
            [entry.player for entry in entries],
        )
        if len(locked) == len(entries):
            [items] = await name_all(connection, [Unnamed(entries, is_day)])
            return Top(count, items)


async def digests_of_tops(connection: Connection, boards: Sequence[Board]) -> list[str | None]:
    """For each board, a text that changes when its first ten do."""
    rows = await connection.fetch(
        f"""SELECT (
            SELECT md5(string_agg(ten::text, ' ')) FROM (
                SELECT player_id, score, time_ms, sequence, win_count FROM standings
                WHERE game = board.game AND period = board.period AND win_count > 0
                ORDER BY {ORDER} LIMIT {TOP}) ten)
        FROM unnest($1::text[], $2::text[]) WITH ORDINALITY board (game, period, number)
        ORDER BY number""",
        [board.game for board in boards],
        [board.period for board in boards],
    )
    return [row[0] for row in rows]
