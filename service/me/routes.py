from litestar import Router, delete, get, patch, post
from litestar.response import Stream
from litestar.response.base import ASGIResponse

from service.http.documented import documented
from service.http.paging import Page, Paging
from service.http.rate_limits import Allowance
from service.http.requests import Call, read_body, read_query
from service.http.responses import JSON, json_response
from service.me.accounts import Accounts
from service.me.export import export
from service.me.history import History
from service.me.shapes import DailiesQuery, DailyWon, Export, GameStats, Link, Rename, WinsQuery
from service.players.auth import Door
from service.players.shapes import NewToken, Player
from service.stores.database import Database
from service.wins.shapes import Win


def account_router(accounts: Accounts, database: Database, door: Door) -> Router:
    @get("/", opt=documented("The player", Player, token="required"))
    async def get_me(request: Call) -> ASGIResponse:
        return json_response(await door.player(request))

    @patch(
        "/",
        opt=documented(
            "Rename", Player, body=Rename, token="required", errors="banned rate_limited"
        ),
    )
    async def rename(request: Call) -> ASGIResponse:
        player = await door.player(request, Allowance.ACCOUNT)
        wish = await read_body(request, Rename)
        return json_response(await accounts.rename(player.id, wish.name))

    @delete("/", opt=documented("Erase the player", None, statuses=(204,), token="required"))
    async def delete_me(request: Call) -> None:
        player = await door.player(request)
        await accounts.delete(player.id, await door.jwt_issued_at(request))

    @post(
        "/tokens",
        opt=documented(
            "Another token, for a second device",
            NewToken,
            statuses=(201,),
            token="required",
            errors="banned rate_limited",
        ),
    )
    async def add_token(request: Call) -> ASGIResponse:
        player = await door.player(request, Allowance.ACCOUNT)
        return json_response(NewToken(await accounts.add_token(player.id)), 201)

    @post(
        "/link",
        opt=documented(
            "Merge a guest into the signed-in player. It is safe to retry",
            Player,
            body=Link,
            token="required",
            errors="cannot_link rate_limited",
        ),
    )
    async def link_guest(request: Call) -> ASGIResponse:
        player = await door.player(request, Allowance.ACCOUNT)
        link = await read_body(request, Link)
        return json_response(await accounts.link(player, link.guest_token))

    @get(
        "/export",
        opt=documented(
            "All that is stored about the player", Export, token="required", errors="rate_limited"
        ),
    )
    async def export_me(request: Call) -> Stream:
        player = await door.player(request, Allowance.ACCOUNT)
        return Stream(await export(database, player), media_type=JSON)

    handlers = [get_me, rename, delete_me, add_token, link_guest, export_me]
    return Router("/v1/me", route_handlers=handlers, tags=["Players"])


def history_router(history: History, door: Door) -> Router:
    @get(
        "/dailies",
        opt=documented(
            "Each daily won, newest first",
            Page[DailyWon],
            query=DailiesQuery,
            token="required",
            errors="unknown_game rate_limited",
        ),
    )
    async def list_my_dailies(request: Call) -> ASGIResponse:
        player = await door.player(request, Allowance.CALENDAR)
        return json_response(await history.dailies(player.id, read_query(request, DailiesQuery)))

    @get(
        "/stats",
        opt=documented(
            "Bests and streaks, by game", Page[GameStats], query=Paging, token="required"
        ),
    )
    async def list_my_stats(request: Call) -> ASGIResponse:
        player = await door.player(request)
        return json_response(read_query(request, Paging).cut(await history.stats(player.id)))

    @get(
        "/wins",
        opt=documented(
            "Every win, newest first",
            Page[Win],
            query=WinsQuery,
            token="required",
            errors="unknown_game",
        ),
    )
    async def list_my_wins(request: Call) -> ASGIResponse:
        player = await door.player(request)
        return json_response(await history.wins(player.id, read_query(request, WinsQuery)))

    handlers = [list_my_dailies, list_my_stats, list_my_wins]
    return Router("/v1/me", route_handlers=handlers, tags=["Players"])
