"""Ending background tasks."""

import asyncio
from collections.abc import Iterable
from typing import Any

INSIST_SECONDS = 1.0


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
