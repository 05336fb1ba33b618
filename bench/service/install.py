"""One install for the benchmarks: a database of players, and processes that serve it."""

import signal
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from hashlib import md5
from pathlib import Path
from urllib.request import urlopen
from uuid import UUID

import asyncpg
from msgspec.structs import replace

from bench.service.plays import GAME
from cli.runtime.children import end, spawn
from cli.runtime.processes import shared_environment
from service.backend import Backend
from service.dailies.calendar import Calendar
from service.deals.pool import Purpose, SolvedDeal
from service.leaderboards.board import Board
from service.settings import PREFIX, Settings
from service.stores.database import one_connection

SETTINGS = {"games": GAME.name, "rate_limits": "off", "min_ms_per_move": "0"}


def player_id(number: int) -> UUID:
    return UUID(md5(str(number).encode()).hexdigest())


@dataclass
class Install:
    backend: Backend
    folder: Path
    ranked: int
    boards: list[Board]

    @property
    def top_path(self) -> str:
        return f"/v1/leaderboards/{GAME.name}/today"

    @property
    def wins_path(self) -> str:
        return f"/v1/dailies/{GAME.name}/{self.boards[0].period}/wins"

    @property
    def log(self) -> str:
        """Of the latest API process."""
        return (self.folder / "cli.runtime.api.log").read_text()

    async def run_sql(self, script: str) -> None:
        """With no limit on its time."""
        async with one_connection(self.backend.database.url) as connection:
            await connection.execute(script)

    async def fill_redis(self) -> None:
        for board in self.boards:
            await self.backend.leaderboards.rebuild(board, is_open=True)

    @contextmanager
    def serving(
        self, module: str = "cli.runtime.api", probe: str = "/readyz", **settings: str
    ) -> Iterator[str]:
        """One API process, which logs to a file. Gives its URL."""
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            shared_environment(self.backend.settings) as environment,
            (self.folder / f"{module}.log").open("wb") as log,
        ):
            environment |= {
                PREFIX + name.upper(): value for name, value in (SETTINGS | settings).items()
            }
            command = [sys.executable, "-m", module, str(listener.fileno())]
            process = spawn(command, env=environment, pass_fds=[listener.fileno()], stderr=log)
            try:
                url = f"http://127.0.0.1:{listener.getsockname()[1]}"
                # Closed, so that a process that fails to start refuses the request.
                listener.close()
                urlopen(url + probe, timeout=60).close()
                yield url
            finally:
                end([process], signal.SIGTERM, 30)


async def new_database(servers: Settings, number: int) -> Settings:
    """An empty Postgres database and Redis database on the embedded servers."""
    connection = await asyncpg.connect(servers.database_url)
    await connection.execute(f"CREATE DATABASE bench_{number}")
    await connection.close()
    return replace(
        servers,
        database_url=servers.database_url.replace("/postgres?", f"/bench_{number}?"),
        redis_url=f"{servers.redis_url}?db={number}",
    )


@asynccontextmanager
async def install_of(
    settings: Settings, solved: SolvedDeal, ranked: int, newcomers: int
) -> AsyncIterator[Install]:
    backend = Backend(replace(settings, games=(GAME.name,), days_back=30, days_ahead=0))
    async with backend.running():
        await backend.deals.add(solved, Purpose.DAILY)
        await Calendar(backend.database, backend.settings, backend.clock).fill()
        today = backend.dailies.today()
        given = {"ranked": ranked, "newcomers": newcomers, "game": GAME.name, "day": today}
        options = {f"bench.{name}": str(value) for name, value in given.items()}
        connection = await asyncpg.connect(settings.database_url, server_settings=options)
        await connection.execute("SET work_mem = '256MB'")
        await connection.execute(Path(__file__).with_name("players.sql").read_text())
        await connection.execute("VACUUM ANALYZE")
        await connection.execute("CHECKPOINT")
        periods = await connection.fetchval("SELECT periods_of($1)", today)
        await connection.close()
        boards = [Board(GAME.name, period) for period in periods]
        yield Install(backend, Path(settings.data_dir), ranked, boards)
