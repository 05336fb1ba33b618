from litestar import Router

from service.events.events import Events
from service.events.shapes import EventPage
from service.http.paging import Paging
from service.http.routing import get
from service.staff.auth import ReadKey


def events_router(events: Events) -> Router:
    @get("/events")
    async def list_events(_key: ReadKey, query: Paging) -> EventPage:
        """The events of the last 30 days, oldest first"""
        return await events.page(query)

    return Router("/v1/admin", route_handlers=[list_events], tags=["Staff"])
