"""Who sent a request, and whether they may send another."""

import asyncio
from contextlib import suppress
from datetime import datetime
from ipaddress import ip_network

from service.http.gateway import log_fields
from service.http.rate_limits import Allowance, RateLimits
from service.http.requests import Call, header, sender_address
from service.players.players import Players
from service.players.shapes import Player
from service.players.sign_in import SignIn
from service.problems import Problem
from service.settings import Settings

# Hints and positions need nothing else from Postgres, and must not wait long for it.
OPTIONAL_LOOKUP_SECONDS = 0.25


def bearer_token(request: Call) -> str | None:
    scheme, _, token = (header(request, b"authorization") or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


class Door:
    def __init__(self, players: Players, limits: RateLimits, settings: Settings) -> None:
        self._players = players
        self._limits = limits
        self._sign_in = SignIn(settings)
        self._proxies = [ip_network(proxy, strict=False) for proxy in settings.trusted_proxies]

    async def player(self, request: Call, allowance: Allowance | None = None) -> Player:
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
        if allowance:
            await self._limits.spend(allowance, player.id)
        return player

    async def player_if_any(self, request: Call) -> Player | None:
        return await self.player(request) if bearer_token(request) else None

    async def anyone(self, request: Call, allowance: Allowance) -> None:
        """Count against the player, or else the address. These routes need no good token."""
        if not self._limits.enabled:
            return
        player = None
        with suppress(Problem, TimeoutError):
            async with asyncio.timeout(OPTIONAL_LOOKUP_SECONDS):
                player = await self.player_if_any(request)
        await self._limits.spend(
            allowance, player.id if player else sender_address(request, self._proxies)
        )

    async def newcomer(self, request: Call) -> None:
        """By address whatever the token, or each new guest would bring a new allowance."""
        await self._limits.spend(Allowance.REGISTRATIONS, sender_address(request, self._proxies))

    async def jwt_issued_at(self, request: Call) -> datetime | None:
        token = bearer_token(request) or ""
        return (await self._sign_in.subject_of(token)).issued_at if _is_jwt(token) else None


def _is_jwt(token: str) -> bool:
    return "." in token
