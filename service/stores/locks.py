"""Waiting for a lock in Postgres, without holding up those who do not need it.

A request that waited in Postgres would keep its pooled connection, and ten of those would stall
every route. So Postgres soon gives up, and the work is rolled back and run again after a pause.
The same mends a deadlock.

Deadlocks stay rare because every transaction takes its locks in this order: sign-in subjects,
players by id, clubs by id, `Lock.EVENTS`, and then any other row.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from service.problems import Unavailable

# How long one try may wait in Postgres, and how long all the tries may take.
LOCK_WAIT_MS = 50
PATIENCE_SECONDS = 20
FIRST_PAUSE_SECONDS = 0.01
LONGEST_PAUSE_SECONDS = 0.25

Result = TypeVar("Result")
Pause = Callable[[float], Awaitable[None]]


class Locked(Unavailable):
    """The transaction was rolled back, since another has a lock that it needs."""

    def __init__(self) -> None:
        super().__init__("Another change to the same thing is under way. Send the request again.")


@dataclass(eq=False, slots=True)
class _Work:
    task: object
    pause: Pause
    outer: "_Work | None"
    has_committed: bool = False


_work: ContextVar[_Work | None] = ContextVar("work", default=None)
_waiting: set[_Work] = set()


async def retry_when_locked(
    run: Callable[[], Awaitable[Result]], pause: Pause | None = None
) -> Result:
    """Run it again each time that it raises `Locked`, unless a transaction of it has committed.

    Calls inside `run` inherit `pause`, with which a request gives up its place while it waits.
    """
    outer = _current_work()
    pause = pause or (outer.pause if outer else asyncio.sleep)
    work = _Work(asyncio.current_task(), pause, outer)
    deadline, seconds = monotonic() + PATIENCE_SECONDS, FIRST_PAUSE_SECONDS
    token = _work.set(work)
    try:
        while True:
            try:
                return await run()
            except Locked as locked:
                if work.has_committed or monotonic() > deadline:
                    raise Unavailable(locked.detail) from locked
            _waiting.add(work)
            await pause(seconds * random.uniform(0.5, 1.5))
            # The more that wait, the rarer their tries, so that together they use one connection.
            longest = max(LONGEST_PAUSE_SECONDS, len(_waiting) * LOCK_WAIT_MS / 1000)
            seconds = min(2 * seconds, longest, PATIENCE_SECONDS / 4)
    finally:
        _waiting.discard(work)
        _work.reset(token)


def will_be_retried() -> bool:
    work = _current_work()
    return work is not None and not work.has_committed


def note_commit() -> None:
    work = _current_work()
    while work:
        work.has_committed = True
        work = work.outer


def _current_work() -> _Work | None:
    """A task inherits the context of the request that started it, but is no part of its work."""
    work = _work.get()
    return work if work and work.task is asyncio.current_task() else None
