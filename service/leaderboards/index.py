"""The boards in Redis. `lua/board.lua` describes the keys."""

import secrets
import struct
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from itertools import starmap
from typing import Any, Literal, NamedTuple
from uuid import UUID

from service.leaderboards.board import Board, Entry, Ranking, Slice, Window
from service.stores.batches import Batches
from service.stores.redis_link import RedisLink

PREFIX = "winnable:board"
BUILDERS = "winnable:builder"
OWNER = "winnable:database"
# How long a board stays after its last use. It comes back on demand.
OPEN_BOARD_SECONDS = 2 * 24 * 3600
CLOSED_BOARD_SECONDS = 600
# A builder that is cut off from Redis, and not stopped, holds its board for this long.
BUILD_LEASE_SECONDS = 15

_ENTRY = struct.Struct(">qqqqi16s")
_PLACE = struct.Struct(">qqq")
_VERSION, _PLAYER = slice(8, 16), slice(-16, None)
BuildStep = Literal["begin", "add", "finish"]


class NoRoom(Exception):
    """Redis is too full to be given a closed board."""


class RankWanted(NamedTuple):
    board: Board
    player: UUID
    is_open: bool


def keep_seconds(is_open: bool) -> int:
    return OPEN_BOARD_SECONDS if is_open else CLOSED_BOARD_SECONDS


class BoardIndex:
    """Every method raises `RedisAway` when Redis does not answer. None means "not whole"."""

    def __init__(self, redis: RedisLink) -> None:
        self._redis = redis
        self._reads: Batches[tuple[Board, Sequence[object]], Any] = Batches(self._read_all)
        folder = files(__package__) / "lua"
        shared = (folder / "board.lua").read_text("utf-8")
        self._scripts = {
            name: redis.client.register_script(shared + (folder / f"{name}.lua").read_text("utf-8"))
            for name in ("sync", "ranks", "read", "rebuild")
        }

    async def put(
        self, standings: Sequence[tuple[Board, bytes]], ranks: Sequence[RankWanted] = ()
    ) -> list[Ranking | None]:
        """Write packed standings, then find players on boards that are among theirs."""
        # The script needs each player once. Versions are big-endian, and so sort as bytes.
        latest: dict[Board, dict[bytes, bytes]] = {}
        for board, standing in sorted(standings, key=lambda pair: pair[1][_VERSION]):
            latest.setdefault(board, {})[standing[_PLAYER]] = standing
        numbers = {board: number for number, board in enumerate(latest, 1)}
        arguments: list[bytes | int] = [b"".join(each.values()) for each in latest.values()]
        for board, player, is_open in ranks:
            arguments += numbers[board], player.bytes, keep_seconds(is_open)
        return [_ranking(answer) for answer in await self._run("sync", [*latest], arguments)]

    async def rankings(self, player: UUID, boards: dict[Board, bool]) -> list[Ranking | None]:
        """`boards` tells whether each is open."""
        arguments = [player.bytes, *map(keep_seconds, boards.values())]
        return [_ranking(answer) for answer in await self._run("ranks", [*boards], arguments)]

    async def read(
        self, board: Board, is_open: bool, window: Window, known_stamp: bytes = b""
    ) -> tuple[bytes, Slice | None] | None:
        """The board's stamp, and the slice unless the stamp is the known one."""
        players = b"".join([player.bytes for player in window.players])
        anchor = _PLACE.pack(*window.place) if window.place else players
        arguments = keep_seconds(is_open), known_stamp, window.limit, window.side, anchor
        match await self._reads.ask((board, arguments)):
            case [stamp, count, packed]:
                return stamp, Slice(sorted(starmap(Entry, _ENTRY.iter_unpack(packed))), count)
            case [stamp]:
                return stamp, None
        return None

    @asynccontextmanager
    async def builder(self) -> AsyncIterator[str]:
        """A token for `build`. It holds a board no longer than this block, or this process."""
        token = secrets.token_hex(8)
        async with self._redis.client.pubsub() as channel:
            await self._redis.ask(lambda: channel.subscribe(f"{BUILDERS}:{token}"))
            await self._redis.ask(lambda: channel.get_message(timeout=None))
            yield token

    async def build(
        self, board: Board, is_open: bool, step: BuildStep, token: str, standings: bytes = b""
    ) -> bool:
        """False when the board is another builder's, or needs no building."""
        keep = keep_seconds(is_open)
        seconds = keep if step == "finish" else BUILD_LEASE_SECONDS
        arguments = [step, token, seconds, int(is_open), standings or keep]
        answer: bytes = await self._run("rebuild", [board], arguments)
        if answer == b"no_room":
            raise NoRoom
        return answer == b"ok"

    async def forget(self) -> None:
        client, cursor = self._redis.client, None
        while cursor != 0:
            scan = partial(client.scan, cursor or 0, f"{PREFIX}:*", count=1000)
            cursor, keys = await self._redis.ask(scan)
            if keys:
                await self._redis.ask(partial(client.unlink, *keys))

    async def belong_to(self, database: str) -> None:
        """Boards that another database left in this Redis would look whole."""
        owner = await self._redis.ask(lambda: self._redis.client.get(OWNER))
        if owner != database.encode():
            if owner:
                await self.forget()
            await self._redis.ask(lambda: self._redis.client.set(OWNER, database))

    async def _read_all(self, reads: list[tuple[Board, Sequence[object]]]) -> Any:
        numbers: dict[Board, int] = {}
        arguments: list[object] = []
        for board, given in reads:
            arguments += numbers.setdefault(board, len(numbers) + 1), *given
        return await self._run("read", [*numbers], arguments)

    async def _run(self, script: str, boards: Sequence[Board], arguments: Sequence[Any]) -> Any:
        keys = [
            f"{PREFIX}:{game}:{period}:{part}"
            for game, period in boards
            for part in ("order", "players", "gone")
        ]
        return await self._redis.ask(lambda: self._scripts[script](keys, arguments))


def _ranking(answer: list[int] | None) -> Ranking | None:
    if answer is None:
        return None
    return Ranking(*answer) if answer[0] else Ranking()


async def forget_boards(redis_url: str) -> None:
    """For when Postgres has been replaced. Each board is then rebuilt on demand."""
    redis = RedisLink(redis_url)
    async with redis.client:
        await BoardIndex(redis).forget()
