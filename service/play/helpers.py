"""A process of its own for slow work, so that no flood of it holds up the API."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import structlog

from service.play import hint_process

T = TypeVar("T")
log = structlog.get_logger()


class Busy(Exception):
    """Others' tasks took the time."""


class OutOfService(Exception):
    """The process is still starting or loading, or the task failed."""


class HelperProcess:
    """It does one thing at a time, and is started again if it dies."""

    def __init__(self, games: tuple[str, ...], *, with_lookaheads: bool) -> None:
        self._to_load = games, with_lookaheads
        self._pool: ProcessPoolExecutor | None = None
        self._started = asyncio.Event()
        self._free = asyncio.Lock()
        self._may_load = False

    def start(self) -> None:
        context, loop = multiprocessing.get_context("spawn"), asyncio.get_running_loop()
        self._pool = ProcessPoolExecutor(1, context, hint_process.begin)
        self._started = started = asyncio.Event()
        first_task = loop.run_in_executor(self._pool, int)
        first_task.add_done_callback(_failure)
        first_task.add_done_callback(lambda _: started.set())
        if self._may_load:
            self.load()

    def load(self) -> None:
        self._may_load = True
        if self._pool:
            try:
                self._pool.submit(hint_process.start_loading, *self._to_load)
            except BrokenProcessPool:
                self.start()

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            # Shutting down alone would wait for a compile to end.
            for process in list(pool._processes.values()):
                process.kill()
            pool.shutdown(cancel_futures=True)

    async def ask(self, start_by: float, end_by: float, task: Callable[..., T], *given: Any) -> T:
        """The deadlines are on the event loop's clock."""
        if not self._started.is_set():
            raise OutOfService
        if asyncio.get_running_loop().time() >= start_by:
            raise Busy
        try:
            async with asyncio.timeout_at(start_by):
                await self._free.acquire()
        except TimeoutError:
            raise Busy from None
        # The process stays taken until the task ends, even if nobody waits for it any more.
        running = asyncio.create_task(self._run(task, *given))
        running.add_done_callback(_failure)
        try:
            async with asyncio.timeout_at(end_by):
                return await asyncio.shield(running)
        except TimeoutError:
            raise OutOfService from None

    async def _run(self, task: Callable[..., T], *given: Any) -> T:
        try:
            if self._pool is None:
                raise OutOfService
            return await asyncio.get_running_loop().run_in_executor(self._pool, task, *given)
        except (OutOfService, hint_process.NotLoaded):
            pass
        except BrokenProcessPool:
            if self._pool:
                log.warning("hint_process_ended")
                self.start()
        except Exception:
            log.exception("hint_failed", task=task.__name__)
        finally:
            self._free.release()
        raise OutOfService


def _failure(task: asyncio.Future[Any]) -> object:
    """Asking for it keeps asyncio from logging a failure that nobody waited for."""
    return task.cancelled() or task.exception()
