import asyncio
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm
from structlog.testing import capture_logs

from service.players import provider_keys
from service.settings import GOOGLE
from tests.service.site import SIGN_IN, bearer, refusal, signed


class Provider(ThreadingHTTPServer):
    """An identity provider's JWKS endpoint, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), KeysHandler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.issuer}/keys"
        self.keys, self.fetches, self.broken = {}, 0, False
        self.may_answer = threading.Event()
        self.may_answer.set()

    def rotate(self, key_id, **claims):
        self.keys = {key_id: ec.generate_private_key(ec.SECP256R1())}
        return signed("ada", self.keys[key_id], "ES256", {"kid": key_id}, **claims)


class KeysHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.headers["user-agent"].startswith("winnable/"):
            self.answer(403, {})
        elif self.path == "/.well-known/openid-configuration":
            self.answer(200, {"issuer": self.server.issuer, "jwks_uri": f"{self.server.url}/moved"})
        elif self.path == "/keys/moved":
            self.answer(302, {}, location="/keys")
        else:
            self.send_keys()

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def send_keys(self):
        self.server.fetches += 1
        self.server.may_answer.wait(10)
        keys = [
            ECAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}
            for key_id, key in self.server.keys.items()
        ]
        self.answer(500 if self.server.broken else 200, {"keys": keys})

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setattr(provider_keys, "BETWEEN_FETCHES_SECONDS", 0.05)
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def me(site, token):
    return site.http.get("/v1/me", headers=bearer(token))


async def test_a_subject_becomes_one_player_on_first_use(site):
    answers = await asyncio.gather(*(me(site, signed("ada")) for _ in range(10)))
    assert len({answer.json()["id"] for answer in answers}) == await site.count("players") == 1
    assert (await me(site, signed("a\0b"))).json()["id"] != answers[0].json()["id"]


async def test_a_provider_whose_clock_is_ahead_locks_nobody_out(site):
    soon = time.time() + 10
    assert (await me(site, signed("ada", iat=soon, nbf=soon))).status_code == 200


async def test_a_bad_jwt_is_unauthorized(site):
    bad = {
        "forged": signed("ada", "x" * 64),
        "expired": signed("ada", exp=time.time() - 1),
        "endless": signed("ada", exp=None),
        "not yet": signed("ada", nbf=time.time() + 600),
        "alg none": signed("ada", None, "none"),
        "issuer": signed("ada", iss="https://id.example.other"),
        "audience": signed("ada", aud="other"),
        "no subject": signed(None),
        "empty subject": signed(""),
        "huge iat": signed("ada", iat=10**30),
        "no key source": signed("ada", ec.generate_private_key(ec.SECP256R1()), "ES256"),
        "garbage": "a.b.c",
    }
    for name, token in bad.items():
        assert refusal(await me(site, token)) == (401, "unauthorized"), name
    assert await site.count("players") == 0


async def test_keys_are_cached_and_survive_rotation_and_an_outage(open_site, provider):
    site = await open_site(jwt_jwks_url=provider.url, jwt_secret=None)
    old = provider.rotate("one")
    answers = await asyncio.gather(*(me(site, old) for _ in range(5)))
    assert ({answer.status_code for answer in answers}, provider.fetches) == ({200}, 1)
    assert refusal(await me(site, signed("ada", headers={"kid": "one"}))) == (401, "unauthorized")

    new = provider.rotate("two")
    assert (await me(site, new)).json() == answers[0].json()
    assert refusal(await me(site, old)) == (401, "unauthorized")

    provider.broken = True
    assert refusal(await me(site, provider.rotate("three"))) == (503, "unavailable")
    assert (await me(site, new)).status_code == 200


async def test_a_slow_provider_holds_up_nobody_else(open_site, provider):
    site = await open_site(jwt_jwks_url=provider.url)
    provider.may_answer.clear()
    waiting = asyncio.create_task(me(site, provider.rotate("one")))
    for _ in range(500):
        await site.get("/v1/dailies/wasp")
        if provider.fetches:
            break
    assert provider.fetches
    assert not waiting.done()
    provider.may_answer.set()
    assert (await waiting).status_code == 200


async def test_each_issuer_has_its_own_keys_and_its_own_players(open_site, provider):
    issuers = f"{SIGN_IN['jwt_issuer']}, {provider.issuer}"
    site = await open_site(jwt_issuer=issuers, jwt_audience="winnable, app")
    theirs = await me(site, provider.rotate("one", iss=provider.issuer, aud="app"))
    ours = await me(site, signed("ada"))
    assert theirs.json()["id"] != ours.json()["id"]
    key = provider.keys["one"]
    for borrowed in (
        signed("ada", iss=provider.issuer),
        signed("ada", key, "ES256", {"kid": "one"}),
    ):
        assert refusal(await me(site, borrowed)) == (401, "unauthorized")


async def test_the_log_says_why_a_fetch_or_a_token_failed(open_site, provider):
    site = await open_site(jwt_jwks_url=provider.url)
    provider.broken = True
    with capture_logs() as lines:
        for token in (provider.rotate("one"), signed("a", aud="web"), signed("a", iss="them")):
            await me(site, token)
    for cause in ("HTTP 500", "Its audience, 'web'", "Its issuer, 'them'"):
        assert cause in str(lines)


@pytest.mark.parametrize("stored_as", GOOGLE)
async def test_googles_two_spellings_are_one_issuer(open_site, stored_as):
    first = await me(await open_site(jwt_issuer=stored_as), signed("ada", iss=stored_as))
    for configured in GOOGLE:
        site = await open_site(jwt_issuer=configured)
        for spelling in GOOGLE:
            assert (await me(site, signed("ada", iss=spelling))).json() == first.json()
    await site.http.delete("/v1/me", headers=bearer(signed("ada", iss=GOOGLE[0])))
    assert refusal(await me(site, signed("ada", iss=GOOGLE[1]))) == (401, "unauthorized")
