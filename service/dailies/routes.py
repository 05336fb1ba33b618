from functools import lru_cache

from litestar import Router, get
from litestar.params import FromPath
from litestar.response.base import ASGIResponse
from msgspec.structs import asdict

from engine import GAMES, Play, deal, layout_of
from service.dailies.dailies import Dailies
from service.dailies.periods import parse_day
from service.dailies.shapes import ArchiveQuery, Daily, DailySummary, GameGuide
from service.deals.offered import offered_game
from service.http.documented import documented
from service.http.paging import Page, Paging
from service.http.requests import Call, read_query
from service.http.responses import Cacheable, json_response
from service.runtime.clock import Clock
from service.settings import Settings

DAILY_ERRORS = "unknown_game not_open_yet no_daily"
HOUR_SECONDS = 3600
DAY_SECONDS = 24 * HOUR_SECONDS
# A cache starts counting when the answer reaches it, which is later than now.
TRANSIT_SECONDS = 2


def dailies_router(dailies: Dailies, settings: Settings, clock: Clock) -> Router:
    def until_midnight(daily: DailySummary) -> int:
        return max(0, int((daily.closes_at - clock()).total_seconds()) - TRANSIT_SECONDS)

    @get(
        "/games",
        opt=documented(
            "The games, with rules and tips", Page[GameGuide], query=Paging, cacheable=True
        ),
    )
    async def list_games(request: Call) -> ASGIResponse:
        guides = [GameGuide.of(GAMES[name]) for name in settings.games]
        return Cacheable(read_query(request, Paging).cut(guides)).answer(request, HOUR_SECONDS)

    @get(
        "/dailies",
        opt=documented("Today's daily of every game", Page[Daily], query=Paging, cacheable=True),
    )
    async def list_todays_dailies(request: Call) -> ASGIResponse:
        today = dailies.today()
        found = [daily for game in settings.games if (daily := await dailies.find(game, today))]
        seconds = until_midnight(found[0]) if len(found) == len(settings.games) else 0
        return _encoded_list(tuple(found), read_query(request, Paging)).answer(request, seconds)

    @get(
        "/dailies/{game:str}",
        opt=documented(
            "A game's archive, newest first",
            Page[DailySummary],
            query=ArchiveQuery,
            errors="unknown_game",
        ),
    )
    async def list_archive(request: Call, game: FromPath[str]) -> ASGIResponse:
        query = read_query(request, ArchiveQuery)
        return json_response(await dailies.archive(offered_game(settings, game), query))

    @get(
        "/dailies/{game:str}/{day:str}",
        opt=documented("A daily", Daily, errors=DAILY_ERRORS, cacheable=True),
    )
    async def get_daily(request: Call, game: FromPath[str], day: FromPath[str]) -> ASGIResponse:
        daily = await named_daily(dailies, settings, game, day)
        seconds = until_midnight(daily) if day == "today" else DAY_SECONDS
        return _encoded(daily).answer(request, seconds)

    @get(
        "/dailies/{game:str}/{day:str}/solution",
        opt=documented(
            "The solver's win, once the day has stopped ranking",
            Play,
            errors=f"{DAILY_ERRORS} still_open",
            cacheable=True,
        ),
    )
    async def get_solution(request: Call, game: FromPath[str], day: FromPath[str]) -> ASGIResponse:
        daily = await named_daily(dailies, settings, game, day)
        return Cacheable(await dailies.solution(daily)).answer(request, DAY_SECONDS)

    handlers = [list_games, list_todays_dailies, list_archive, get_daily, get_solution]
    return Router("/v1", route_handlers=handlers, tags=["Dailies"])


async def named_daily(dailies: Dailies, settings: Settings, game: str, day: str) -> DailySummary:
    """The daily at a URL's game, and its date or `today`."""
    offered = offered_game(settings, game)
    return await dailies.get(offered, dailies.today() if day == "today" else parse_day(day))


def with_layout(daily: DailySummary) -> Daily:
    return Daily(**asdict(daily), layout=layout_of(deal(GAMES[daily.game], daily.seed)))


@lru_cache(maxsize=512)
def _encoded(daily: DailySummary) -> Cacheable:
    return Cacheable(with_layout(daily))


@lru_cache(maxsize=16)
def _encoded_list(dailies: tuple[DailySummary, ...], paging: Paging) -> Cacheable:
    return Cacheable(paging.cut([with_layout(daily) for daily in dailies]))
