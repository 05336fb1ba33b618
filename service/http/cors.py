"""Which pages may call the API from a browser."""

from collections.abc import Sequence

from litestar.config.cors import CORSConfig

PREFLIGHT_KEPT_SECONDS = 7200
EXPOSED_HEADERS = ["ETag", "Retry-After", "X-Request-Id"]


def cors_for(origins: Sequence[str]) -> CORSConfig:
    return CORSConfig(
        allow_origins=list(origins),
        allow_methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
        expose_headers=EXPOSED_HEADERS,
        max_age=PREFLIGHT_KEPT_SECONDS,
    )


def headers_for_everyone(origins: Sequence[str]) -> list[tuple[bytes, bytes]]:
    """What to send even to a request that names no origin.

    A CDN may keep that answer and then hand it to a browser, since many ignore `Vary`.
    """
    if "*" not in origins:
        return []
    return [
        (b"access-control-allow-origin", b"*"),
        (b"access-control-expose-headers", ", ".join(EXPOSED_HEADERS).encode()),
    ]
