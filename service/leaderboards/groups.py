"""The board of a small group, such as a club. It is read from Postgres, a look-up a member."""

from bisect import bisect_left
from collections.abc import Sequence
from uuid import UUID

from service.leaderboards.board import Entry, Place, Slice, Window
from service.stores.database import Database


async def read_group(
    database: Database, members: Sequence[UUID], games: Sequence[str], period: str, window: Window
) -> Slice:
    """The members are ranked among themselves, by their sums over the games."""
    # OFFSET 0 holds the planner to one index look-up for each member and game.
    rows = await database.fetch(
        """SELECT sum(score)::bigint AS score, sum(time_ms)::bigint AS time_ms,
            max(sequence) AS sequence, sum(win_count) AS win_count, uuid_send(member) AS player
        FROM unnest($1::uuid[]) member, unnest($2::text[]) of_game, LATERAL (
            SELECT score, time_ms, sequence, win_count FROM standings
            WHERE player_id = member AND game = of_game AND period = $3 OFFSET 0) mine
        GROUP BY member ORDER BY score DESC, time_ms, sequence""",
        members,
        games,
        period,
    )
    board = [Entry(rank=rank, **row) for rank, row in enumerate(rows, 1)]
    return Slice(_in_window(board, window), len(board))


def _in_window(board: list[Entry], window: Window) -> list[Entry]:
    limit = window.limit
    if window.players:
        wanted = {player.bytes for player in window.players}
        found = [entry for entry in board if entry.player in wanted]
        if window.side == "only" or not found:
            return found
        start = max(0, min(found[0].rank - 1 - limit // 2, len(board) - limit))
        return board[start : start + limit]
    ahead = 0
    if window.place:
        ahead = bisect_left(board, _order(window.place), key=lambda entry: _order(entry.place))
    return board[:ahead][-limit:] if window.side == "before" else board[ahead:][:limit]


def _order(place: Place) -> tuple[int, int, int]:
    return -place.score, place.time_ms, place.sequence
