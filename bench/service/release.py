"""Replay and the main routes beside a release's, each on its own stores with the same players."""

import asyncio
import subprocess
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from math import exp, log, sqrt
from pathlib import Path
from statistics import geometric_mean, stdev
from typing import NamedTuple
from urllib.request import urlopen

import msgspec
import redis.asyncio

from bench.service import bare
from bench.service.checkout import API, BARE, OURS, Checkout, check_out
from bench.service.install import Install, add_players
from bench.service.load import FINAL_TIME, Load
from bench.service.plays import GAME, USUAL_MOVES, win_body
from bench.service.rebuilding import fill_bare_board
from bench.service.report import compare
from bench.service.throughput import DAILY_PATH, SLOWEST_MS, WINNERS, WINNERS_PAUSE_MS, first_wins
from cli.runtime.stores import Stores
from service.deals.pool import SolvedDeal
from service.settings import Settings
from service.stores.database import one_connection

LAST_RELEASE = "60ba8bbd53f13fa35348152cb3832296044e3c2e"
# On a shared machine one round may be a fifth off, so it takes many to tell a tenth.
ROUNDS, SECONDS = 80, 1
REPLAY_SECONDS = 0.25
# What makes today's daily, by the columns that every release has.
DAILY_COLUMNS = {
    "deals": "id, game, seed, rules, purpose, solution, par, work, difficulty",
    "days": "day, opens_at, closes_at, ranked_until",
    "dailies": "game, day, deal_id",
}

Rate = Callable[[], Awaitable[float]]


class Rates(NamedTuple):
    """How to measure one request on one side."""

    route: Rate
    baseline: Rate


async def measure_release(
    install: Install, solved: SolvedDeal, body: bytes, wins: list[str]
) -> None:
    release = check_out(LAST_RELEASE, install.folder / "release")
    await _compare_replays(release, _write_play(solved, install.folder / "play.json"))
    # Servers of its own, or each side would push the other's pages out of Postgres's memory.
    stores = Stores(Settings(data_dir=str(install.folder / "release-data")))
    with stores.running(brief=True):
        await _fill_like(install, release, stores.settings)
        with (
            _serving(OURS, install.backend.settings, install.folder) as our_urls,
            _serving(release, stores.settings, release.folder) as their_urls,
        ):
            ours = _requests(*our_urls, install.top_path, body, wins)
            theirs = _requests(*their_urls, install.top_path, body, first_wins(install))
            for what in ours:
                await _compare_requests(what, ours[what], theirs[what])


async def _fill_like(install: Install, release: Checkout, stores: Settings) -> None:
    """The release's own schema and boards, with the install's daily and players."""
    release.winnable(stores, "migrate")
    async with one_connection(stores.database_url) as connection:
        for table, columns in DAILY_COLUMNS.items():
            rows = await install.backend.database.fetch(f"SELECT {columns} FROM {table}")
            await connection.copy_records_to_table(table, records=rows, columns=columns.split(", "))
    today = install.backend.dailies.today()
    await add_players(stores, release, today, install.ranked, install.newcomers)
    release.winnable(stores, "admin", "rebuild")
    async with redis.asyncio.from_url(stores.redis_url) as client:
        await fill_bare_board(install, client)


@contextmanager
def _serving(checkout: Checkout, stores: Settings, logs: Path) -> Iterator[tuple[str, str]]:
    """The URLs of the checkout's API and of its bare routes."""
    with checkout.serving(stores, logs, API, "/readyz") as url:
        with urlopen(url + DAILY_PATH) as daily, redis.from_url(stores.redis_url) as client:
            client.set(bare.DAILY_KEY, daily.read())
        with checkout.serving(stores, logs, BARE, "/daily") as bare_url:
            yield url, bare_url


def _requests(
    url: str, bare_url: str, top_path: str, body: bytes, wins: list[str]
) -> dict[str, Rates]:
    """Those that the release's benchmark had."""
    top, bare_top = Load(url, [top_path]), Load(bare_url, ["/top"])
    winners = Load(url, wins, body, WINNERS, WINNERS_PAUSE_MS)
    insert = Load(bare_url, ["/wins bench-1"], body.replace(FINAL_TIME, b"%d" % SLOWEST_MS))
    return {
        "today's daily": Rates(_rate(Load(url, [DAILY_PATH])), _rate(Load(bare_url, ["/daily"]))),
        "top 50": Rates(_rate(top), _rate(bare_top)),
        "top 50, while wins change it": Rates(_rate(top, winners), _rate(bare_top)),
        "a 200-move win": Rates(_rate(Load(url, wins, body)), _rate(insert)),
    }


def _rate(load: Load, *meanwhile: Load) -> Rate:
    async def rate() -> float:
        sent, *_ = await asyncio.gather(*[each.run(SECONDS) for each in (load, *meanwhile)])
        return sent.rate

    return rate


def _write_play(solved: SolvedDeal, play: Path) -> Path:
    moves = msgspec.json.decode(win_body(solved, USUAL_MOVES, SLOWEST_MS))
    play.write_bytes(msgspec.json.encode({"game": GAME.name, "seed": solved.seed} | moves))
    return play


async def _compare_replays(release: Checkout, play: Path) -> None:
    arguments = "-P", Path(__file__).with_name("replay_rate.py"), play, str(REPLAY_SECONDS)

    def rate_in(checkout: Checkout) -> Rate:
        command = [checkout.programs / "python", *arguments]
        return lambda: asyncio.to_thread(lambda: float(subprocess.check_output(command)))

    _report("replaying a 200-move win", *await _in_turns(rate_in(OURS), rate_in(release)), "/s")


async def _compare_requests(what: str, ours: Rates, theirs: Rates) -> None:
    our_rates, their_rates, our_baselines, their_baselines = await _in_turns(
        ours.route, theirs.route, ours.baseline, theirs.baseline
    )
    _report(what, our_rates, their_rates, "/s")
    ratios = _divided(our_rates, our_baselines), _divided(their_rates, their_baselines)
    _report(f"{what}, as a ratio to its baseline", *ratios, "")


async def _in_turns(*rates: Rate) -> list[list[float]]:
    """Each rate's rounds, after a warm-up. Every other round goes in reverse."""
    rounds: dict[Rate, list[float]] = {rate: [] for rate in rates}
    for number in range(1 + ROUNDS):
        for rate in reversed(rates) if number % 2 else rates:
            rounds[rate].append(await rate())
    return [measured[1:] for measured in rounds.values()]


def _divided(rounds: list[float], by: list[float]) -> list[float]:
    return [over / under for over, under in zip(rounds, by, strict=True)]


def _report(what: str, ours: list[float], theirs: list[float], unit: str) -> None:
    """Geometric means, so that the ratio of the two is also the mean of the rounds' ratios."""
    ratios = _divided(ours, theirs)
    mean, margin = geometric_mean(ratios), exp(2 * stdev(map(log, ratios)) / sqrt(len(ratios)))
    label = f"{what}, against the release's (95%: {mean / margin:.2f} to {mean * margin:.2f})"
    compare(label, geometric_mean(ours), geometric_mean(theirs), unit, "≥ 0.9")
