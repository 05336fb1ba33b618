"""The outermost layer: a request id, common headers, one log line and the request metrics."""

from collections.abc import Sequence
from functools import cache
from time import perf_counter
from typing import Any, cast

import structlog
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import Counter, Histogram

from service.http.cors import Cors, is_preflight
from service.http.tracing import ids_of
from service.runtime.metrics import REQUEST_SECONDS, REQUESTS

_LOG_FIELDS = "winnable.log"
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_NOT_CACHED = b"cache-control", b"no-store"
# Polled all day: logged only when they fail for a reason other than a wait.
_PROBES = {"/healthz", "/readyz", "/metrics"}

log = structlog.get_logger()


def log_fields(scope: Scope) -> dict[str, object]:
    """What the request's log line will carry. A route may add to it."""
    fields: dict[str, object] = cast("dict[str, Any]", scope)[_LOG_FIELDS]
    return fields


class Gateway:
    def __init__(self, app: ASGIApp, cors_origins: Sequence[str] = ()) -> None:
        self.app = app
        self._cors = Cors(cors_origins)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began = perf_counter()
        method = scope["method"]
        if method == "HEAD":
            # The server still sees HEAD in its own scope, and leaves the body out.
            scope = {**scope, "method": "GET"}
        fields = scope[_LOG_FIELDS] = ids_of(scope["headers"])
        status = 500
        app = self._cors.preflights if is_preflight(method, scope["headers"]) else self.app
        cors_headers = self._cors.headers_for(scope["headers"])

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = message["headers"] = list(message["headers"])
                sent = dict(headers)
                for header in _NOT_CACHED, *cors_headers:
                    if header[0] not in sent:
                        headers.append(header)
                headers.append((b"x-request-id", fields["request_id"].encode()))
                headers.append((b"x-content-type-options", b"nosniff"))
            await send(message)

        try:
            await app(scope, receive, send_with_headers)
        finally:
            seconds = perf_counter() - began
            route = scope.get("path_template") or "other"
            requests, durations = _metrics(method if method in _METHODS else "other", route, status)
            requests.inc()
            durations.observe(seconds)
            if route not in _PROBES or status not in (200, 503):
                # A seed in a path could be one that an operator knows early.
                path = route if "{seed}" in route else scope["path"][:200]
                ms = round(seconds * 1000, 2)
                log.info("request", method=method, path=path, status=status, ms=ms, **fields)


@cache
def _metrics(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    """Finding a metric by its labels takes longer than counting with it."""
    return REQUESTS.labels(method, route, status), REQUEST_SECONDS.labels(route)
