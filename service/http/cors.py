"""Which pages may call the API from a browser."""

from collections.abc import Iterable, Sequence

from litestar import Litestar
from litestar.config.cors import CORSConfig

PREFLIGHT_KEPT_SECONDS = 7200

Header = tuple[bytes, bytes]

_EXPOSED = b"access-control-expose-headers", b"ETag, Retry-After, X-Request-Id"


class Cors:
    def __init__(self, origins: Sequence[str]) -> None:
        self._config = CORSConfig(
            allow_origins=list(origins),
            allow_methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
            max_age=PREFLIGHT_KEPT_SECONDS,
        )
        # An app of its own: before the routes, Litestar's middleware would slow every request.
        self.preflights = Litestar(
            cors_config=self._config, openapi_config=None, logging_config=None
        )

    def headers_for(self, request_headers: Iterable[Header]) -> Sequence[Header]:
        if self._config.is_allow_all_origins:
            # Even with no `Origin`: a CDN may hand this answer to a browser, and ignore `Vary`.
            return (b"access-control-allow-origin", b"*"), _EXPOSED
        origin = dict(request_headers).get(b"origin")
        if origin and self._config.is_origin_allowed(origin.decode("latin-1")):
            return (b"access-control-allow-origin", origin), _EXPOSED, (b"vary", b"Origin")
        return ()


def is_preflight(method: str, request_headers: Iterable[Header]) -> bool:
    return method == "OPTIONS" and bool(dict(request_headers).get(b"origin"))
