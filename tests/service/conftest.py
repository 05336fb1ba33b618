from contextlib import AsyncExitStack, nullcontext
from unittest.mock import patch

import httpx
import pytest

from service.backend import Backend
from service.settings import Settings
from tests.service.apps import lent_app
from tests.service.site import METRICS_TOKEN, NOON, SIGN_IN, Clock, Site

DEFAULTS = {"games": ("wasp",), "days_back": 2, "days_ahead": 1, "rate_limits": "off"} | SIGN_IN
# The tests' players all send the solver's own moves, which the default would hold as borrowed.
DEFAULTS["hold"] = ("too_fast", "burst")
DEFAULTS["league"] = "off"
DEFAULTS["metrics_token"] = METRICS_TOKEN


@pytest.fixture
async def open_site(request, stores):
    """Opens a service on this test's stores. A second one is another process of the same."""
    is_blank = request.node.get_closest_marker("unmigrated")
    async with AsyncExitStack() as stack:

        async def open_one(now=NOON, filled=True, sender="127.0.0.1", **settings):
            urls = {"database_url": stores.database_url, "redis_url": stores.redis_url}
            backend = Backend(Settings(**urls | DEFAULTS | settings), Clock(now))
            # Finding that there is nothing to migrate would take a connection of its own.
            is_migrated = backend.database.url == stores.database_url and not is_blank
            with patch("service.backend.migrate") if is_migrated else nullcontext():
                await stack.enter_async_context(backend.running())
            app = stack.enter_context(lent_app(backend))
            transport = httpx.ASGITransport(app, client=(sender, 50000))
            http = httpx.AsyncClient(transport=transport, base_url="http://winnable.test")
            site = Site(backend, await stack.enter_async_context(http))
            if filled:
                await site.fill()
            return site

        yield open_one


@pytest.fixture
async def site(open_site):
    return await open_site()
