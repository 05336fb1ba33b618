"""A verified win: committed in Postgres, then ranked in Redis."""

from datetime import UTC, datetime
from uuid import UUID

from service.leaderboards.board import Board, Change, Ranking
from service.leaderboards.index import RankWanted
from service.leaderboards.leaderboards import Leaderboards
from service.leaderboards.rows import label_of
from service.leaderboards.shapes import Standing
from service.players.shapes import PublicPlayer
from service.players.writes import PlayerWrites
from service.problems import Problem
from service.runtime.metrics import WINS
from service.stores.database import Database
from service.wins.shapes import Receipt, Status
from service.wins.verifying import VerifiedWin

_REFUSALS = {
    "not_better": "After {limit} wins of one daily, only a better one is taken.",
    "too_many": "A player may have {limit} wins of one daily.",
}


class WinStore:
    def __init__(self, database: Database, leaderboards: Leaderboards) -> None:
        self._writes = PlayerWrites(database, "SELECT result, (change).* FROM add_wins($1)")
        self._leaderboards = leaderboards

    async def add(self, win: VerifiedWin, ranked_until: datetime) -> tuple[Receipt, bool]:
        """The receipt, and whether the win is new."""
        result, row = await self._writes.write(win)
        if refusal := _REFUSALS.get(result["outcome"]):
            raise Problem("too_many_wins", refusal.format_map(result))
        if is_new := result["outcome"] == "stored":
            WINS.labels(win.game, result["status"]).inc()
        win_id, ranking = UUID(result["id"]), Ranking()
        player = PublicPlayer(win.player_id, result["player_name"])
        # The row's other columns are the player's standings, if they are on the day's board.
        if row["standings"]:
            board = Board(win.game, str(win.day))
            wanted = RankWanted(board, win.player_id, is_open=not win.is_late)
            # The winner reads their page next, and it then needs no look-up in Postgres.
            shown = Standing(
                # A label leaves it out.
                rank=0,
                player=player,
                score=win.score,
                time_ms=win.time_ms,
                win_count=1,
                move_count=win.move_count,
                win_id=win_id,
            )
            label = label_of(shown) if result["best"] else None
            change = Change(row["id"], row["game"], row["periods"], row["standings"], label)
            ranking = await self._leaderboards.rank_after_win(change, wanted)
        # A rank would leave out the wins that Redis missed while it was away.
        if result["redis_is_behind"]:
            ranking = Ranking()
        receipt = Receipt(
            id=win_id,
            game=win.game,
            day=win.day,
            player=player,
            # A retry gets the stored win as it is now.
            status=Status(result["status"]),
            score=win.score,
            move_count=win.move_count,
            time_ms=win.time_ms,
            submitted_at=datetime.fromisoformat(result["submitted_at"]).astimezone(UTC),
            best=result["best"],
            ranked_until=ranked_until,
            **ranking._asdict(),
        )
        return receipt, is_new
