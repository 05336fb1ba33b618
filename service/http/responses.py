"""Answers that are more than a shape. Each names its shape, for the API reference."""

from hashlib import blake2b
from typing import Generic, TypeVar

import msgspec
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse

from service.http.requests import Request, header

JSON = "application/json"

Shape = TypeVar("Shape")


class Json(ASGIResponse, Generic[Shape]):
    """For a status that varies, or an answer that is sent more than once."""

    def __init__(self, content: Shape, status: int = 200) -> None:
        super().__init__(body=msgspec.json.encode(content), media_type=JSON, status_code=status)


class Text(ASGIResponse):
    """Plain text."""


class Streamed(ASGIStreamingResponse, Generic[Shape]):
    """For content that is too large to hold at once."""


class Cached(ASGIResponse, Generic[Shape]):
    """An answer that a cache may keep, or 304. `Cacheable` makes it."""


class Cacheable(Generic[Shape]):
    def __init__(
        self, content: Shape | bytes, media_type: str = JSON, headers: dict[str, str] | None = None
    ) -> None:
        self.body = content if isinstance(content, bytes) else msgspec.json.encode(content)
        self.media_type = media_type
        self.headers = headers or {}
        self.etag = f'"{blake2b(self.body, digest_size=12).hexdigest()}"'
        # Sending a response leaves it unchanged, so the latest 200 and 304 can be sent again.
        self._latest: dict[bool, tuple[int, Cached[Shape]]] = {}

    def answer(self, request: Request, seconds: int) -> Cached[Shape]:
        held = header(request, b"if-none-match")
        unchanged = held is not None and (held == "*" or self.etag in held)
        latest = self._latest.get(unchanged)
        if latest is None or latest[0] != seconds:
            latest = self._latest[unchanged] = seconds, self._response(unchanged, seconds)
        return latest[1]

    def _response(self, unchanged: bool, seconds: int) -> Cached[Shape]:
        headers = self.headers | {
            "etag": self.etag,
            "cache-control": f"public, max-age={seconds}, must-revalidate",
            # With a list of origins, the CORS headers depend on who asks.
            "vary": "Origin",
        }
        if unchanged:
            return Cached(status_code=304, headers=headers)
        return Cached(body=self.body, media_type=self.media_type, headers=headers)
