"""Committing verified wins, through `sql/functions/wins.sql`."""

from datetime import date, datetime
from typing import Literal
from uuid import UUID

import msgspec
from msgspec import Struct

from service.leaderboards.board import Change
from service.players.writes import PlayerWrites
from service.problems import Problem
from service.stores.database import Database
from service.wins.shapes import Status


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
    # Of all the moves with their times. It tells a retry.
    moves_hash: bytes
    # Of the standing moves alone. It tells a copy, and a voided win that is sent again.
    steps_hash: bytes
    # Bits, as `service.flags.names` numbers them: those raised so far, and those that hold a win.
    flags: int
    holding_flags: int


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
        self._writes = PlayerWrites(database, "SELECT result, (change).* FROM store_wins($1)")

    async def store(self, win: VerifiedWin) -> StoredWin:
        result, row = await self._writes.write(win)
        match result["outcome"]:
            case "not_better":
                detail = f"After {result['limit']} wins of one daily, only a better one is taken."
                raise Problem("too_many_wins", detail)
            case "too_many":
                detail = f"A player may have {result['limit']} wins of one daily."
                raise Problem("too_many_wins", detail)
        stored = msgspec.convert(result, StoredWin)
        # The row's other columns are the change, and are null unless the win is ranked.
        stored.change = Change.from_row(row) if row["standings"] else None
        return stored
