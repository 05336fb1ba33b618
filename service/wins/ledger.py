"""Committing verified wins. Those that arrive together share a transaction."""

from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID

from asyncpg import Record

from service.players.players import PlayerGone, banned
from service.problems import Problem
from service.stores.batches import Batches
from service.stores.database import Database

WINS_OF_ONE_DAILY = 100
# One batch is on its way while the next is verified.
COMMITS_AT_ONCE = 2

_OUTCOME = """outcome, name, id, status, submitted_at, best,
    (change).id AS change_id, (change).game, (change).periods, (change).standings"""
_ONE = f"SELECT {_OUTCOME} FROM record_win($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)"
# Skipping a locked player means that a batch can neither deadlock nor wait on one of its members.
_MANY = f"""
    WITH unlocked AS MATERIALIZED (
        SELECT w.*
        FROM unnest($1::uuid[], $2::text[], $3::date[], $4::text[], $5::int[], $6::int[], $7::int[],
            $8::timestamptz[], $9::bytea[], $10::bytea[], $11::bytea[])
            WITH ORDINALITY w (player, game, day, given, score, moves, ms, at, packed, a, b, turn),
            LATERAL (SELECT FROM players WHERE id = player FOR NO KEY UPDATE SKIP LOCKED) p
    )
    SELECT turn, {_OUTCOME}
    FROM unlocked w, record_win(player, w.game, day, given, score, moves, ms, at, packed, a, b, $12)
"""


class VerifiedWin(NamedTuple):
    """The arguments of `record_win`."""

    player: UUID
    game: str
    day: date
    status: str
    score: int
    move_count: int
    time_ms: int
    received: datetime
    moves: bytes
    moves_hash: bytes
    steps_hash: bytes


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batches = Batches(self._record_unlocked, COMMITS_AT_ONCE)

    async def record(self, win: VerifiedWin) -> Record:
        row = await self._batches.ask(win)
        if row is None:
            [row] = await self._database.fetch(_ONE, *win, WINS_OF_ONE_DAILY)
        match row["outcome"]:
            case "banned":
                raise banned()
            case "no_player":
                raise PlayerGone
            case "too_many":
                raise Problem(
                    "too_many_wins",
                    f"After {WINS_OF_ONE_DAILY} wins of one daily, only a better one is taken.",
                )
        return row

    async def _record_unlocked(self, wins: list[VerifiedWin]) -> list[Record | None]:
        rows = await self._database.fetch(_MANY, *zip(*wins, strict=True), WINS_OF_ONE_DAILY)
        by_turn = {row["turn"]: row for row in rows}
        return [by_turn.get(turn) for turn in range(1, len(wins) + 1)]
