"""Draws the OpenAPI document as one page, with no script and nothing from another host."""

import json
import re
from collections import defaultdict
from html import escape

from service.http.reference.openapi import Json

LINE_WIDTH = 88


def docs_page(document: Json) -> str:
    sections: dict[str, list[str]] = defaultdict(list)
    links: dict[str, list[str]] = defaultdict(list)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            [tag] = operation["tags"]
            heading = f'<b class="{method}">{method.upper()}</b> {escape(path)}'
            links[tag].append(f'<a href="#{operation["operationId"]}">{heading}</a>')
            sections[tag].append(_operation(heading, method, path, operation))
    sections["Shapes"] = [
        _shape(*item) for item in sorted(document["components"]["schemas"].items())
    ]
    info = document["info"]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{info["title"]} API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/style.css">
<main>
<h1>{info["title"]} API <small>{info["version"]}</small></h1>
<p>{info["description"]} The same reference for programs is
<a href="/openapi.json">/openapi.json</a>,
and you can <a href="/">play today's deal</a>.
<p>Every error is a <a href="#ProblemDetails">problem</a> with a stable <code>code</code>. Skip any
field, game or <code>rules</code> version that you do not know. The examples assume that
<code>$URL</code> is this server, and cut each list of moves short after its first.
<nav>{"".join(f"<div><h2>{tag}</h2>{''.join(items)}</div>" for tag, items in links.items())}</nav>
{"".join(f"<h2>{tag}</h2>{''.join(items)}" for tag, items in sections.items())}
</main>
</html>"""


def _operation(heading: str, method: str, path: str, operation: Json) -> str:
    parameters = operation["parameters"]
    example_path = path.format_map({each["name"]: each.get("example") for each in parameters})
    command = [f'curl {"" if method == "get" else f"-X {method.upper()} "}"$URL{example_path}"']
    if len(security := operation.get("security", [])) == 1:
        [scheme] = security[0]
        command.append(f'-H "Authorization: Bearer ${scheme.upper()}"')
    rows = [(each["name"], each["in"], _text(each["description"])) for each in parameters]
    for body in operation.get("requestBody", {}).get("content", {}).values():
        command.append(f"--json '{json.dumps(body['example'])}'")
        rows.append(("body", "", _type(body["schema"])))

    answer = ""
    for status, response in operation["responses"].items():
        shape = ""
        for body in response.get("content", {}).values():
            if "example" in body:
                shape = f": {_type(body['schema'])}"
                answer = f"<pre>{escape(_pretty(body['example']))}</pre>"
        rows.append((status, "", _text(response["description"]) + shape))
    call = escape(" \\\n  ".join(command))
    return (
        f'<section id="{operation["operationId"]}"><h3>{heading}</h3>'
        f"<p>{escape(operation['summary'])}.{_table(rows)}<pre>{call}</pre>{answer}</section>"
    )


def _shape(name: str, schema: Json) -> str:
    rows = [
        (field + ("" if field in schema["required"] else "?"), _type(kind), _text(_about(kind)))
        for field, kind in schema.get("properties", {}).items()
    ]
    body = _table(rows) if rows else f"<p>{_type(schema)}"
    return f'<section id="{name}"><h3>{name}</h3><p>{_text(_about(schema))}{body}</section>'


def _about(schema: Json) -> str:
    return str(
        next(
            (s["description"] for s in (schema, *schema.get("anyOf", ())) if "description" in s), ""
        )
    )


def _type(schema: Json) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(escape(json.dumps(value)) for value in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return str(schema.get("format") or schema.get("type", "any"))


def _table(rows: list[tuple[str, str, str]]) -> str:
    cells = "".join(f"<tr><th>{name}<td>{kind}<td>{about}" for name, kind, about in rows)
    return f"<table>{cells}</table>"


def _text(markdown: str) -> str:
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(markdown))


def _pretty(value: object, indent: str = "") -> str:
    """Indented JSON that keeps on one line whatever fits."""
    flat = json.dumps(value)
    inner = indent + "  "
    if len(indent) + len(flat) <= LINE_WIDTH or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _pretty(item, inner) for item in value) + f"\n{indent}]"
    lines = (f'{inner}"{key}": {_pretty(item, inner)}' for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
