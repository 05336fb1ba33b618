"""The limits that uvicorn lacks: on a request's line and headers, and on open connections."""

import asyncio
import resource
from contextlib import suppress
from time import monotonic

import structlog
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64 * 1024
# Kept for Postgres, Redis and the hint processes.
SPARE_FILES = 128
# What macOS allows when the hard limit is "unlimited".
MOST_FILES = 1 << 20, 10_240
BETWEEN_WARNINGS_SECONDS = 10

_BODY = (
    b'{"type":"about:blank","title":"Service Unavailable","status":503,"code":"unavailable",'
    b'"detail":"The server has too many connections.","request_id":""}'
)
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/problem+json\r\n"
    b"retry-after: 2\r\nconnection: close\r\ncontent-length: %d\r\n\r\n%s" % (len(_BODY), _BODY)
)

log = structlog.get_logger()


def allow_more_connections() -> None:
    """Raise the soft limit on open files, often 1,024, as far as the hard one allows."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for most in MOST_FILES if hard == resource.RLIM_INFINITY else [hard]:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
            break


class LimitedHttp(HttpToolsProtocol):
    """A head is judged between reads from the socket, so a long one sent at once gets by."""

    _head_bytes: int | None = None
    _warned_at = float("-inf")

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        most_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        # Past the limit itself, the event loop would drop connections without a word.
        if len(self.connections) > most_files - SPARE_FILES:
            transport.write(_FULL)
            transport.close()
            if monotonic() - LimitedHttp._warned_at > BETWEEN_WARNINGS_SECONDS:
                LimitedHttp._warned_at = monotonic()
                log.warning("too_many_connections", limit=most_files, advice="raise `ulimit -Hn`")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = 0

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        # The read that begins a head may hold the body of the request before it.
        counted = len(data) if self._head_bytes is not None else 0
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += counted
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response("The request's headers are over 64 KiB.")
