"""Who sent a request, and whether they may send another.

A route asks by giving an argument one of the types at the end of this file.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Annotated, Any
from uuid import UUID

from service.http.gateway import log_fields
from service.http.rate_limits import RateLimit, RateLimiter
from service.http.requests import Request, header, sender_address
from service.http.routing import Reader, turn_of
from service.players.players import Players, banned
from service.players.shapes import Player
from service.players.sign_in import SignIn
from service.problems import Problem
from service.settings import Settings

# Hints and positions need nothing else from Postgres, and must not wait long for it.
OPTIONAL_LOOKUP_SECONDS = 0.25

# A player's id, or else an address.
Sender = UUID | str


def bearer_token(request: Request) -> str | None:
    scheme, _, token = (header(request, b"authorization") or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


class Auth:
    def __init__(self, players: Players, limiter: RateLimiter, settings: Settings) -> None:
        self.limiter = limiter
        self._players = players
        self._sign_in = SignIn(settings)

    async def admit(self, request: Request, sender: Sender, limit: RateLimit | None) -> None:
        """Count the request against the sender's limit, and wait behind their earlier ones."""
        turn = turn_of(request)
        try:
            if limit:
                await self.limiter.spend(limit, sender)
        except Problem:
            if turn:
                await turn.wait_to_refuse(sender)
            raise
        if turn:
            await turn.is_for(sender)

    async def player(self, request: Request, limit: RateLimit | None = None) -> Player:
        player = await self._identify(request)
        await self.admit(request, player.id, limit)
        return player

    async def unbanned(self, request: Request, limit: RateLimit | None) -> Player:
        player = await self.player(request, limit)
        if player.banned:
            raise banned()
        return player

    async def _identify(self, request: Request) -> Player:
        token = bearer_token(request)
        if not token:
            raise Problem("unauthorized", "Send a token, as `Authorization: Bearer TOKEN`.")
        if _is_jwt(token):
            player = await self._players.by_subject(await self._sign_in.subject_of(token))
        else:
            player = await self._players.by_token(token)
        if player is None:
            raise Problem("unauthorized", "The token is unknown, or its player was deleted.")
        log_fields(request.scope)["player"] = str(player.id)
        return player

    async def player_if_any(self, request: Request, limit: RateLimit | None) -> Player | None:
        if bearer_token(request):
            return await self.player(request, limit)
        if limit:
            await self.address(request, limit)
        return None

    async def anyone(self, request: Request, limit: RateLimit | None = None) -> Sender:
        """The player, or else the address. A bad token counts as none."""
        player = None
        with suppress(Problem, TimeoutError):
            async with asyncio.timeout(OPTIONAL_LOOKUP_SECONDS):
                player = await self._identify(request)
        if player is None:
            return await self.address(request, limit)
        await self.admit(request, player.id, limit)
        return player.id

    async def address(self, request: Request, limit: RateLimit | None = None) -> str:
        address = sender_address(request)
        await self.admit(request, address, limit)
        return address

    async def jwt_issued_at(self, request: Request) -> datetime | None:
        token = bearer_token(request) or ""
        return (await self._sign_in.subject_of(token)).issued_at if _is_jwt(token) else None


def _is_jwt(token: str) -> bool:
    return "." in token


def auth_of(request: Request) -> Auth:
    auth: Auth = request.app.state["auth"]
    return auth


def _sender(find: Callable[..., Awaitable[object]], **described: Any) -> Reader:
    return Reader(
        lambda request, limit: find(auth_of(request), request, limit),
        counts_limit=True,
        **described,
    )


async def _player_later(request: Request, _limit: RateLimit | None) -> object:
    return partial(auth_of(request).player, request)


SignedIn = Annotated[Player, _sender(Auth.player, token="token")]
Unbanned = Annotated[Player, _sender(Auth.unbanned, token="token", errors=("banned",))]
MaybeSignedIn = Annotated[
    Player | None, _sender(Auth.player_if_any, token="token", token_optional=True)
]
# For a route that seldom needs its player, and so looks the token up only when it does.
FindPlayer = Annotated[
    Callable[[], Awaitable[Player]], Reader(_player_later, token="token", token_optional=True)
]
Anyone = Annotated[Sender, _sender(Auth.anyone, token="token", token_optional=True)]
# Whatever the token: for limits that a new guest must not start afresh.
ByAddress = Annotated[str, _sender(Auth.address)]
