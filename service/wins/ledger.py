"""Committing verified wins, through `sql/functions/wins.sql`.

Wins that arrive together share a transaction.
"""

import asyncio
from datetime import date, datetime
from typing import Literal
from uuid import UUID

import msgspec
from asyncpg import PostgresError, Record
from msgspec import Struct

from service.leaderboards.board import Change
from service.players.players import PlayerGone, banned
from service.problems import Problem, Unavailable
from service.stores.batches import Batches
from service.stores.database import Database
from service.wins.shapes import Status

# One batch is on its way while the next is verified.
COMMITS_AT_ONCE = 2
# A win whose player is locked waits here between tries, and so holds no connection.
PAUSES_FOR_A_LOCK = (0.005, 0.01, 0.02, 0.05, 0.1, *[0.25] * 40)


class VerifiedWin(Struct, frozen=True, kw_only=True, gc=False):
    """What `store_win` is given."""

    player_id: UUID
    game: str
    day: date
    status: Status
    score: int
    move_count: int
    time_ms: int
    submitted_at: datetime
    moves: bytes
    moves_hash: bytes
    steps_hash: bytes


class StoredWin(Struct, kw_only=True):
    """What `store_win` answers for a win that it took. A retry gets the first try's facts."""

    outcome: Literal["stored", "repeated"]
    id: UUID
    player_name: str
    status: Status
    submitted_at: datetime
    best: bool
    # What the win did to the player's standings. None unless it is ranked.
    change: Change | None = None

    @property
    def is_new(self) -> bool:
        return self.outcome == "stored"


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batches = Batches(self._store_together, COMMITS_AT_ONCE)

    async def store(self, win: VerifiedWin) -> StoredWin:
        for pause in PAUSES_FOR_A_LOCK:
            row = await self._batches.ask(win) or (await self._store([win]))[0]
            result = msgspec.json.decode(row["result"])
            if result["outcome"] != "locked":
                _raise_if_refused(result["outcome"], result.get("limit"))
                stored = msgspec.convert(result, StoredWin)
                stored.change = Change.from_row(row) if row["id"] else None
                return stored
            await asyncio.sleep(pause)
        raise Unavailable("Another change to this player is taking long. Send the win again.")

    async def _store_together(self, wins: list[VerifiedWin]) -> list[Record] | list[None]:
        try:
            return await self._store(wins)
        except PostgresError:
            # Postgres refused one of them. Each then goes alone, and only that one fails.
            return [None] * len(wins)

    async def _store(self, wins: list[VerifiedWin]) -> list[Record]:
        return await self._database.fetch(
            "SELECT result, (change).* FROM store_wins($1)", msgspec.json.encode(wins).decode()
        )


def _raise_if_refused(outcome: str, limit: int | None) -> None:
    match outcome:
        case "banned":
            raise banned()
        case "no_player":
            raise PlayerGone
        case "not_better":
            detail = f"After {limit} wins of one daily, only a better one is taken."
            raise Problem("too_many_wins", detail)
        case "too_many":
            raise Problem("too_many_wins", f"A player may have {limit} wins of one daily.")
