from datetime import date

from litestar import Router

from service.calendar_changes.changes import CalendarChanges
from service.calendar_changes.shapes import CalendarChange, CalendarDay, CalendarQuery
from service.dailies.dailies import Dailies
from service.dailies.periods import parse_day, parse_month
from service.deals.offered import offered_game
from service.http.paging import GameInCursor, Page
from service.http.paths import Day, GameName
from service.http.rate_limits import RateLimit
from service.http.routing import get, put
from service.settings import Settings
from service.staff.auth import OwnerKey, ReadKey

CHANGES = RateLimit("changes to the calendar", 300)


def calendar_router(changes: CalendarChanges, dailies: Dailies, settings: Settings) -> Router:
    @get("/calendar", errors=["unknown_game"])
    async def list_calendar(_key: ReadKey, query: CalendarQuery) -> Page[CalendarDay]:
        """A month's dailies, by default this one's. It never shows a seed"""
        month = parse_month(query.month or f"{dailies.today():%Y-%m}")
        games = [offered_game(settings, query.game).name] if query.game else settings.games
        days = await changes.days(games, month.first, month.last)
        if after := query.place(tuple[date, GameInCursor]):
            days = [each for each in days if (each.day, each.game) > after]
        return query.page(days, lambda each: (each.day, each.game))

    @put(
        "/calendar/{game:str}/{day:str}",
        status=202,
        limit=CHANGES,
        errors=["unknown_game", "already_open"],
    )
    async def change_day(
        key: OwnerKey, game: GameName, day: Day, body: CalendarChange
    ) -> CalendarDay:
        """Give a day another level, or a chosen seed, once a worker has won such a deal"""
        name = offered_game(settings, game).name
        return await changes.ask(name, parse_day(day), body, key.name, dailies.today())

    return Router("/v1/admin", route_handlers=[list_calendar, change_day], tags=["Staff"])
