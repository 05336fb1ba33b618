"""Rate limits, counted in Redis so that every process shares them. They fail open."""

import math
import time
from uuid import UUID

from limits import RateLimitItemPerMinute
from limits.aio.storage import RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter

from service.problems import Problem
from service.runtime.metrics import UNCHECKED_LIMITS
from service.stores.redis_link import RedisAway, RedisLink


class RateLimit:
    """Requests a minute for a player, and for an address, which may be a whole school.

    Routes whose limits have the same `words` share one count.
    """

    def __init__(self, words: str, for_player: int, for_address: int | None = None) -> None:
        self.words = words
        self.for_player = RateLimitItemPerMinute(for_player)
        self.for_address = RateLimitItemPerMinute(for_address or for_player)


class RateLimiter:
    def __init__(self, redis: RedisLink, enabled: bool) -> None:
        self.enabled = enabled
        self._redis = redis
        storage = RedisStorage(
            "async+redis://",
            implementation="redispy",
            key_prefix="winnable:limits",
            connection_pool=redis.client.connection_pool,  # type: ignore[arg-type]
        )
        self._limiter = FixedWindowRateLimiter(storage)

    async def spend(self, rate_limit: RateLimit, who: UUID | str) -> None:
        """`who` is a player's id, or else an address."""
        if not self.enabled:
            return
        limit = rate_limit.for_player if isinstance(who, UUID) else rate_limit.for_address
        key = rate_limit.words, str(who)
        try:
            if await self._redis.ask(lambda: self._limiter.hit(limit, *key)):
                return
            window = await self._redis.ask(lambda: self._limiter.get_window_stats(limit, *key))
        except RedisAway:
            UNCHECKED_LIMITS.inc()
            return
        raise Problem(
            "rate_limited",
            f"The limit is {limit.amount} {rate_limit.words} a minute.",
            retry_after=max(1, math.ceil(window.reset_time - time.time())),
        )
