"""schemathesis sends good and bad requests to every route of a real server."""

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

EXAMPLES = 6
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def http(live_server):
    with httpx.Client(base_url=live_server.url, timeout=30) as client:
        yield client


@pytest.mark.parametrize("mode", GenerationMode)
def test_every_answer_is_one_that_the_document_describes(live_server, http, mode):
    document = schemathesis.openapi.from_url(f"{live_server.url}/openapi.json")
    daily = http.get("/v1/dailies/wasp/today").json()
    real = {"game": "wasp", "day": daily["day"], "period": "today", "seed": daily["seed"]}
    statuses = set()

    def send(case):
        token = http.post("/v1/players").json()["token"]
        response = case.call(headers={"Authorization": f"Bearer {token}"})
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    for found in document.get_all_operations():
        operation = found.ok()
        if mode.is_negative and not (operation.query or operation.body):
            continue

        @seed(1)
        @settings(
            max_examples=EXAMPLES,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def probe(case):
            send(case)
            # Made-up names are refused at once, so the same case goes again with real ones.
            for part in (case.path_parameters, case.body):
                if isinstance(part, dict):
                    part |= {name: real[name] for name in part.keys() & real.keys()}
            send(case)

        probe()
    assert statuses >= {200, 400, 404}
