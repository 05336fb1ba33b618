"""The main routes beside a release's, each on its own database of the same players."""

import asyncio
import subprocess
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from urllib.request import urlopen

from redis import Redis

from bench.service import bare
from bench.service.checkout import API, BARE, OURS, Checkout
from bench.service.install import NEWCOMERS, Install, add_players, new_database
from bench.service.load import FINAL_TIME, Load
from bench.service.report import compare, state
from bench.service.throughput import DAILY_PATH, SLOWEST_MS, WINNERS, WINNERS_PAUSE_MS, first_wins
from service.settings import Settings
from service.stores.database import one_connection

# Many short rounds, so that a slow spell of the machine falls on both sides.
ROUNDS, SECONDS = 21, 2
DATABASE = 3
# The rows of today's daily, by the columns that every release has.
DAILY_ROWS = {
    "deals": "id, game, seed, rules, purpose, solution, par, work, difficulty",
    "days": "day, opens_at, closes_at, ranked_until",
    "dailies": "game, day, deal_id",
}

Rate = Callable[[], Awaitable[float]]


@dataclass
class Side:
    """One version's API and bare routes, and the wins that it has yet to be sent."""

    url: str
    bare_url: str
    wins: list[str]


async def measure_release(
    install: Install, servers: Settings, commit: str, body: bytes, wins: list[str]
) -> None:
    release = _check_out(commit, install.folder / "release")
    stores = await _install_like(install, release, servers)
    with (
        _serving(OURS, install.backend.settings, install.folder, wins) as ours,
        _serving(release, stores, release.folder, first_wins(install, NEWCOMERS)) as theirs,
    ):
        our_rates, their_rates = _rates(ours, install, body), _rates(theirs, install, body)
        for what in our_rates:
            await _compare(what, *our_rates[what], *their_rates[what])


def _check_out(commit: str, folder: Path) -> Checkout:
    subprocess.run(["git", "clone", "-q", "--no-checkout", OURS.folder, folder], check=True)
    subprocess.run(["git", "checkout", "-q", "--detach", commit], cwd=folder, check=True)
    subprocess.run(["uv", "sync", "-q", "--frozen"], cwd=folder, check=True)
    return Checkout(folder, folder / ".venv" / "bin")


async def _install_like(install: Install, release: Checkout, servers: Settings) -> Settings:
    """The release's own schema and boards, with the install's daily and players."""
    stores = await new_database(servers, DATABASE)
    release.winnable(stores, "migrate")
    async with one_connection(stores.database_url) as connection:
        for table, columns in DAILY_ROWS.items():
            rows = await install.backend.database.fetch(f"SELECT {columns} FROM {table}")
            await connection.copy_records_to_table(table, records=rows, columns=columns.split(", "))
    await add_players(stores, release, install.backend.dailies.today(), install.ranked, NEWCOMERS)
    release.winnable(stores, "admin", "rebuild")
    with Redis.from_url(install.backend.settings.redis_url) as redis:
        redis.copy(bare.BOARD_KEY, bare.BOARD_KEY, str(DATABASE))
    return stores


@contextmanager
def _serving(checkout: Checkout, stores: Settings, logs: Path, wins: list[str]) -> Iterator[Side]:
    with checkout.serving(stores, logs, API, "/readyz") as url:
        with urlopen(url + DAILY_PATH) as daily, Redis.from_url(stores.redis_url) as redis:
            redis.set(bare.DAILY_KEY, daily.read())
        with checkout.serving(stores, logs, BARE, "/daily") as bare_url:
            yield Side(url, bare_url, wins)


def _rates(side: Side, install: Install, body: bytes) -> dict[str, tuple[Rate, Rate]]:
    """How to measure each request of `throughput`, and its baseline."""

    def rate_of(*loads: Load) -> Rate:
        async def rate() -> float:
            first, *_ = await asyncio.gather(*[load.run(SECONDS) for load in loads])
            return first.rate

        return rate

    top, bare_top = Load(side.url, [install.top_path]), Load(side.bare_url, ["/top"])
    winners = Load(side.url, side.wins, body, WINNERS, WINNERS_PAUSE_MS)
    insert = Load(side.bare_url, ["/wins bench-1"], body.replace(FINAL_TIME, b"%d" % SLOWEST_MS))
    return {
        "today's daily": (
            rate_of(Load(side.url, [DAILY_PATH])),
            rate_of(Load(side.bare_url, ["/daily"])),
        ),
        "top 50": (rate_of(top), rate_of(bare_top)),
        "top 50, while wins change it": (rate_of(top, winners), rate_of(bare_top)),
        "a 200-move win": (rate_of(Load(side.url, side.wins, body)), rate_of(insert)),
    }


async def _compare(what: str, ours: Rate, our_bare: Rate, theirs: Rate, their_bare: Rate) -> None:
    rates: dict[Rate, list[float]] = {rate: [] for rate in (ours, theirs, our_bare, their_bare)}
    for rate in rates:
        await rate()
    for number in range(ROUNDS):
        # Each side goes first in every other round.
        order = (theirs, ours, their_bare, our_bare) if number % 2 else rates
        for rate in order:
            rates[rate].append(await rate())

    def by_round(over: Rate, under: Rate) -> list[float]:
        return [a / b for a, b in zip(rates[over], rates[under], strict=True)]

    compare(f"{what}, against the release", median(rates[ours]), median(rates[theirs]), "/s", "")
    low, _, high = quantiles(by_round(ours, theirs))
    state("  half of the rounds were between", low, f"and {high:.2f}")
    ratios = median(by_round(ours, our_bare)), median(by_round(theirs, their_bare))
    compare("  its ratio to the baseline, against the release's", *ratios, "", "≥ 0.9")
