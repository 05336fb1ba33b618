from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from litestar import Router, get
from litestar.response.base import ASGIResponse

from service.http.pages import page
from service.http.reference.docs_page import docs_page
from service.http.reference.openapi import openapi_document
from service.http.requests import Request
from service.http.responses import Cacheable


def reference_router(api: Sequence[Router]) -> Router:
    @cache
    def published() -> dict[str, Cacheable[Any]]:
        document = openapi_document(api)
        return {
            "/openapi.json": Cacheable(document),
            "/docs": page(docs_page(document).encode(), "docs.html"),
            "/docs/style.css": page((files(__package__) / "style.css").read_bytes(), "style.css"),
        }

    @get(["/openapi.json", "/docs", "/docs/style.css"])
    async def get_reference(request: Request) -> ASGIResponse:
        return published()[request.scope["path_template"]].answer(request, 0)

    return Router("/", route_handlers=[get_reference])
