"""The jobs. Neither their arguments nor their log lines ever hold a seed."""

import asyncio
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import structlog

from engine import GAMES, Game, Undo, deal, solvers
from service.dailies.calendar import Calendar
from service.deals.pool import Deals, Purpose, SolvedDeal, SolverWork
from service.runtime.clock import Clock
from service.settings import Settings
from service.stores.database import Database
from workers.plan import Job, Priority, plan

# Long enough that nearly every winnable deal is won, so the hard ones become dailies too.
CANDIDATE_SECONDS = 10.0
# While today has no daily, players are waiting.
HURRIED_SECONDS = 2.0
QUICK_PAR_SECONDS = 0.25
PAR_SECONDS = 5.0
# A job draws no new candidate after this long, and is planned again.
DRAWING_SECONDS = 15.0
# Nor does it wait longer than this for a first compile, which goes on without it.
COMPILE_SECONDS = 25.0
PARS_PLANNED = 64
SEED_BYTES = 16

T = TypeVar("T")
log = structlog.get_logger()


class Jobs:
    def __init__(self, database: Database, settings: Settings, clock: Clock) -> None:
        self._deals = Deals(database)
        self._calendar = Calendar(database, settings, clock)
        self._clock = clock
        # One search at a time bounds a worker's memory.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="solver")

    async def wanted(self) -> list[Job]:
        """Give solved deals their days, and say what is still to do."""
        gaps = await self._calendar.fill()
        stock = await self._deals.new_game_stock()
        return plan(gaps, stock, await self._calendar.quick_pars(PARS_PLANNED), self._clock())

    async def solve(self, game_name: str, purpose: str, priority: int) -> None:
        """A daily: random seed, deal, solve and replay, store. `wanted` then gives it a day."""
        if (game_name, purpose, priority) not in [job.arguments for job in await self.wanted()]:
            return
        game = GAMES[game_name]
        seconds = HURRIED_SECONDS if priority <= Priority.FIRST_NEW_GAME else CANDIDATE_SECONDS
        if not await self._has_loaded(game):
            return
        deadline = time.monotonic() + DRAWING_SECONDS
        while time.monotonic() < deadline:
            seed = secrets.token_hex(SEED_BYTES)
            found = await self._search(game_name, seed, seconds)
            if found.verdict == "won":
                level = solvers.difficulty(game, found.work)
                solved = SolvedDeal(game, seed, found.moves, found.work, level)
                await self._deals.add(solved, Purpose(purpose))
                log.info("deal_solved", game=game_name, purpose=purpose, difficulty=level)
                return

    async def shorten(self, deal_id: int, _priority: int) -> None:
        if (stored := await self._calendar.to_shorten(deal_id)) is None:
            return
        game, seed, moves = stored
        if not await self._has_loaded(game):
            return
        steps = [move for move in moves if not isinstance(move, Undo)]
        shorter = await self._off_loop(
            lambda stop: solvers.shorten(deal(game, seed), steps, PAR_SECONDS, stop)
        )
        await self._calendar.set_par(deal_id, shorter)
        log.info("par_shortened", game=game.name, moves_saved=len(steps) - len(shorter))

    async def _has_loaded(self, game: Game) -> bool:
        try:
            await asyncio.wait_for(self._off_loop(lambda _: solvers.load(game)), COMPILE_SECONDS)
        except TimeoutError:
            log.info("still_compiling", game=game.name)
            return False
        return True

    async def _search(self, game_name: str, seed: str, seconds: float) -> solvers.Solution:
        table = deal(GAMES[game_name], seed)
        found = await self._off_loop(
            lambda stop: solvers.solve(table, seconds, QUICK_PAR_SECONDS, stop)
        )
        await self._deals.count_work(SolverWork(game_name, found.verdict, 1, found.seconds))
        return found

    async def _off_loop(self, work: Callable[[solvers.Stop], T]) -> T:
        """Cancelling a job does not stop a thread, so the search is told as well."""
        stop = solvers.Stop()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work, stop)
        finally:
            stop.set()
