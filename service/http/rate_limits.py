"""Rate limits, counted in Redis so that every process shares them, or else in each process."""

import math
import time
from dataclasses import dataclass
from uuid import UUID

from cachetools import TTLCache

from service.problems import Problem
from service.runtime.metrics import UNCHECKED_LIMITS
from service.stores.batches import Batches
from service.stores.redis_link import RedisAway, RedisLink

MINUTE = 60
SENDERS_COUNTED_HERE = 100_000

# Adds each cost to its key. Answers each count, with the milliseconds left of its minute.
_COUNT = f"""
local answers = {{}}
for number, key in ipairs(KEYS) do
  local count = redis.call('INCRBY', key, ARGV[number])
  local ms_left = redis.call('PTTL', key)
  if ms_left < 0 then
    ms_left = {1000 * MINUTE}
    redis.call('PEXPIRE', key, ms_left)
  end
  answers[number] = {{count, ms_left}}
end
return answers"""


class RateLimit:
    """Requests a minute for a player, and for an address, which may be a whole school.

    Routes whose limits have the same `words` share one count.
    """

    def __init__(self, words: str, for_player: int, for_address: int | None = None) -> None:
        self.words = words
        self.for_player = for_player
        self.for_address = for_address or for_player


@dataclass
class _Window:
    ends_at: float
    requests: int = 0


class RateLimiter:
    """Requests that arrive together share one call. A call for each would double a save's cost."""

    def __init__(self, redis: RedisLink, enabled: bool) -> None:
        self.enabled = enabled
        self._redis = redis
        self._script = redis.client.register_script(_COUNT)
        self._counts = Batches(self._count_in_redis)
        self._own_windows: TTLCache[str, _Window] = TTLCache(SENDERS_COUNTED_HERE, MINUTE)

    async def spend(self, rate_limit: RateLimit, who: UUID | str, cost: int = 1) -> None:
        """`who` is a player's id, or else an address. With a `cost` of 0 it only checks."""
        if not self.enabled:
            return
        limit = rate_limit.for_player if isinstance(who, UUID) else rate_limit.for_address
        key = f"winnable:limits:{rate_limit.words}:{who}"
        try:
            count, ms_left = await self._counts.ask((key, cost))
        except RedisAway:
            count, ms_left = self._count_here(key, cost)
        if count > limit:
            detail = f"The limit is {limit} {rate_limit.words} a minute."
            raise Problem("rate_limited", detail, retry_after=max(1, math.ceil(ms_left / 1000)))

    async def _count_in_redis(self, asked: list[tuple[str, int]]) -> list[tuple[int, float]]:
        keys, costs = zip(*asked, strict=True)
        counts: list[tuple[int, float]] = await self._redis.ask(lambda: self._script(keys, costs))
        return counts

    def _count_here(self, key: str, cost: int) -> tuple[int, float]:
        UNCHECKED_LIMITS.inc()
        now = time.monotonic()
        own = self._own_windows.setdefault(key, _Window(ends_at=now + MINUTE))
        own.requests += cost
        return own.requests, 1000 * (own.ends_at - now)
