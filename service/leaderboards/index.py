"""The boards in Redis. `lua/board.lua` describes the keys."""

import secrets
import struct
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from itertools import starmap
from typing import Any, Literal, NamedTuple
from uuid import UUID

from service.leaderboards.board import Board, Change, Entry, Ranking, Slice, Window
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

# Redis answers nobody else during a script.
BOARDS_AT_ONCE = 1000
# Redis reads some pages while this process answers others.
READS_AT_ONCE, PAGES_IN_A_READ = 3, 6

# What `lua/read.lua` answers for an `Entry`, and is given for a `Place`.
_ENTRY, _PLACE = struct.Struct(">qqqqi16s"), struct.Struct(">qqq")
# A packed standing's version and player, and what Redis is given before each label.
_WHOSE = struct.Struct(">8xq20x16s")
_LABEL_HEAD = struct.Struct(">16sqH")
BuildStep = Literal["begin", "add", "finish"]


class NoRoom(Exception):
    """Redis is too full to be given a closed board."""


class RankWanted(NamedTuple):
    board: Board
    player: UUID
    is_open: bool


class Found(Slice, frozen=True):
    """With each row's label or, where Redis has none, the version of its standing.

    Of a stretch of rows that all have labels, `entries` has only the first and the last.
    """

    labels: list[Any]

    @property
    def is_labelled(self) -> bool:
        return int not in map(type, self.labels)

    @property
    def ranks(self) -> Sequence[int]:
        ranks = [entry.rank for entry in self.entries]
        return ranks if len(ranks) == len(self.labels) else range(ranks[0], ranks[-1] + 1)


class NewLabel(NamedTuple):
    player: bytes
    version: int
    label: bytes


def keep_seconds(is_open: bool) -> int:
    return OPEN_BOARD_SECONDS if is_open else CLOSED_BOARD_SECONDS


class BoardIndex:
    """Every method raises `RedisAway` when Redis does not answer. None means "not whole"."""

    def __init__(self, redis: RedisLink) -> None:
        self._redis = redis
        self._reads: Batches[tuple[Board, Sequence[object]], Any] = Batches(
            self._read_all, READS_AT_ONCE, PAGES_IN_A_READ
        )
        folder = files(__package__) / "lua"
        shared = (folder / "board.lua").read_text("utf-8")
        self._scripts = {
            name: redis.client.register_script(shared + (folder / f"{name}.lua").read_text("utf-8"))
            for name in ("sync", "read", "label", "rebuild")
        }

    async def put(
        self, changes: Sequence[Change], ranks: Sequence[RankWanted] = ()
    ) -> list[Ranking | None]:
        """Write the changes, and then find the players on their boards."""
        standings: dict[Board, bytes] = {wanted.board: b"" for wanted in ranks}
        labels: defaultdict[Board, bytes] = defaultdict(bytes)
        for change in changes:
            for period, standing in zip(change.periods, change.standings, strict=True):
                board = Board(change.game, period)
                standings[board] = standings.get(board, b"") + standing
                if change.label and board.is_day:
                    version, player = _WHOSE.unpack(standing)
                    labels[board] += _pack_label(player, version, change.label)
        boards, answers = [*standings], []
        for start in range(0, len(boards), BOARDS_AT_ONCE):
            some = boards[start : start + BOARDS_AT_ONCE]
            arguments: list[bytes | int] = []
            for board in some:
                arguments += standings[board], labels[board]
            # The boards of the ranks come first, and are fewer than one script takes.
            for board, player, is_open in ranks if start == 0 else ():
                arguments += some.index(board) + 1, player.bytes, keep_seconds(is_open)
            answers += await self._run("sync", some, arguments)
        return [found and (Ranking(*found) if found[0] else Ranking()) for found in answers]

    async def read(
        self, board: Board, is_open: bool, window: Window, known_stamp: bytes = b""
    ) -> tuple[bytes, Found | None] | None:
        """The board's stamp, and the slice unless the stamp is the known one."""
        players = b"".join([player.bytes for player in window.players])
        anchor = _PLACE.pack(*window.place) if window.place else players
        arguments = keep_seconds(is_open), known_stamp, window.limit, window.side, anchor
        match await self._reads.ask((board, arguments)):
            case [stamp, count, packed, labels]:
                entries = list(starmap(Entry, _ENTRY.iter_unpack(packed)))
                return stamp, Found(entries, count, labels)
            case [stamp]:
                return stamp, None
        return None

    async def keep_labels(self, pages: list[tuple[Board, list[NewLabel]]]) -> list[bool]:
        """Says, for each page, whether Redis had room."""
        arguments = [b"".join(starmap(_pack_label, labels)) for _, labels in pages]
        has_room = await self._run("label", [board for board, _ in pages], arguments)
        return [bool(has_room)] * len(pages)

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
            for part in ("order", "players", "gone", "labels")
        ]
        return await self._redis.ask(lambda: self._scripts[script](keys, arguments))


def _pack_label(player: bytes, version: int, label: bytes) -> bytes:
    return _LABEL_HEAD.pack(player, version, len(label)) + label


async def forget_boards(redis_url: str) -> None:
    """For when Postgres has been replaced. Each board is then rebuilt on demand."""
    redis = RedisLink(redis_url)
    async with redis.client:
        await BoardIndex(redis).forget()
