from litestar import Router

from service.http.rate_limits import RateLimit
from service.http.routing import post
from service.players.auth import ByAddress
from service.players.players import Players
from service.players.shapes import NewGuest, Registration

REGISTRATIONS = RateLimit("registrations", 300)


def players_router(players: Players) -> Router:
    @post("/players", status=201, limit=REGISTRATIONS)
    async def register(_sender: ByAddress, body: Registration) -> NewGuest:
        """Register a guest"""
        return await players.register(body.name)

    return Router("/v1", route_handlers=[register], tags=["Players"])
