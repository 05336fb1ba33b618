"""Rate limits, counted in Redis so that every process shares them. They fail open."""

import math
import time
from enum import Enum
from uuid import UUID

from limits import RateLimitItemPerMinute
from limits.aio.storage import RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter

from service.problems import Problem
from service.runtime.metrics import UNCHECKED_LIMITS
from service.stores.redis_link import RedisAway, RedisLink


class Allowance(Enum):
    """Requests a minute for a player, and for an address, which may be a whole school."""

    REGISTRATIONS = ("registrations", 300, 300)
    WINS = ("wins", 120, 120)
    HINTS = ("hints", 120, 1200)
    POSITIONS = ("positions", 600, 6000)
    DEALS = ("new games", 60, 600)
    CALENDAR = ("lists of dailies won", 120, 120)
    ACCOUNT = ("account requests", 30, 30)

    def __init__(self, words: str, for_player: int, for_address: int) -> None:
        self.words = words
        self.for_player = RateLimitItemPerMinute(for_player)
        self.for_address = RateLimitItemPerMinute(for_address)


class RateLimits:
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

    async def spend(self, allowance: Allowance, who: UUID | str) -> None:
        """`who` is a player's id, or else an address."""
        if not self.enabled:
            return
        limit = allowance.for_player if isinstance(who, UUID) else allowance.for_address
        key = allowance.name, str(who)
        try:
            if await self._redis.ask(lambda: self._limiter.hit(limit, *key)):
                return
            window = await self._redis.ask(lambda: self._limiter.get_window_stats(limit, *key))
        except RedisAway:
            UNCHECKED_LIMITS.inc()
            return
        raise Problem(
            "rate_limited",
            f"The limit is {limit.amount} {allowance.words} a minute.",
            retry_after=max(1, math.ceil(window.reset_time - time.time())),
        )
