"""A win: redeal, replay, score and time, commit in Postgres, rank in Redis."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from uuid import UUID

from msgspec.structs import replace

from engine import GAMES, Action, deal, verify_win
from service.dailies.shapes import DailySummary
from service.leaderboards.board import Board
from service.leaderboards.ranks import Ranks
from service.leaderboards.outbox import Change
from service.players.shapes import PublicPlayer
from service.runtime.clock import Clock
from service.runtime.metrics import WINS
from service.settings import Settings
from service.stores.database import Database
from service.stores.packed_moves import pack_moves, pack_timed_moves, unpack_moves, without_times
from service.wins.ledger import Ledger, VerifiedWin
from service.wins.shapes import WIN_COLUMNS, Receipt, Replay, Status

HASH_BYTES = 16


class Wins:
    def __init__(self, database: Database, ranks: Ranks, settings: Settings, clock: Clock) -> None:
        self._database = database
        self._ledger = Ledger(database)
        self._ranks = ranks
        self._min_ms_per_move = settings.min_ms_per_move
        self._clock = clock

    async def submit(
        self, player: UUID, daily: DailySummary, moves: Sequence[Action], received: datetime
    ) -> tuple[Receipt, bool]:
        """The receipt, and whether the win is new."""
        win = self._verify(player, daily, moves, received)
        row = await self._ledger.record(win)

        change = Change(*row[-4:]) if row["change_id"] else None
        board = Board(daily.game, daily.day.isoformat())
        position = await self._ranks.after_win(player, board, received < daily.ranked_until, change)
        if is_new := row["outcome"] == "stored":
            WINS.labels(daily.game, row["status"]).inc()
        owner = PublicPlayer(player, row["name"])
        stored = row["id"], daily.game, daily.day, owner, row["status"]
        totals = win.score, win.move_count, win.time_ms
        return Receipt(*stored, *totals, row["submitted_at"], row["best"], *position), is_new

    async def show(self, win_id: UUID, viewer: UUID | None) -> Replay | None:
        row = await self._database.fetchrow(
            f"""SELECT {WIN_COLUMNS}, moves, ranked_until
            FROM wins JOIN players ON players.id = player_id JOIN days USING (day)
            WHERE wins.id = $1""",
            win_id,
        )
        if row is None:
            return None
        win = Replay.from_row(row)
        if viewer == win.player.id or row["ranked_until"] <= self._clock():
            return replace(win, moves=unpack_moves(row["moves"]))
        return win

    def _verify(
        self, player: UUID, daily: DailySummary, moves: Sequence[Action], received: datetime
    ) -> VerifiedWin:
        """Apart, so that the garbage collector need not walk a table while its win commits."""
        table = deal(GAMES[daily.game], daily.seed)
        result = verify_win(table, moves)
        totals = result.score, result.move_count, result.time_ms or 0

        too_fast = totals[2] < result.move_count * self._min_ms_per_move
        in_time = received < daily.ranked_until
        status = (Status.HELD if too_fast else Status.RANKED) if in_time else Status.LATE
        packed = pack_timed_moves(moves)
        any_undone = result.move_count < len(moves)
        steps = pack_moves(table.steps) if any_undone else without_times(packed)
        hashes = _hash(packed), _hash(steps)
        return VerifiedWin(
            player, daily.game, daily.day, status, *totals, received, packed, *hashes
        )


def _hash(packed: bytes) -> bytes:
    return sha256(packed).digest()[:HASH_BYTES]
