"""schemathesis sends good and bad requests to every route of a real server."""

from collections import defaultdict
from datetime import timedelta
from functools import cache

import httpx
import msgspec
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from service.runtime.clock import system_clock
from tests.service.site import bearer
from tests.solved import solved_deals
from tests.tournaments.ready import asked_for, close_tournament, open_tournament
from tests.web.deals import owner_key_of

EXAMPLES = 10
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


@pytest.fixture(scope="module")
def session():
    """Or schemathesis would connect, and look for a proxy, for each of thousands of requests."""
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.fixture(scope="module")
def staff_key(live_server):
    return owner_key_of(live_server.env["WINNABLE_DATABASE_URL"])


@pytest.fixture
def cup(live_server, http, staff_key):
    """Afterwards no tournament of this test's is open or to come."""
    database_url = live_server.env["WINNABLE_DATABASE_URL"]
    yield open_tournament(database_url).id
    for state in ("upcoming", "open"):
        for each in http.get(f"/v1/tournaments?state={state}").json()["items"]:
            # This cancels one that is to come, and ends a league.
            http.delete(f"/v1/admin/tournaments/{each['id']}", headers=bearer(staff_key))
            if state == "open":
                close_tournament(database_url, each["id"], final=True)


def new_winner(http, daily, cup):
    """A token, and the ids that a route may name."""
    guest = http.post("/v1/players").json()
    moves = msgspec.to_builtins(solved_deals()[daily["seed"]].solution)
    timed = [move | {"at_ms": 1000 * number} for number, move in enumerate(moves, 1)]
    path = f"/v1/dailies/{daily['game']}/{daily['day']}/wins"
    win = http.post(path, json={"moves": timed}, headers=bearer(guest["token"])).json()
    for path in ("entry", "rounds/0/moves"):
        http.post(
            f"/v1/tournaments/{cup}/{path}", json={"after": 0}, headers=bearer(guest["token"])
        )
    return guest["token"], {"player": guest["id"], "win": win["id"]}


@pytest.mark.parametrize("mode", GenerationMode)
def test_every_answer_is_one_that_the_document_describes(
    live_server, http, session, staff_key, cup, mode
):
    document = schemathesis.openapi.from_url(f"{live_server.url}/openapi.json")
    # The oldest daily, whose wins are late and so change no board that another test reads.
    oldest = http.get("/v1/dailies/wasp").json()["items"][-1]["day"]
    daily = http.get(f"/v1/dailies/wasp/{oldest}").json()
    names = {"game": "wasp", "day": daily["day"], "period": "today", "seed": daily["seed"]}
    next_week = system_clock() + timedelta(weeks=1)
    upcoming = asked_for(["wasp"], next_week, opens_at=next_week, league=None)
    of_cup = msgspec.to_builtins(upcoming) | {"id": cup, "n": "0", "number": "1", "round": 0}
    statuses = defaultdict(set)
    # One serves until a request may have banned or deleted them.
    winner = cache(lambda: new_winner(http, daily, cup))

    def send(case, token):
        is_for_staff = case.path.startswith("/v1/admin") or case.path == "/metrics"
        response = case.call(session=session, headers=bearer(staff_key if is_for_staff else token))
        # This server has no workers, and its pool lacks some levels.
        lacks_level = case.path == "/v1/deals" and "deal of level" in response.text
        checks = [each for each in CHECKS if not (lacks_level and each is not_a_server_error)]
        case.validate_response(response, checks=checks)
        statuses[case.method, case.path].add(response.status_code)

    for found in document.get_all_operations():
        operation = found.ok()
        if mode.is_negative and not (operation.query or operation.body):
            continue

        @seed(1)
        @settings(
            max_examples=EXAMPLES,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def probe(case):
            token, ids = winner()
            send(case, token)
            # Made-up names are refused at once, so the same case goes again with real ones.
            real = names | ids | {"id": ids["win" if "/wins/" in case.path else "player"]}
            if "/tournaments" in case.path:
                real |= of_cup
            for part in (case.path_parameters, case.query, case.body):
                if isinstance(part, dict):
                    part |= {name: real[name] for name in part.keys() & real.keys()}
            send(case, token)
            if case.method == "DELETE" or case.path.endswith("/players/{id}/actions"):
                winner.cache_clear()

        probe()

    assert set().union(*statuses.values()) >= {200, 400, 404}
    for (method, path), seen in statuses.items():
        if path.startswith("/v1/admin"):
            # The calendar refuses to change a day that has opened.
            reached = {400} if mode.is_negative else {200, 201, 409}
            assert seen & reached, (method, path, seen)
