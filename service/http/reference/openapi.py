"""Builds the OpenAPI document from each route's `documented`, with msgspec's schemas.

Litestar's own generator leaves out the discriminator of a move, and describes errors that are
not ours.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Router
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute

from engine import GAMES
from engine.shuffle import SEED_PATTERN
from service.http.documented import Operation
from service.http.errors import PROBLEM_JSON, ProblemDetails
from service.http.reference.examples import PATH_EXAMPLES, examples
from service.http.responses import JSON
from service.problems import STATUS_OF

Json = dict[str, Any]

_PATH_PARAMETERS = {
    "game": f"One of `/v1/games`, such as {', '.join(GAMES)}.",
    "day": "A date, or `today` except when sending a win.",
    "period": "`today`, a date, an ISO week (`2026-W52`), a month (`2026-12`) or `all-time`.",
    "seed": f"Matches `{SEED_PATTERN}`.",
    "id": "A win's id.",
}


def openapi_document(routers: Sequence[Router]) -> Json:
    routes = list(_routes(routers))
    operations: list[Operation] = [handler.opt["operation"] for _, handler in routes]
    shapes = [shape for op in operations for shape in (op.answer, op.body) if shape]
    shapes = [*dict.fromkeys([ProblemDetails, *shapes])]
    references, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    content = {shape: {"schema": schema} for shape, schema in zip(shapes, references, strict=True)}
    for shape, example in examples().items():
        content[shape]["example"] = msgspec.to_builtins(example)

    paths: dict[str, Json] = defaultdict(dict)
    for route, handler in routes:
        [method] = handler.http_methods
        paths[route.path_format][method.lower()] = _operation(route, handler, content)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "winnable",
            "version": version("winnable"),
            "description": "Daily Spider, Scorpion and Wasp deals that a solver has already won.",
        },
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _routes(routers: Sequence[Router]) -> Iterator[tuple[HTTPRoute, HTTPRouteHandler]]:
    for router in routers:
        for route in router.routes:
            if isinstance(route, HTTPRoute):
                yield from ((route, h) for h in route.route_handlers if "operation" in h.opt)


def _operation(route: HTTPRoute, handler: HTTPRouteHandler, content: dict[Any, Json]) -> Json:
    op: Operation = handler.opt["operation"]
    responses: Json = {}
    for status in op.statuses:
        responses[str(status)] = {"description": HTTPStatus(status).phrase}
        if op.answer:
            media_type = "text/plain" if op.answer is str else JSON
            responses[str(status)]["content"] = {media_type: content[op.answer]}
    if op.cacheable:
        responses["304"] = {"description": "Unchanged since the `If-None-Match` ETag"}
    for status, codes in _errors(op, bool(route.path_parameters)).items():
        responses[str(status)] = {
            "description": ", ".join(f"`{code}`" for code in codes),
            "content": {PROBLEM_JSON: content[ProblemDetails]},
        }

    described = {
        "operationId": handler.handler_name,
        "summary": op.summary,
        "tags": handler.resolve_tags(),
        "parameters": [*map(_path_parameter, route.path_parameters), *_query_parameters(op.query)],
        "responses": responses,
    }
    if op.body:
        required = any(field.required for field in msgspec.structs.fields(op.body))
        described["requestBody"] = {"required": required, "content": {JSON: content[op.body]}}
    if op.token:
        described["security"] = [{"token": []}, *([{}] if op.token == "optional" else [])]
    return described


def _errors(op: Operation, has_path_parameters: bool) -> dict[int, list[str]]:
    codes = {*op.errors, "internal_error", "unavailable"}
    if op.body:
        codes |= {"invalid_request", "too_large", "too_slow"}
    if op.query:
        codes.add("invalid_request")
    if has_path_parameters:
        codes |= {"invalid_request", "not_found"}
    if op.token:
        codes.add("unauthorized")
    by_status = defaultdict(list)
    for code, status in STATUS_OF.items():
        if code in codes:
            by_status[status].append(code)
    return by_status


def _path_parameter(name: str) -> Json:
    return {
        "name": name,
        "in": "path",
        "required": True,
        "description": _PATH_PARAMETERS[name],
        "schema": {"type": "string"},
        "example": PATH_EXAMPLES[name],
    }


def _query_parameters(query: Any) -> Iterator[Json]:
    for field in msgspec.structs.fields(query) if query else ():
        schema = msgspec.json.schema(field.type)
        # In a query, null is said by leaving the parameter out.
        schema = schema.get("anyOf", [schema])[0]
        if field.default:
            schema["default"] = field.default
        description = schema.pop("description")
        yield {"name": field.name, "in": "query", "description": description, "schema": schema}
