"""Collects `EXAMPLES` from the `examples` module of each feature that has a route.

They are real structs, so they cannot drift from the schemas.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from service.http.paging import Page
from service.http.routing import Route


def examples_for(routes: Iterable[Route]) -> dict[Any, object]:
    """By shape. Each example also stands for a page of its kind."""
    features = dict.fromkeys(route.handler.__module__.rpartition(".")[0] for route in routes)
    by_shape: dict[Any, object] = {}
    for feature in features:
        for example in import_module(f"{feature}.examples").EXAMPLES:
            by_shape[type(example)] = example
            by_shape[Page[type(example)]] = Page([example], None)  # type: ignore[misc]
    return by_shape
