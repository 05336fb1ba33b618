from datetime import datetime
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from service.leaderboards.leaderboards import Leaderboards
from service.players.players import Players, lock_player
from service.players.shapes import Player
from service.problems import Problem
from service.runtime.clock import Clock
from service.stores.database import Connection, Database
from service.wins.shapes import WIN_COLUMNS, Status, Win

_WINS = f"SELECT {WIN_COLUMNS} FROM wins JOIN players ON players.id = player_id"


class Logged(Struct, frozen=True):
    at: datetime
    action: str
    win_id: UUID | None


class Dossier(Struct, frozen=True):
    player: Player
    wins: list[Win]
    log: list[Logged]


class Moderation:
    def __init__(
        self, database: Database, players: Players, leaderboards: Leaderboards, clock: Clock
    ) -> None:
        self._database = database
        self._players = players
        self._leaderboards = leaderboards
        self._clock = clock

    async def held(self, limit: int) -> list[Win]:
        rows = await self._database.fetch(
            f"{_WINS} WHERE status = 'held' AND NOT banned ORDER BY sequence LIMIT $1", limit
        )
        return [Win.from_row(row) for row in rows]

    async def approve(self, win_id: UUID) -> Win:
        """Rank a win. Answers it as it was."""
        return await self._set_status(win_id, Status.RANKED, "approve")

    async def void(self, win_id: UUID) -> Win:
        """Strike a win. Answers it as it was."""
        return await self._set_status(win_id, Status.VOID, "void")

    async def set_banned(self, player_id: UUID, banned: bool) -> Player:
        """A ban keeps the wins, so that lifting it brings every rank back."""
        await self.player(player_id)
        async with self._leaderboards.editing() as edit:
            player = await lock_player(edit.connection, player_id)
            if player.banned != banned:
                await edit.connection.execute(
                    "UPDATE players SET banned = $2 WHERE id = $1", player_id, banned
                )
                await edit.recount_player(player_id)
                await self._record(edit.connection, "ban" if banned else "unban", player_id)
        return replace(player, banned=banned)

    async def rename(self, player_id: UUID, name: str | None) -> str:
        """Without a name, the player gets a friendly one."""
        name = self._players.friendly_name() if name is None else self._players.clean_name(name)
        await self.player(player_id)
        async with self._leaderboards.editing() as edit:
            await lock_player(edit.connection, player_id)
            await edit.rename(player_id, name)
            await self._record(edit.connection, "rename", player_id)
        return name

    async def replace_tokens(self, player_id: UUID) -> str:
        """Whoever finds the lost token must not be able to use it, so all the old ones end."""
        await self.player(player_id)
        async with self._database.transaction() as connection:
            await lock_player(connection, player_id)
            await connection.execute("DELETE FROM tokens WHERE player_id = $1", player_id)
            await connection.execute("DELETE FROM codes WHERE player_id = $1", player_id)
            await self._record(connection, "token", player_id)
            return await self._players.issue_token(connection, player_id)

    async def dossier(self, player_id: UUID) -> Dossier:
        player = await self.player(player_id)
        wins = await self._database.fetch(
            f"{_WINS} WHERE player_id = $1 ORDER BY sequence DESC", player_id
        )
        log = await self._database.fetch(
            "SELECT at, action, win_id FROM moderation_log WHERE player_id = $1 ORDER BY id",
            player_id,
        )
        return Dossier(player, [Win.from_row(row) for row in wins], [Logged(*row) for row in log])

    async def player(self, player_id: UUID) -> Player:
        if player := await self._players.by_id(player_id):
            return player
        raise Problem("not_found", "No player has that id.")

    async def _set_status(self, win_id: UUID, status: Status, action: str) -> Win:
        async with self._leaderboards.editing() as edit:
            connection = edit.connection
            await lock_player(connection, (await _win(connection, win_id)).player.id)
            win = await _win(connection, win_id)
            if win.status != status:
                await connection.execute(
                    "UPDATE wins SET status = $2 WHERE id = $1", win_id, status
                )
                await edit.recount_day(win.player.id, win.game, win.day)
                await self._record(connection, action, win.player.id, win_id)
        return win

    async def _record(
        self, connection: Connection, action: str, player_id: UUID, win_id: UUID | None = None
    ) -> None:
        await connection.execute(
            "INSERT INTO moderation_log (action, player_id, win_id, at) VALUES ($1, $2, $3, $4)",
            action,
            player_id,
            win_id,
            self._clock(),
        )


async def _win(connection: Connection, win_id: UUID) -> Win:
    if row := await connection.fetchrow(f"{_WINS} WHERE wins.id = $1", win_id):
        return Win.from_row(row)
    raise Problem("not_found", "No win has that id.")
