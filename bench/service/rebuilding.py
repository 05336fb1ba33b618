"""Rebuilding a board, beside plain ZADDs of the same entries."""

import struct
import tracemalloc
from time import perf_counter

from bench.service.bare import BOARD_KEY
from bench.service.report import compare, state
from bench.service.town import Town
from service.leaderboards.board import Board
from service.leaderboards.rebuild import BATCH

FEW = 10_000


async def measure_rebuild(town: Town) -> None:
    baseline = await fill_bare_board(town)
    redis, board = town.backend.redis.client, town.boards[0]
    before = (await redis.info("memory"))["used_memory"]
    began = perf_counter()
    copied = await town.backend.leaderboards.rebuild(board, is_open=True)
    compare(f"rebuilding {copied:,} entries", perf_counter() - began, baseline, "s", "≤ 3")
    state("Redis, one entry", ((await redis.info("memory"))["used_memory"] - before) / copied, "B")

    await town.backend.database.execute(
        """INSERT INTO standings SELECT player_id, game, 'few', score, time_ms, sequence, 1, 0
        FROM standings WHERE game = $1 AND period = $2 AND win_count > 0 LIMIT $3""",
        *board,
        FEW,
    )
    peaks = [await _peak_kilobytes(town, b) for b in (town.boards[1], Board(board.game, "few"))]
    await town.backend.database.execute(
        "DELETE FROM standings WHERE game = $1 AND period = 'few'", board.game
    )
    compare(f"a rebuild's peak memory, against {FEW:,} entries", *peaks, "kB", "constant")


async def fill_bare_board(town: Town) -> float:
    """The seconds that the ZADDs take, with every member made beforehand."""
    async with town.backend.database.connection() as connection:
        rows = await connection.fetch(
            """SELECT time_ms, sequence, win_count, uuid_send(player_id), score FROM standings
            WHERE game = $1 AND period = $2 AND win_count > 0
            ORDER BY -score, time_ms, sequence""",
            *town.boards[0],
            timeout=600,
        )
    members = [(struct.pack(">qqi16s", *row[:4]), row[4]) for row in rows]
    batches = [dict(members[start : start + BATCH]) for start in range(0, len(members), BATCH)]
    began = perf_counter()
    for batch in batches:
        await town.backend.redis.client.zadd(BOARD_KEY, batch)
    return perf_counter() - began


async def _peak_kilobytes(town: Town, board: Board) -> float:
    tracemalloc.start()
    await town.backend.leaderboards.rebuild(board, is_open=True)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1000
