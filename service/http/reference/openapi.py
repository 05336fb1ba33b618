"""Builds the OpenAPI document from the routes' signatures, with msgspec's schemas.

Litestar's own generator leaves out the discriminator of a move, and describes errors that are
not ours.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version
from types import NoneType
from typing import Any, get_args, get_origin

import msgspec
from litestar import Router
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse
from litestar.routes import HTTPRoute

from service.http.errors import PROBLEM_JSON, ProblemDetails
from service.http.reference.examples import examples_for
from service.http.requests import RawBody
from service.http.responses import JSON, Cached, Text
from service.http.routing import Route
from service.problems import STATUS_OF

Json = dict[str, Any]

ANY_ROUTE_ERRORS = ("internal_error", "unavailable")


def openapi_document(routers: Sequence[Router]) -> Json:
    found = list(_handlers(routers))
    routes: list[Route] = [handler.opt["route"] for _, handler in found]
    shapes = [shape for route in routes for shape in (_answer(route), _body(route)) if shape]
    shapes = [*dict.fromkeys([ProblemDetails, *shapes])]
    references, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    _require_piles(components)
    content = {shape: {"schema": schema} for shape, schema in zip(shapes, references, strict=True)}
    for shape, example in examples_for(routes).items():
        if shape in content:
            content[shape]["example"] = msgspec.to_builtins(example)

    paths: dict[str, Json] = defaultdict(dict)
    for path, handler in found:
        [method] = handler.http_methods
        paths[path.path_format][method.lower()] = _operation(path, handler, content)
    tokens = {reader.token for route in routes for reader in route.readers if reader.token}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "winnable",
            "version": version("winnable"),
            "description": "Daily solitaire deals that a solver has already won.",
        },
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer"} for name in sorted(tokens)
            },
        },
    }


def _require_piles(components: Json) -> None:
    """A request may leave an empty pile out, but a generated client must find each in an answer."""
    for name, piles in {"Column": ["down", "up"], "Layout": ["columns", "stock"]}.items():
        components[name]["required"] = piles


def _handlers(routers: Sequence[Router]) -> Iterator[tuple[HTTPRoute, HTTPRouteHandler]]:
    for router in routers:
        for path in router.routes:
            if isinstance(path, HTTPRoute):
                yield from ((path, each) for each in path.route_handlers if "route" in each.opt)


def _answer(route: Route) -> Any:
    """The shape that the route answers with, or None."""
    answer = route.types["return"]
    if answer is Text:
        return str
    if issubclass(get_origin(answer) or answer, ASGIResponse):
        return get_args(answer)[0]
    return None if answer is NoneType else answer


def _body(route: Route) -> Any:
    body = route.types.get("body")
    return get_args(body)[0] if get_origin(body) is RawBody else body


def _operation(path: HTTPRoute, handler: HTTPRouteHandler, content: dict[Any, Json]) -> Json:
    route: Route = handler.opt["route"]
    described = {
        "operationId": route.handler.__name__,
        "summary": route.summary,
        "tags": handler.resolve_tags(),
        "parameters": [
            *(_path_parameter(name, route.types[name]) for name in path.path_parameters),
            *_query_parameters(route.types.get("query")),
        ],
        "responses": _responses(route, content),
    }
    if body := _body(route):
        required = any(field.required for field in msgspec.structs.fields(body))
        described["requestBody"] = {"required": required, "content": {JSON: content[body]}}
    for reader in route.readers:
        if reader.token:
            described["security"] = [{reader.token: []}, *([{}] if reader.token_optional else [])]
    return described


def _responses(route: Route, content: dict[Any, Json]) -> Json:
    responses: Json = {}
    for status in route.statuses:
        responses[str(status)] = {"description": HTTPStatus(status).phrase}
        if answer := _answer(route):
            media_type = "text/plain" if answer is str else JSON
            responses[str(status)]["content"] = {media_type: content[answer]}
    if get_origin(route.types["return"]) is Cached:
        responses["304"] = {"description": "Unchanged since the `If-None-Match` ETag"}
    for status, codes in _errors(route).items():
        responses[str(status)] = {
            "description": ", ".join(f"`{code}`" for code in codes),
            "content": {PROBLEM_JSON: content[ProblemDetails]},
        }
    return responses


def _errors(route: Route) -> dict[int, list[str]]:
    codes = {*route.errors, *ANY_ROUTE_ERRORS}
    for reader in route.readers:
        codes.update(reader.errors)
        if reader.token:
            codes.update(("unauthorized", "rate_limited"))
    if route.limit:
        codes.add("rate_limited")
    by_status = defaultdict(list)
    for code in sorted(codes, key=list(STATUS_OF).index):
        by_status[STATUS_OF[code]].append(code)
    return by_status


def _path_parameter(name: str, type_: Any) -> Json:
    schema = msgspec.json.schema(type_)
    return {
        "name": name,
        "in": "path",
        "required": True,
        "description": schema.pop("description"),
        "example": schema.pop("examples")[0],
        "schema": schema,
    }


def _query_parameters(query: Any) -> Iterator[Json]:
    for field in msgspec.structs.fields(query) if query else ():
        schema = msgspec.json.schema(field.type)
        # In a query, null is said by leaving the parameter out.
        definitions = schema.get("$defs", {})
        schema = schema.get("anyOf", [schema])[0]
        if "$ref" in schema:
            schema["enum"] = definitions[schema.pop("$ref").rpartition("/")[2]]["enum"]
        if field.default and not field.required:
            schema["default"] = field.default
        description = schema.pop("description")
        yield {
            "name": field.encode_name,
            "in": "query",
            "required": field.required,
            "description": description,
            "schema": schema,
        }
