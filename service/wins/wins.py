"""A win: redeal, replay, score and time, commit in Postgres, rank in Redis."""

from datetime import UTC, datetime
from hashlib import sha256
from uuid import UUID

from msgspec.structs import replace

from engine import GAMES, deal
from engine.replay import replay_win
from service.dailies.shapes import DailySummary
from service.flags.names import holding_bits
from service.flags.raising import raised_flags
from service.leaderboards.board import Board
from service.leaderboards.leaderboards import Leaderboards
from service.players.shapes import PublicPlayer
from service.runtime.clock import Clock
from service.runtime.metrics import WINS
from service.settings import Settings
from service.stores.database import Database
from service.stores.packed_moves import pack_moves, pack_timed_moves, unpack_moves, without_times
from service.wins.ledger import Ledger, VerifiedWin
from service.wins.shapes import WIN_COLUMNS, Receipt, Replay, Status, Submission

HASH_BYTES = 16


class Wins:
    def __init__(
        self, database: Database, leaderboards: Leaderboards, settings: Settings, clock: Clock
    ) -> None:
        self._database = database
        self._ledger = Ledger(database)
        self._leaderboards = leaderboards
        self._min_ms_per_move = settings.min_ms_per_move
        self._holding_flags = {game: holding_bits(settings.hold, game) for game in settings.games}
        self._clock = clock

    def verify(
        self, player: UUID, daily: DailySummary, sent: Submission, received: datetime
    ) -> VerifiedWin:
        """Apart from `store`, so that the moves are freed before the win waits for Postgres."""
        table, moves = deal(GAMES[daily.game], daily.seed), sent.moves
        times = replay_win(table, moves)
        flags = raised_flags(
            table.game,
            moves,
            times,
            move_count=table.move_count,
            hints=sent.hints,
            par=daily.par,
            open_for=received - daily.opens_at,
            min_ms_per_move=self._min_ms_per_move,
        )
        packed = pack_timed_moves(moves, times)
        # With no undo, every move stands, and need not be packed again.
        any_undone = table.move_count < len(moves)
        return VerifiedWin(
            player_id=player,
            game=daily.game,
            day=daily.day,
            status=Status.RANKED if received < daily.ranked_until else Status.LATE,
            score=table.score,
            move_count=table.move_count,
            time_ms=times[-1],
            submitted_at=received,
            moves=packed,
            moves_hash=_hash(packed),
            steps_hash=_hash(pack_moves(table.steps) if any_undone else without_times(packed)),
            flags=flags,
            holding_flags=self._holding_flags[daily.game],
        )

    async def store(self, verified: VerifiedWin) -> tuple[Receipt, bool]:
        """The receipt, and whether the win is new."""
        stored = await self._ledger.store(verified)
        ranking = await self._leaderboards.rank_after_win(
            verified.player_id,
            Board(verified.game, verified.day.isoformat()),
            stored.change,
            # A verified win is ranked or late. Only storing it can hold it.
            is_open=verified.status is Status.RANKED,
        )
        if stored.is_new:
            WINS.labels(verified.game, stored.status).inc()
        receipt = Receipt(
            id=stored.id,
            game=verified.game,
            day=verified.day,
            player=PublicPlayer(verified.player_id, stored.player_name),
            status=stored.status,
            score=verified.score,
            move_count=verified.move_count,
            time_ms=verified.time_ms,
            submitted_at=stored.submitted_at.astimezone(UTC),
            best=stored.best,
            rank=ranking.rank,
            player_count=ranking.player_count,
        )
        return receipt, stored.is_new

    async def show(self, win_id: UUID, viewer: UUID | None) -> Replay | None:
        """A banned player's win is shown to that player alone."""
        row = await self._database.fetchrow(
            f"""SELECT {WIN_COLUMNS}, moves, ranked_until
            FROM wins JOIN players ON players.id = player_id JOIN days USING (day)
            WHERE wins.id = $1 AND (NOT banned OR player_id = $2)""",
            win_id,
            viewer,
        )
        if row is None:
            return None
        win = Replay.from_row(row)
        if viewer == win.player.id or row["ranked_until"] <= self._clock():
            return replace(win, moves=unpack_moves(row["moves"]))
        return win


def _hash(packed: bytes) -> bytes:
    return sha256(packed).digest()[:HASH_BYTES]
