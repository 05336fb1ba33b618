"""Redis, which may be lost at any moment.

After one failure nothing waits on it again until `probe` has seen it answer, so a frozen server
costs one short timeout and not one for each call.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog
from redis.asyncio import Redis
from redis.exceptions import RedisError

PATIENCE_SECONDS = 0.4

T = TypeVar("T")
log = structlog.get_logger()


class RedisAway(Exception):
    pass


class RedisLink:
    def __init__(self, url: str) -> None:
        self.client: Redis = Redis.from_url(url)
        self.up = True

    async def ask(self, call: Callable[[], Awaitable[T]], seconds: float | None = None) -> T:
        if not self.up:
            raise RedisAway
        try:
            async with asyncio.timeout(seconds or PATIENCE_SECONDS):
                return await call()
        except (RedisError, OSError) as error:
            self._lose(error)
            raise RedisAway from error

    async def probe(self) -> None:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                # A write, since a full or read-only server still answers a ping.
                await self.client.set("winnable:probe", 1, ex=60)
        except (RedisError, OSError) as error:
            self._lose(error)
        else:
            if not self.up:
                log.info("redis_back")
            self.up = True

    def _lose(self, error: Exception) -> None:
        if self.up:
            log.warning("redis_away", cause=str(error) or "it did not answer in time")
        self.up = False
