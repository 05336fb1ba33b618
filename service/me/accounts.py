"""Changes to a player's own account. Each shows on every board before it is answered."""

from datetime import datetime
from uuid import UUID

from msgspec.structs import replace

from service.leaderboards.leaderboards import Leaderboards
from service.me.streaks import hand_over_credits
from service.players.names import clean_name
from service.players.players import Players, banned, lock_player, lock_subject
from service.players.shapes import Player
from service.problems import Problem
from service.runtime.clock import Clock
from service.stores.database import Connection, Database


class Accounts:
    def __init__(
        self, database: Database, players: Players, leaderboards: Leaderboards, clock: Clock
    ) -> None:
        self._database = database
        self._players = players
        self._leaderboards = leaderboards
        self._clock = clock

    async def rename(self, player_id: UUID, name: str) -> Player:
        name = clean_name(name)
        async with self._leaderboards.editing() as edit:
            player = await _lock_unless_banned(edit.connection, player_id)
            await edit.rename(player_id, name)
        return replace(player, name=name)

    async def add_token(self, player_id: UUID) -> str:
        async with self._database.transaction() as connection:
            await _lock_unless_banned(connection, player_id)
            return await self._players.issue_token(connection, player_id)

    async def link(self, player: Player, guest_token: str) -> Player:
        """Merge the guest into the player, who keeps their own id and name."""
        if player.guest:
            raise Problem("cannot_link", "Send the JWT as the bearer token, not a guest's token.")
        guest = await self._players.by_token(guest_token.strip())
        if guest and guest.guest and (merged := await self._merge(player.id, guest.id)):
            return merged
        # Linked already, perhaps by a copy of this request a moment ago.
        owner = await self._players.by_token(guest_token.strip())
        if owner and owner.id == player.id:
            return owner
        cause = "belongs to another signed-in player" if owner else "is unknown"
        raise Problem("cannot_link", f"The guest token {cause}.")

    async def delete(self, player_id: UUID, jwt_issued_at: datetime | None) -> None:
        # A provider's clock may be ahead of ours, and the JWT in hand must die too.
        now = self._clock()
        deleted_at = max(now, jwt_issued_at or now)
        async with self._leaderboards.editing() as edit:
            connection = edit.connection
            subject = await connection.fetchval(
                "SELECT subject_hash FROM players WHERE id = $1", player_id
            )
            if subject:
                await lock_subject(connection, subject)
            player = await lock_player(connection, player_id)
            await edit.clear(player_id)
            await connection.execute("DELETE FROM players WHERE id = $1", player_id)
            if subject:
                await connection.execute(
                    """INSERT INTO deleted_subjects AS d VALUES ($1, $2, $3)
                    ON CONFLICT (subject_hash)
                    DO UPDATE SET deleted_at = greatest(d.deleted_at, $2), banned = $3""",
                    subject,
                    deleted_at,
                    player.banned,
                )

    async def _merge(self, player_id: UUID, guest_id: UUID) -> Player | None:
        """None if the guest is gone. Locking the guest first keeps two links from deadlock."""
        async with self._leaderboards.editing() as edit:
            connection = edit.connection
            guest = await connection.fetchrow(
                "SELECT banned FROM players WHERE id = $1 FOR UPDATE", guest_id
            )
            if guest is None:
                return None
            player = await lock_player(connection, player_id)
            await edit.clear(guest_id)
            await _hold_voided_moves(connection, guest_id, player_id)
            await _hand_over(connection, guest_id, player_id)
            if guest["banned"]:
                player = replace(player, banned=True)
                await connection.execute(
                    "UPDATE players SET banned = true WHERE id = $1", player_id
                )
            await edit.recount_player(player_id)
        return player


async def _lock_unless_banned(connection: Connection, player_id: UUID) -> Player:
    player = await lock_player(connection, player_id)
    if player.banned:
        raise banned()
    return player


async def _hold_voided_moves(connection: Connection, guest: UUID, player: UUID) -> None:
    """What was voided for one of the two must not rank for having been sent by the other."""
    await connection.execute(
        """UPDATE wins w SET status = 'held'
        FROM (VALUES ($1::uuid, $2::uuid), ($2, $1)) pair (sender, other)
        WHERE w.player_id = sender AND w.status = 'ranked' AND EXISTS (
            SELECT FROM wins v WHERE v.player_id = other AND v.status = 'void'
                AND (v.game, v.day, v.steps_hash) = (w.game, w.day, w.steps_hash))""",
        guest,
        player,
    )


async def _hand_over(connection: Connection, guest: UUID, player: UUID) -> None:
    await connection.execute(
        """UPDATE wins w SET player_id = $2, moves_hash = (
            SELECT w.moves_hash WHERE NOT EXISTS (
                SELECT FROM wins twin WHERE twin.player_id = $2
                    AND (twin.game, twin.day, twin.moves_hash) = (w.game, w.day, w.moves_hash)))
        WHERE player_id = $1""",
        guest,
        player,
    )
    await hand_over_credits(connection, guest, player)
    for table in ("tokens", "moderation_log"):
        await connection.execute(
            f"UPDATE {table} SET player_id = $2 WHERE player_id = $1", guest, player
        )
    await connection.execute("DELETE FROM players WHERE id = $1", guest)
