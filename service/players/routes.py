from litestar import Router, post
from litestar.response.base import ASGIResponse

from service.http.documented import documented
from service.http.requests import Call, read_body
from service.http.responses import json_response
from service.players.auth import Door
from service.players.players import Players
from service.players.shapes import NewGuest, Registration


def players_router(players: Players, door: Door) -> Router:
    @post(
        "/players",
        opt=documented(
            "Register a guest", NewGuest, statuses=(201,), body=Registration, errors="rate_limited"
        ),
    )
    async def register(request: Call) -> ASGIResponse:
        await door.newcomer(request)
        registration = await read_body(request, Registration)
        return json_response(await players.register(registration.name), 201)

    return Router("/v1", route_handlers=[register], tags=["Players"])
