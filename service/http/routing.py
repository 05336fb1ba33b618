"""Turns a plain function into a route. The API reference is read from the same function.

    @post("/players", status=201, limit=REGISTRATIONS)
    async def register(_sender: ByAddress, body: Registration) -> NewGuest:
        '''Register a guest'''

The arguments are read from the request in their order: `request`, `body`, `query`, the path's
parameters, and any whose type carries a `Reader`. Litestar's own dependencies would cost a daily
over a third of its speed, and parse a body before its sender is known.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from functools import partial
from time import monotonic
from typing import Annotated, Any, Literal, Self, get_args, get_origin, get_type_hints

from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse

from service.http.admission import Lane, Turn
from service.http.rate_limits import RateLimit
from service.http.requests import RawBody, Request, decode_body, read_query, receive_body
from service.http.responses import Json
from service.stores.locks import retry_when_locked


@dataclass(frozen=True)
class Reader:
    """How to get one argument from a request, such as its player. Put it in an `Annotated`."""

    read: Callable[[Request, RateLimit | None], Awaitable[object]]
    # The bearer token that it takes, by the name of its security scheme.
    token: str | None = None
    token_optional: bool = False
    errors: tuple[str, ...] = ()
    counts_limit: bool = False


@dataclass
class Route:
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: str
    _: KW_ONLY
    # Of several, the first is the usual one.
    status: int | tuple[int, ...] = 200
    limit: RateLimit | None = None
    # The codes that the handler itself adds.
    errors: Sequence[str] = ()
    lane: Lane | None = None

    def __call__(self, handler: Callable[..., Awaitable[Any]]) -> HTTPRouteHandler:
        self.handler = handler
        self._lane = self.lane or (Lane.READS if self.method == "GET" else Lane.WRITES)
        self.statuses = (self.status,) if isinstance(self.status, int) else self.status
        self.arguments = get_type_hints(handler, include_extras=True)
        self.returns = self.arguments.pop("return")
        readers = {name: _reader(name, type_) for name, type_ in self.arguments.items()}
        self.readers = {name: reader for name, reader in readers.items() if reader}
        # A request counts once: for the first sender that the route names.
        self._sender = next((each for each in self.readers.values() if each.counts_limit), None)
        if self.limit and not self._sender:
            raise TypeError(f"{handler.__name__} has a limit, but no sender to count it for.")
        serve = HTTPRouteHandler(
            self.path, http_method=self.method, status_code=200, opt={"route": self}
        )
        return serve(self._answer if self.lane is Lane.MEMORY else self._answer_in_turn)

    def __deepcopy__(self, _memo: object) -> Self:
        # Litestar copies each handler, and annotations cannot be copied.
        return self

    async def _answer_in_turn(self, request: Request) -> ASGIResponse:
        # A client that is slow to send must not hold a place meanwhile.
        body = await receive_body(request) if "body" in self.arguments else b""
        shared = request.app.state
        turn, answer_size = Turn(shared["admission"], self._lane, len(body)), 0
        request.scope["state"].update(turn=turn, received=shared["clock"]())
        try:
            await turn.begin()
            response = await self._answer(request)
            answer_size = len(response.body)
            return response
        finally:
            turn.end(answer_size)

    async def _answer(self, request: Request) -> ASGIResponse:
        arguments: dict[str, object] = {**request.scope["path_params"]}
        for name, reader in self.readers.items():
            limit = self.limit if reader is self._sender else None
            arguments[name] = await reader.read(request, limit)
        run, turn = partial(self.handler, **arguments), turn_of(request)
        result = await (retry_when_locked(run, turn.step_aside) if turn else run())
        if isinstance(result, ASGIResponse):
            return result
        status = self.statuses[0]
        return ASGIResponse(status_code=status) if result is None else Json(result, status)


get = partial(Route, "GET")
post = partial(Route, "POST")
put = partial(Route, "PUT")
patch = partial(Route, "PATCH")
delete = partial(Route, "DELETE")


def turn_of(request: Request) -> Turn | None:
    """A request that is answered from memory has none."""
    return request.scope["state"].get("turn")


def _reader(name: str, type_: Any) -> Reader | None:
    """None for a path's parameter, which Litestar has read."""
    for note in getattr(type_, "__metadata__", ()):
        if isinstance(note, Reader):
            return note

    async def read(request: Request, _limit: object) -> object:
        match name:
            case "query":
                return read_query(request, type_)
            case "body" if get_origin(type_) is RawBody:
                return RawBody(await request.body(), *get_args(type_))
            case "body":
                return decode_body(await request.body(), type_)
        return request

    return Reader(read) if name in ("request", "query", "body") else None


async def _received(request: Request, _limit: object) -> object:
    return request.scope["state"]["received"]


async def _waited(request: Request, _limit: object) -> object:
    return monotonic() - request.scope["state"]["turn"].asked_at


# When the whole request had arrived. No wait on our side makes it later.
Received = Annotated[datetime, Reader(_received)]
# The seconds since then. Name it last, so that it counts the wait behind the sender's own requests.
Waited = Annotated[float, Reader(_waited)]
