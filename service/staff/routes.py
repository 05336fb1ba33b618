from litestar import Router

from service.http.paging import Page
from service.http.routing import get
from service.staff.auth import ReadKey
from service.staff.log import read_log
from service.staff.shapes import LogEntry, LogQuery, StaffKey
from service.stores.database import Database


def staff_router(database: Database) -> Router:
    @get("/key")
    async def get_key(key: ReadKey) -> StaffKey:
        """The name and role of the key in use"""
        return key

    @get("/log")
    async def list_log(_key: ReadKey, query: LogQuery) -> Page[LogEntry]:
        """What staff have done, newest first"""
        return await read_log(database, query)

    return Router("/v1/admin", route_handlers=[get_key, list_log], tags=["Staff"])
