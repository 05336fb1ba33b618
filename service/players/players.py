"""Players and their tokens. A token is random, so one fast hash is enough to store it by."""

import secrets
from hashlib import sha256
from uuid import UUID

from service.players.names import BlockedWords, clean_name, friendly_name
from service.players.shapes import NewGuest, Player
from service.players.sign_in import Subject
from service.problems import Problem, Unavailable, invalid
from service.runtime.clock import Clock
from service.stores.batches import Batches
from service.stores.database import Connection, Database
from service.stores.locks import retry_when_locked

TOKEN_PREFIX = "wn_"
MOST_TOKENS = 200
# Requests that all moved on together would then all wait for Postgres together, with nothing to do.
TOKENS_IN_A_LOOKUP = 12
PLAYER_COLUMNS = "players.id, name, subject_hash IS NULL AS guest, banned, players.created_at"
# For a query that is given a subject's hashes, and when its JWT was issued.
_DELETIONS = "SELECT FROM deleted_subjects WHERE subject_hash = ANY ($1)"
_NOT_DELETED = f"NOT EXISTS ({_DELETIONS} AND deleted_at >= $2)"


class PlayerGone(Unavailable):
    """Sent again, the request acts as the linked player, or is refused as unauthorized."""

    def __init__(self) -> None:
        super().__init__("The player was linked or deleted just now. Send the request again.")


def banned() -> Problem:
    return Problem("banned", "This player is banned.")


def token_hash(token: str) -> bytes:
    return sha256(token.encode()).digest()


async def lock_player(connection: Connection, player_id: UUID) -> Player:
    row = await connection.fetchrow(
        f"SELECT {PLAYER_COLUMNS} FROM players WHERE id = $1 FOR NO KEY UPDATE", player_id
    )
    if row is None:
        raise PlayerGone
    return Player.from_row(row)


async def lock_players(connection: Connection, ids: list[UUID]) -> dict[UUID, Player]:
    """Those that exist. Locking in the order of the ids keeps two callers from deadlock."""
    rows = await connection.fetch(
        f"SELECT {PLAYER_COLUMNS} FROM players WHERE id = ANY ($1) ORDER BY id FOR UPDATE", ids
    )
    return {row["id"]: Player.from_row(row) for row in rows}


async def lock_unless_banned(connection: Connection, player_id: UUID) -> Player:
    player = await lock_player(connection, player_id)
    if player.banned:
        raise banned()
    return player


class Players:
    def __init__(self, database: Database, blocked: BlockedWords, clock: Clock) -> None:
        self._blocked = blocked
        self._database = database
        self._clock = clock
        self._token_holders = Batches(self._by_token_hashes, largest=TOKENS_IN_A_LOOKUP)

    def clean_name(self, text: str) -> str:
        """The rule for a name that a player chooses, for themselves or for a club."""
        name = clean_name(text)
        if self._blocked.are_in(name):
            raise invalid("That name has a word that is not allowed here", "$.name")
        return name

    def friendly_name(self) -> str:
        return friendly_name(self._blocked)

    async def register(self, name: str | None) -> NewGuest:
        name = self.friendly_name() if name is None else self.clean_name(name)
        async with self._database.transaction() as connection:
            player_id = await connection.fetchval(
                "INSERT INTO players (name, created_at) VALUES ($1, $2) RETURNING id",
                name,
                self._clock(),
            )
            return NewGuest(player_id, name, await self.issue_token(connection, player_id))

    async def issue_token(self, connection: Connection, player_id: UUID) -> str:
        token = TOKEN_PREFIX + secrets.token_urlsafe(32)
        if not await connection.fetchval(
            """INSERT INTO tokens SELECT $1, $2, $3
            WHERE (SELECT count(*) FROM tokens WHERE player_id = $2) < $4 RETURNING true""",
            token_hash(token),
            player_id,
            self._clock(),
            MOST_TOKENS,
        ):
            detail = f"A player may have {MOST_TOKENS} tokens. Support can replace them with one."
            raise Problem("too_many_tokens", detail)
        return token

    async def by_token(self, token: str) -> Player | None:
        return await self._token_holders.ask(token_hash(token))

    async def _by_token_hashes(self, hashes: list[bytes]) -> list[Player | None]:
        holders = f"SELECT {PLAYER_COLUMNS} FROM token_holders($1) players"
        rows = await self._database.fetch(holders, hashes)
        return [Player.from_row(row) if row["id"] else None for row in rows]

    async def by_subject(self, subject: Subject) -> Player | None:
        """Makes the player on first use. None for a JWT from before a deletion."""
        row = await self._database.fetchrow(
            f"""SELECT {PLAYER_COLUMNS} FROM players WHERE subject_hash = ANY ($1)
            AND {_NOT_DELETED} ORDER BY array_position($1, subject_hash) LIMIT 1""",
            subject.hashes,
            subject.issued_at,
        )
        return Player.from_row(row) if row else await retry_when_locked(lambda: self._add(subject))

    async def _add(self, subject: Subject) -> Player | None:
        async with self._database.transaction() as connection:
            for subject_hash in sorted(subject.hashes):
                await lock_subject(connection, subject_hash)
            row = await connection.fetchrow(
                f"""INSERT INTO players (subject_hash, name, random_name, created_at, banned)
                SELECT ($1::bytea[])[1], $3, $3, $4, EXISTS ({_DELETIONS} AND banned)
                WHERE {_NOT_DELETED}
                ON CONFLICT (subject_hash) DO UPDATE SET subject_hash = excluded.subject_hash
                RETURNING {PLAYER_COLUMNS}""",
                subject.hashes,
                subject.issued_at,
                self.friendly_name(),
                self._clock(),
            )
        return Player.from_row(row) if row else None


async def lock_subject(connection: Connection, subject_hash: bytes) -> None:
    """Keeps a first use from slipping past a deletion that has not committed yet."""
    key = int.from_bytes(subject_hash[:8], signed=True)
    await connection.execute("SELECT pg_advisory_xact_lock($1)", key)
