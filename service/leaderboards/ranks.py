"""Where one player stands on the boards of single days."""

import asyncio
from contextlib import suppress
from uuid import UUID

from service.leaderboards.board import Board, Position
from service.leaderboards.index import BoardIndex
from service.leaderboards.rebuild import Rebuilds
from service.leaderboards.standings import Standings
from service.leaderboards.outbox import Change, Sync
from service.problems import Unavailable
from service.stores.redis_link import RedisAway

# The day's first win finds no board in Redis. A small one is built within these pauses.
PAUSES_FOR_A_REBUILD = (0.005, 0.015, 0.03, 0.05, 0.1, 0.1, 0.2)


class Ranks:
    def __init__(
        self, index: BoardIndex, standings: Standings, sync: Sync, rebuilds: Rebuilds
    ) -> None:
        self._index = index
        self._standings = standings
        self._sync = sync
        self._rebuilds = rebuilds

    async def after_win(
        self, player: UUID, board: Board, is_open: bool, change: Change | None
    ) -> Position:
        """Put the win's change on its boards, if it made one, and find the player on its day."""
        if change and (position := await self._sync.place(change, player, is_open)):
            return position
        # A win from the archive must not bring its day's board back to Redis for nothing.
        if not change and not await self._standings.has(player, board):
            return Position()
        with suppress(RedisAway):
            for pause in PAUSES_FOR_A_REBUILD:
                [position] = await self._index.positions(player, {board: is_open})
                if position:
                    return position
                self._rebuilds.start(board, is_open)
                await asyncio.sleep(pause)
        return Position()

    async def on_days(self, player: UUID, boards: dict[Board, bool]) -> dict[Board, int | None]:
        """`boards` tells whether each is open. A calendar of old days brings none back to Redis."""
        ranks: dict[Board, int | None] = {}
        owed = {
            game for game in {board.game for board in boards} if await self._sync.is_overdue(game)
        }
        if current := {
            board: is_open for board, is_open in boards.items() if board.game not in owed
        }:
            with suppress(RedisAway):
                found = zip(current, await self._index.positions(player, current), strict=True)
                ranks = {board: position.rank for board, position in found if position}
        if rest := [board for board in boards if board not in ranks]:
            with suppress(Unavailable):
                ranks |= await self._standings.ranks(player, rest)
        return ranks
