import asyncio

import pytest

from service.play.routes import NEW_GAMES
from service.players.routes import REGISTRATIONS
from service.wins.routes import WINS
from tests.service.site import refusal


@pytest.fixture(autouse=True)
def _two_a_minute(monkeypatch):
    for limit in (NEW_GAMES, REGISTRATIONS, WINS):
        monkeypatch.setattr(limit, "for_player", 2)
        monkeypatch.setattr(limit, "for_address", 2)


async def statuses(site, times, path="/v1/players", **request):
    return [(await site.http.post(path, **request)).status_code for _ in range(times)]


async def test_processes_share_one_count(open_site):
    one, other = await open_site(rate_limits="on"), await open_site(rate_limits="on")
    guest = await one.guest()
    await other.guest()
    refused = await one.http.post("/v1/players", headers=guest.headers)
    assert refusal(refused) == (429, "rate_limited")
    assert 1 <= int(refused.headers["retry-after"]) <= 60
    assert await statuses(await open_site(), 1) == [201]


async def test_requests_that_arrive_together_are_each_counted_for_their_own_sender(open_site):
    site = await open_site(rate_limits="on", filled=False)
    senders = ["192.0.2.1", "192.0.2.2", "192.0.2.1", "192.0.2.3", "192.0.2.1", "192.0.2.2"]
    answers = await asyncio.gather(
        *[site.http.post("/v1/players", headers={"X-Forwarded-For": each}) for each in senders]
    )
    refused = [each for each, answer in zip(senders, answers, strict=True) if answer.is_error]
    assert refused == ["192.0.2.1"]


async def test_each_player_behind_one_address_has_their_own_allowance(open_site):
    site = await open_site(rate_limits="on")
    players = [await site.guest(), await site.guest()]
    for headers in ({}, *(player.headers for player in players)):
        deal = {"json": {"game": "wasp", "winnable": False}, "headers": headers}
        assert await statuses(site, 3, "/v1/deals", **deal) == [200, 200, 429]
    moves = await site.moves()
    assert [(await site.send(players[0], moves)).status_code for _ in range(3)] == [201, 200, 429]


async def test_a_forwarded_address_counts_only_from_a_trusted_proxy(open_site):
    async def register(site, *chains):
        return [
            (await statuses(site, 1, headers={"X-Forwarded-For": chain}))[0] for chain in chains
        ]

    for direct in (
        await open_site(rate_limits="on", filled=False, trusted_proxies=("none",)),
        await open_site(rate_limits="on", filled=False, sender="198.51.100.7"),
    ):
        assert await register(direct, "192.0.2.1", "192.0.2.2", "192.0.2.3") == [201, 201, 429]

    proxied = await open_site(rate_limits="on", filled=False, sender="::ffff:172.17.0.1")
    same_sender = "192.0.2.1", "192.0.2.9, 192.0.2.1:4000", "::ffff:192.0.2.1, 127.0.0.2, 10.0.0.1"
    assert await register(proxied, *same_sender, "192.0.2.2") == [201, 201, 429, 201]
    same_network = "2001:db8::1", "[2001:db8::2]:4000", "2001:db8::3"
    assert await register(proxied, *same_network) == [201, 201, 429]

    behind_cdn = await open_site(
        rate_limits="on", filled=False, trusted_proxies=("private", "203.0.113.0/24")
    )
    chains = [f"192.0.2.{player}, 203.0.113.5" for player in (10, 11, 12, 12, 12)]
    assert await register(behind_cdn, *chains) == [201, 201, 201, 201, 429]


async def test_without_redis_each_process_counts_by_itself(open_site, tmp_path):
    site = await open_site(rate_limits="on", redis_url=f"unix://{tmp_path}/nothing")
    assert await statuses(site, 3) == [201, 201, 429]
