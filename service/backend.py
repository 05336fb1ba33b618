"""Every feature, joined to its stores. The API and `winnable admin` both start here."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from service.dailies.dailies import Dailies
from service.deals.pool import Deals
from service.http.rate_limits import RateLimiter
from service.leaderboards.index import BoardIndex
from service.leaderboards.pages import Pages
from service.leaderboards.ranks import Ranks
from service.leaderboards.rebuild import Rebuilds
from service.leaderboards.standings import Standings
from service.leaderboards.stats import Stats
from service.leaderboards.outbox import Sync
from service.me.accounts import Accounts
from service.me.history import History
from service.moderation.moderation import Moderation
from service.operations.upkeep import Upkeep
from service.play.hints import Hints
from service.players.auth import Auth
from service.players.players import Players
from service.runtime.clock import Clock, system_clock
from service.settings import Settings
from service.stores.database import Database
from service.stores.migrations import migrate
from service.stores.redis_link import RedisLink
from service.wins.wins import Wins


class Backend:
    def __init__(self, settings: Settings, clock: Clock = system_clock) -> None:
        assert settings.database_url
        assert settings.redis_url
        self.settings, self.clock = settings, clock
        self.database = database = Database(settings.database_url)
        self.redis = RedisLink(settings.redis_url)

        self.deals = Deals(database)
        self.dailies = Dailies(database, settings, clock)
        self.players = Players(database, clock)
        limiter = RateLimiter(self.redis, enabled=settings.rate_limits == "on")
        self.auth = Auth(self.players, limiter, settings)

        self.index = index = BoardIndex(self.redis)
        standings = Standings(database)
        self.sync = Sync(database, index)
        self.rebuilds = Rebuilds(database, index)
        self.pages = Pages(index, standings, self.sync, self.rebuilds)
        self.stats = Stats(database)
        ranks = Ranks(index, standings, self.sync, self.rebuilds)

        self.wins = Wins(database, ranks, settings, clock)
        self.accounts = Accounts(database, self.players, self.sync, clock)
        self.history = History(database, self.dailies, ranks, settings, clock)
        self.moderation = Moderation(database, self.players, self.sync, clock)
        self.hints = Hints(settings.games)
        self.upkeep = Upkeep(self.redis, self.dailies, self.sync)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await migrate(self.database.url)
        async with self.database.connected(), self.redis.client, self.upkeep.running():
            try:
                yield
            finally:
                self.hints.close()
                await self.rebuilds.stop()
