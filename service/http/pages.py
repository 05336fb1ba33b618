"""Serves the table and the console, which are static files and clients like any other."""

from base64 import b64encode
from hashlib import sha256
from mimetypes import guess_type
from pathlib import Path

import msgspec
from litestar import Router, get
from litestar.response.base import ASGIResponse

from service.http.requests import Request
from service.http.responses import Cacheable
from service.problems import Problem

WEB = Path(__file__).parent.parent / "web"
PAGE_POLICY = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
}


def page(body: bytes, name: str) -> Cacheable[bytes]:
    return Cacheable(body, guess_type(name)[0] or "application/octet-stream", PAGE_POLICY)


def web_files(web: Path = WEB) -> dict[str, Cacheable[bytes]]:
    """Each file by its URL's path."""
    table, console = _files_in(web / "static"), _files_in(web / "console")
    table["/"] = table["/static/index.html"]
    # The console has its own paths for the table's files, where the service worker leaves them be.
    files = {f"/admin{path}": file for path, file in (table | console).items()} | table
    files["/admin"] = console["/console/index.html"]
    files["/service-worker.js"] = _service_worker(table)
    return files


def table_router() -> Router:
    # Read once: no request names a path on disk, and a browser revalidates each file by its ETag.
    files = web_files()

    @get(["/", "/service-worker.js", "/static/{name:path}", "/admin", "/admin/{name:path}"])
    async def get_file(request: Request) -> ASGIResponse:
        if file := files.get(request.scope["path"].rstrip("/") or "/"):
            return file.answer(request, 0)
        raise Problem("not_found", "The table has no such file.")

    return Router("/", route_handlers=[get_file])


def _files_in(folder: Path) -> dict[str, Cacheable[bytes]]:
    return {
        f"/{path.relative_to(folder.parent).as_posix()}": page(path.read_bytes(), path.name)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


def _service_worker(table: dict[str, Cacheable[bytes]]) -> Cacheable[bytes]:
    """Its text changes whenever a file does, which is how a browser learns of a release."""
    hashes = {
        path: f"sha256-{b64encode(sha256(file.body).digest()).decode()}"
        for path, file in table.items()
    }
    release = {"name": sha256(msgspec.json.encode(hashes)).hexdigest()[:16], "files": hashes}
    script = WEB / "service-worker.js"
    text = b"self.release = %s;\n%s" % (msgspec.json.encode(release), script.read_bytes())
    return page(text, script.name)
