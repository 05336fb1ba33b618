"""Lets many requests for the same thing share one read, and never a stale one."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from service.stores.batches import answer_all

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class SharedReads(Generic[Key, Value]):
    """A caller only ever joins a read that has not begun, so it sees all that came before it."""

    def __init__(self, read: Callable[[Key], Awaitable[Value]]) -> None:
        self._read = read
        self._waiting: dict[Key, list[asyncio.Future[Value]]] = {}
        self._readers: dict[Key, asyncio.Task[None]] = {}

    def get(self, key: Key) -> asyncio.Future[Value]:
        answer: asyncio.Future[Value] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append(answer)
        if key not in self._readers:
            self._readers[key] = asyncio.create_task(self._serve(key))
        return answer

    async def _serve(self, key: Key) -> None:
        async def read_for(callers: int) -> list[Value]:
            return [await self._read(key)] * callers

        try:
            while callers := self._waiting.pop(key, None):
                await answer_all(callers, read_for(len(callers)))
        finally:
            del self._readers[key]
