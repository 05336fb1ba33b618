import hmac
from ipaddress import ip_address

from litestar import Router
from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service.dailies.dailies import Dailies
from service.http.admission import Lane
from service.http.requests import Request
from service.http.responses import Text
from service.http.routing import get
from service.operations.scrape import Scraper
from service.operations.shapes import Health, Readiness
from service.operations.upkeep import Upkeep
from service.players.auth import bearer_token
from service.problems import Problem, Unavailable
from service.settings import Settings
from service.stores.redis_link import RedisLink

# A proxy on the same machine makes every caller look local, but gives itself away by these.
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def operations_router(
    upkeep: Upkeep,
    redis: RedisLink,
    dailies: Dailies,
    scraper: Scraper,
    settings: Settings,
) -> Router:
    def readiness() -> Readiness:
        return Readiness(
            ready=dailies.are_ready(),
            postgres=upkeep.postgres_up,
            redis=redis.up,
            days_in_hand=dailies.days_in_hand(),
        )

    @get("/healthz", lane=Lane.MEMORY)
    async def get_health() -> Health:
        """The process lives"""
        return Health(alive=True)

    @get("/readyz", lane=Lane.MEMORY)
    async def get_readiness() -> Readiness:
        """Today's dailies can be served"""
        state = readiness()
        if not state.ready:
            games = ", ".join(game for game, days in state.days_in_hand.items() if not days)
            raise Unavailable(f"No worker has solved today's daily of {games}.", **asdict(state))
        return state

    @get("/metrics", errors=["unauthorized"], lane=Lane.MEMORY)
    async def get_metrics(request: Request) -> Text:
        """Prometheus metrics"""
        _check_may_scrape(request, settings.metrics_token)
        text = await scraper.scrape(readiness())
        return Text(body=text, headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})

    return Router("/", route_handlers=[get_health, get_readiness, get_metrics], tags=["Operations"])


def _check_may_scrape(request: Request, token: str | None) -> None:
    if token:
        if not hmac.compare_digest((bearer_token(request) or "").encode(), token.encode()):
            raise Problem("unauthorized", "Send WINNABLE_METRICS_TOKEN as the bearer token.")
    elif not _is_loopback(request) or any(name in request.headers for name in PROXY_HEADERS):
        raise Problem("unauthorized", "Without WINNABLE_METRICS_TOKEN, only this machine may ask.")


def _is_loopback(request: Request) -> bool:
    if request.client is None:
        return False
    address = ip_address(request.client.host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
