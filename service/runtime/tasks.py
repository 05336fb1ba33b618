"""Running and ending background tasks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

import structlog

from service.problems import Unavailable

INSIST_SECONDS = 1.0

Duty = Callable[[], Awaitable[object]]

log = structlog.get_logger()


@asynccontextmanager
async def repeating(*duties: tuple[Duty, float]) -> AsyncIterator[None]:
    """During the block, do each duty again and again, after a pause of its own seconds."""
    tasks = [asyncio.create_task(_repeat(duty, seconds)) for duty, seconds in duties]
    try:
        yield
    finally:
        await cancel_all(tasks)


async def _repeat(duty: Duty, seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await duty()
        except Unavailable:
            continue
        except Exception:
            log.exception("upkeep_failed")


async def cancel_all(tasks: Iterable[asyncio.Future[Any]]) -> None:
    """Returns once all have ended.

    On Python 3.11, `wait_for` drops a cancellation that comes just as its result does, and both
    drivers use it. So a task that runs on is cancelled again.
    """
    pending = set(tasks)
    while pending:
        for task in pending:
            task.cancel()
        _, pending = await asyncio.wait(pending, timeout=INSIST_SECONDS)
