"""Saves: their speed late and early in a game, and what a whole game writes to Postgres's log."""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlsplit

import msgspec

from bench.service.checkout import API, check_out
from bench.service.install import install_of
from bench.service.load import FINAL_TIME, ROUNDS, Load
from bench.service.plays import GAME, USUAL_MOVES, line_of
from bench.service.release import LAST_RELEASE, fill_like
from bench.service.report import compare
from cli.runtime.stores import Stores
from engine import Action
from service.attempts.saving import POSITION_EVERY
from service.deals.pool import SolvedDeal
from service.progress.progress import Progress
from service.settings import Settings
from service.stores.database import one_connection
from service.stores.packed_moves import pack_timed_moves

ATTEMPT = f"/v1/dailies/{GAME.name}/today/attempt"
EARLY, LATE, ADDED = 20, 200, 5
# Each saves once in a round.
PLAYERS, SECONDS = 30_000, 2
GAMES_AT_ONCE, SAVES_IN_A_GAME = 300, 30

_revisions = count(1, 2)


@dataclass
class Saver:
    """A client that sends its whole game, or only the new moves."""

    url: str
    database_url: str
    solved: SolvedDeal
    adds: bool

    @property
    def route(self) -> tuple[str, str]:
        return ("POST", f"{ATTEMPT}/moves") if self.adds else ("PUT", ATTEMPT)

    def body(self, moves: Sequence[Action], after: int, revision: object) -> bytes:
        sent = {"after": after, "moves": moves[after:]} if self.adds else {"moves": moves}
        return msgspec.json.encode(sent | {"revision": revision})

    async def rate_at(self, length: int) -> float:
        line = line_of(self.solved, LATE + 2 * ADDED)
        # A new one, so that a request left over from the last round is refused.
        revision = next(_revisions)
        await self._store(line[:length], revision)
        method, path = self.route
        lines = [f"{path} bench-{n} {revision} {method}" for n in _in_no_order()]
        body = self.body(line[: length + ADDED], length, msgspec.Raw(FINAL_TIME))
        return (await Load(self.url, lines, body).run(SECONDS)).rate

    async def log_bytes(self) -> float:
        """For one game. Whole pages are left out, since they go by the checkpoints' pace."""
        async with one_connection(self.database_url) as connection:
            await connection.execute("TRUNCATE attempts")
            await connection.execute("ALTER SYSTEM SET full_page_writes = off")
            await connection.execute("SELECT pg_reload_conf(), pg_sleep(0.2)")
            before = await connection.fetchval("SELECT pg_current_wal_insert_lsn()")
            await asyncio.to_thread(self._play_games)
            after = await connection.fetchval("SELECT pg_current_wal_insert_lsn()")
            await connection.execute("ALTER SYSTEM RESET full_page_writes")
            await connection.execute("SELECT pg_reload_conf()")
        return (after - before) / GAMES_AT_ONCE

    def _play_games(self) -> None:
        """They begin at different times. One request goes at a time, so none shares a commit."""
        line, (method, path) = line_of(self.solved, USUAL_MOVES), self.route
        ends = [USUAL_MOVES * save // SAVES_IN_A_GAME for save in range(SAVES_IN_A_GAME + 1)]
        bodies = [self.body(line[: ends[n + 1]], ends[n], n) for n in range(SAVES_IN_A_GAME)]
        random = Random(1)
        starts = {n: random.uniform(0, SAVES_IN_A_GAME) for n in range(1, GAMES_AT_ONCE + 1)}
        saves = [(at + n, who, body) for who, at in starts.items() for n, body in enumerate(bodies)]
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as http:
            for _, player, body in sorted(saves):
                http.request(method, path, body, {"Authorization": f"Bearer bench-{player}"})
                answer = http.getresponse()
                text = answer.read()
                assert answer.status == 200, text

    async def _store(self, moves: list[Action], revision: int) -> None:
        """Every player has saved these, as this client would have."""
        whole = moves[:ADDED] if self.adds else moves
        packed = pack_timed_moves(whole, [int(move.at_ms or 0) for move in whole])
        column, value = "", ""
        if self.adds:
            # The players' stored positions are of every age.
            ages = range(0, POSITION_EVERY, ADDED)
            each = ", ".join(f"'\\x{self._progress(moves, age).hex()}'" for age in ages)
            column, value = ", progress", f", (ARRAY[{each}]::bytea[])[1 + n % {len(ages)}]"
        async with one_connection(self.database_url) as connection:
            await connection.execute(
                f"""SET session_replication_role = replica;
                TRUNCATE attempts;
                INSERT INTO attempts (player_id, game, day, status, revision, moves, move_count,
                    started_at, first_save_ms, saved_at{column})
                SELECT md5(n::text)::uuid, game, day, 'playing', {revision}, '\\x{packed.hex()}',
                    {len(moves)}, now(), 0, now(){value}
                FROM dailies, generate_series(1, {PLAYERS}) n;
                ANALYZE attempts"""
            )

    def _progress(self, moves: list[Action], age: int) -> bytes:
        kept, seed = max(0, len(moves) - age), self.solved.seed
        progress = Progress.unpacked(
            GAME, seed, Progress.replayed(GAME, seed, moves[:kept]).packed()
        )
        progress.add(moves[kept:], [int(move.at_ms or 0) for move in moves[kept:]])
        return progress.packed(POSITION_EVERY)


async def measure_saves(folder: Path, solved: SolvedDeal) -> None:
    """Each side has servers of its own, since one log serves all of a server's databases."""
    release = check_out(LAST_RELEASE, folder / "saves-release")
    ours, theirs = [Stores(Settings(data_dir=str(folder / f"saves-{n}"))) for n in (1, 2)]
    with ours.running(brief=True), theirs.running(brief=True):
        async with install_of(ours.settings, solved, ranked=0, newcomers=PLAYERS) as install:
            await fill_like(install, release, theirs.settings)
            with (
                install.serving() as url,
                install.serving(rate_limits="on") as limited_url,
                release.serving(theirs.settings, release.folder, API, "/readyz") as their_url,
            ):
                adding = Saver(url, ours.settings.database_url, solved, adds=True)
                whole = Saver(url, ours.settings.database_url, solved, adds=False)
                released = Saver(their_url, theirs.settings.database_url, solved, adds=False)
                what = f"WAL for {SAVES_IN_A_GAME} saves of a game, against the release's"
                compare(what, await adding.log_bytes(), await released.log_bytes(), "B", "≤ 0.33")
                async with install.serving_bare_rows() as bare_url:
                    limited = replace(adding, url=limited_url)
                    await _measure_rates(adding, limited, whole, released, bare_url)


async def _measure_rates(
    adding: Saver, limited: Saver, whole: Saver, released: Saver, bare_url: str
) -> None:
    body = adding.body(line_of(adding.solved, USUAL_MOVES)[: EARLY + ADDED], EARLY, 1)
    bare = Load(bare_url, [f"/rows/{n} bench-{n}" for n in _in_no_order()], body)

    async def bare_rate() -> float:
        return (await bare.run(SECONDS)).rate

    turns = [bare_rate, partial(adding.rate_at, EARLY)]
    turns += [partial(each.rate_at, LATE) for each in (adding, limited, whole, released)]
    _warm_up, *rounds = [[await rate() for rate in turns] for _ in range(1 + ROUNDS)]
    baseline, early, late, counted, put, released_put = map(median, zip(*rounds, strict=True))
    what = f"adding {ADDED} moves to {LATE}"
    compare(f"{what}, against updating one row", late, baseline, "/s", "≥ 0.6")
    compare(f"{what}, against adding them to {EARLY}", late, early, "/s", "about 1")
    compare(f"{what} with rate limits on, against off", counted, late, "/s", "")
    compare(f"{what}, against the release's `PUT` of them all", late, released_put, "/s", "")
    compare("that `PUT`, against the release's", put, released_put, "/s", "≥ 0.9")


def _in_no_order() -> list[int]:
    return Random(1).sample(range(1, PLAYERS + 1), PLAYERS)
