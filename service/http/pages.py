"""Serves the browser table, which is static files and a client like any other."""

from mimetypes import guess_type
from pathlib import Path

from litestar import Router, get
from litestar.response.base import ASGIResponse

from service.http.requests import Request
from service.http.responses import Cacheable
from service.problems import Problem

STATIC = Path(__file__).parent.parent / "web" / "static"
PAGE_POLICY = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
}


def page(body: bytes, name: str) -> Cacheable[bytes]:
    return Cacheable(body, guess_type(name)[0] or "application/octet-stream", PAGE_POLICY)


def table_router() -> Router:
    # Read once: no request names a path on disk, and a browser revalidates each file by its ETag.
    files = {
        f"/{path.relative_to(STATIC).as_posix()}": page(path.read_bytes(), path.name)
        for path in STATIC.rglob("*")
        if path.is_file()
    }

    @get(["/", "/static/{name:path}"])
    async def get_file(request: Request) -> ASGIResponse:
        name = request.path_params.get("name", "/index.html")
        if name not in files:
            raise Problem("not_found", "The table has no such file.")
        return files[name].answer(request, 0)

    return Router("/", route_handlers=[get_file])
