"""Builds the OpenAPI document from the routes' signatures, with msgspec's schemas.

Litestar's own generator reads only its own kind of signature, leaves out the discriminator of a
move, and describes errors that are not ours.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib import import_module
from importlib.metadata import version
from types import NoneType
from typing import Any, get_args, get_origin

import msgspec
from litestar import Router
from litestar.response.base import ASGIResponse

from service.http.errors import PROBLEM_JSON, ProblemDetails
from service.http.paging import Page
from service.http.requests import RawBody
from service.http.responses import JSON, Cached, Text
from service.http.routing import Route
from service.http.schemas import Json, describe, plain
from service.problems import STATUS_OF

DESCRIPTION = """Daily solitaire deals that a solver has already won.

Every error is a `ProblemDetails` with a stable `code`. Skip any field, game or `rules` version
that you do not know. The examples cut each list of moves short after its first."""
RETRY_AFTER = {
    "description": "The seconds to wait before sending the request again.",
    "required": True,
    "schema": {"type": "integer", "minimum": 1},
}


def openapi_document(routers: Sequence[Router]) -> Json:
    found: list[tuple[Any, Any, Route]] = [
        (path, handler, handler.opt["route"])
        for router in routers
        for path in router.routes
        for handler in getattr(path, "route_handlers", ())
        if "route" in handler.opt
    ]
    routes = [route for _, _, route in found]
    content, schemas = _shapes(routes)
    paths: dict[str, Json] = defaultdict(dict)
    for path, handler, route in found:
        operation = _operation(route, [*path.path_parameters], content)
        paths[path.path_format][route.method.lower()] = operation | {"tags": handler.resolve_tags()}
    tokens = sorted(
        {reader.token for route in routes for reader in route.readers.values() if reader.token}
    )
    bearers = {name: {"type": "http", "scheme": "bearer"} for name in tokens}
    return {
        "openapi": "3.1.0",
        "info": {"title": "winnable", "version": version("winnable"), "description": DESCRIPTION},
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": bearers},
    }


def _shapes(routes: Sequence[Route]) -> tuple[dict[Any, Json], Json]:
    """The schema and example of each body and answer, and the schemas that those refer to."""
    used = [
        _shape(each) for route in routes for each in (route.returns, route.arguments.get("body"))
    ]
    shapes = [*dict.fromkeys([ProblemDetails, *filter(None, used)])]
    bodies = {_shape(route.arguments.get("body")) for route in routes}
    references, schemas = describe(shapes, requests=filter(None, bodies))
    content = {shape: {"schema": schema} for shape, schema in zip(shapes, references, strict=True)}

    # A feature's examples are real structs, so they cannot drift from the schemas.
    for feature in dict.fromkeys(route.handler.__module__.rpartition(".")[0] for route in routes):
        for example in import_module(f"{feature}.examples").EXAMPLES:
            page_of_it = Page[type(example)], Page([example], None)  # type: ignore[misc]
            for shape, value in (type(example), example), page_of_it:
                if shape in content:
                    content[shape]["example"] = msgspec.to_builtins(value)
    return content, schemas


def _shape(annotation: Any) -> Any:
    """What a body or an answer holds, if anything."""
    if annotation in (None, NoneType):
        return None
    if annotation is Text:
        return str
    is_wrapped = issubclass(get_origin(annotation) or annotation, ASGIResponse | RawBody)
    return get_args(annotation)[0] if is_wrapped else annotation


def _operation(route: Route, in_path: list[str], content: dict[Any, Json]) -> Json:
    responses: dict[int, Json] = {
        status: {"description": HTTPStatus(status).phrase} for status in route.statuses
    }
    if answer := _shape(route.returns):
        for response in responses.values():
            response["content"] = {"text/plain" if answer is str else JSON: content[answer]}
    if get_origin(route.returns) is Cached:
        responses[304] = {"description": "Unchanged since the `If-None-Match` ETag"}
    for status, codes in _errors(route, in_path).items():
        responses[status] = {
            "description": ", ".join(f"`{code}`" for code in codes),
            "content": {PROBLEM_JSON: content[ProblemDetails]},
        }
        if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            responses[status]["headers"] = {"Retry-After": RETRY_AFTER}
    described: Json = {
        "operationId": route.handler.__name__,
        "summary": route.handler.__doc__,
        "parameters": [*_parameters(route, in_path)],
        "responses": responses,
    }
    if body := _shape(route.arguments.get("body")):
        required = any(field.required for field in msgspec.structs.fields(body))
        described["requestBody"] = {"required": required, "content": {JSON: content[body]}}
    for reader in route.readers.values():
        if reader.token:
            described["security"] = [{reader.token: []}, *([{}] if reader.token_optional else [])]
    return described


def _errors(route: Route, in_path: list[str]) -> dict[int, list[str]]:
    has_body, has_token = (
        "body" in route.arguments,
        any(reader.token for reader in route.readers.values()),
    )
    possible = {
        "invalid_request": has_body or in_path or "query" in route.arguments,
        "unauthorized": has_token,
        "not_found": in_path,
        "too_slow": has_body,
        "too_large": has_body,
        "rate_limited": has_token or route.limit,
        "internal_error": True,
        "unavailable": True,
    }
    named = {*route.errors, *(code for reader in route.readers.values() for code in reader.errors)}
    by_status = defaultdict(list)
    for code, status in STATUS_OF.items():
        if code in named or possible.get(code):
            by_status[status].append(code)
    return by_status


def _parameters(route: Route, in_path: list[str]) -> Iterator[Json]:
    for name in in_path:
        schema = msgspec.json.schema(route.arguments[name])
        about = {"description": schema.pop("description"), "example": schema.pop("examples")[0]}
        yield {"name": name, "in": "path", "required": True, "schema": plain(schema, {})} | about
    query = route.arguments.get("query")
    for field in msgspec.structs.fields(query) if query else ():
        schema = msgspec.json.schema(field.type)
        # In a query, null is said by leaving the parameter out.
        definitions = schema.get("$defs", {})
        schema = schema.get("anyOf", [schema])[0]
        if "$ref" in schema:
            schema["enum"] = definitions[schema.pop("$ref").rpartition("/")[2]]["enum"]
        if field.default and not field.required:
            schema["default"] = field.default
        about = {"description": schema.pop("description"), "required": field.required}
        yield {"name": field.encode_name, "in": "query", "schema": plain(schema, {})} | about
