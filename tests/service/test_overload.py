"""Too much work, from everyone or from one sender. Every limit here is the real one."""

import asyncio
import time
from uuid import uuid4

import pytest

from service.http.admission import (
    AT_ONCE_FOR_AN_ADDRESS,
    AT_WORK,
    BYTES_A_SECOND,
    REFUSALS_SECONDS,
    Admission,
    Lane,
    Turn,
)
from service.play.routes import NEW_GAMES
from service.players.players import lock_player
from service.problems import Unavailable
from service.stores.database import one_connection
from tests.service.site import refusal


async def test_the_excess_is_refused_and_other_kinds_of_work_go_on(site):
    guest = await site.guest()
    async with one_connection(site.database.url) as connection, connection.transaction():
        await connection.execute("LOCK tokens")
        at_work = [asyncio.create_task(site.ask("GET", "/v1/me", guest)) for _ in range(AT_WORK)]
        await site.until_blocked()
        refused = await site.http.get("/v1/leaderboards/wasp/today")
        assert refusal(refused) == (503, "unavailable")
        assert int(refused.headers["retry-after"]) >= 1
        await site.get("/v1/dailies/wasp/today")
        assert (await site.ask("POST", "/v1/positions", game="wasp", seed="1")).status_code == 200
    assert {answer.status_code for answer in await asyncio.gather(*at_work)} == {200}
    await site.board()


@pytest.mark.parametrize("kind", ["wins", "renames", "links"])
async def test_a_player_whose_row_is_locked_waits_alone(site, kind):
    stuck, other, moves = await site.member("ada"), await site.guest(), await site.moves()
    guests = [await site.guest() for _ in range(2 * AT_WORK if kind == "links" else 0)]
    send = {
        "wins": lambda: site.send(stuck, moves),
        "renames": lambda: site.ask("PATCH", "/v1/me", stuck, name="Ada"),
        "links": lambda: site.link(stuck, guests.pop()),
    }[kind]
    async with one_connection(site.database.url) as connection, connection.transaction():
        await lock_player(connection, stuck.uuid)
        waiting = []
        for _ in range(AT_WORK + 12):
            waiting.append(asyncio.create_task(send()))
            # In one burst they would race the line's time limit, lock or no lock.
            await site.get("/v1/me", other)
        assert (await site.win(other, detours=1))["rank"] == 1
        assert (await site.ask("PATCH", "/v1/me", other, name="Bo")).status_code == 200
        assert not any(task.done() for task in waiting)
    assert all(answer.is_success for answer in await asyncio.gather(*waiting))


async def test_a_flood_past_a_rate_limit_is_refused_a_few_at_a_time(open_site):
    site = await open_site(rate_limits="on", filled=False)
    guest, turns = await site.guest(), 20
    await site.backend.auth.limiter.spend(NEW_GAMES, guest.uuid, cost=NEW_GAMES.for_player)
    flood = [site.ask("POST", "/v1/deals", guest) for _ in range(turns * AT_ONCE_FOR_AN_ADDRESS)]
    began = time.monotonic()
    assert {refusal(answer) for answer in await asyncio.gather(*flood)} == {(429, "rate_limited")}
    assert time.monotonic() - began > (turns - 2) * REFUSALS_SECONDS


async def test_refusals_wait_with_no_place_and_hold_back_their_sender_alone():
    admission, flooder = Admission(), uuid4()

    async def refused_at(sender):
        turn = Turn(admission, Lane.PLAY, 0)
        await turn.begin()
        await turn.wait_to_refuse(sender)
        return time.monotonic()

    flood = [refused_at(flooder) for _ in range(2 * AT_WORK)]
    *times, other = await asyncio.gather(*flood, refused_at(uuid4()))
    assert other < times[AT_ONCE_FOR_AN_ADDRESS]


async def start_of(admission, sender, size, answer_size=0):
    turn = Turn(admission, Lane.PLAY, size)
    try:
        await turn.begin()
        await turn.is_for(sender)
        return time.monotonic()
    finally:
        turn.end(answer_size)


async def test_large_requests_of_many_senders_take_turns_and_small_ones_pass_them():
    admission, began = Admission(), time.monotonic()
    large = [start_of(admission, uuid4(), BYTES_A_SECOND // 50) for _ in range(20)]
    *starts, small = await asyncio.gather(*large, start_of(admission, uuid4(), 100))
    assert small < starts[1]
    assert starts[-1] - began > 0.37
    assert not admission._senders


async def test_large_answers_hold_back_their_sender_alone():
    admission, reader, began = Admission(), uuid4(), time.monotonic()
    reads = [start_of(admission, reader, 0, BYTES_A_SECOND // 10) for _ in range(5)]
    *starts, other = await asyncio.gather(*reads, start_of(admission, uuid4(), 0))
    assert other < starts[2]
    assert starts[-1] - began > 0.19


async def test_a_large_request_that_would_wait_too_long_is_refused_at_once():
    admission = Admission()
    admission.charge(60 * BYTES_A_SECOND)
    with pytest.raises(Unavailable, match="long games"):
        await start_of(admission, uuid4(), BYTES_A_SECOND // 10)
    await start_of(admission, uuid4(), 100)


async def test_a_slow_upload_holds_no_place(site):
    may_end = asyncio.Event()

    async def dribble():
        yield b"{"
        await may_end.wait()
        yield b"}"

    slow = [site.http.post("/v1/players", content=dribble()) for _ in range(AT_WORK + 1)]
    answers = asyncio.gather(*slow)
    await site.guest()
    may_end.set()
    assert {answer.status_code for answer in await answers} == {201}


async def test_our_own_busy_event_loop_is_not_taken_for_a_frozen_redis(site):
    redis = site.backend.redis
    await redis.client.connection_pool.disconnect()
    asking = asyncio.gather(*(redis.ask(redis.client.ping) for _ in range(5)))
    for _ in range(3):
        await asyncio.sleep(0)
        time.sleep(0.5)  # noqa: ASYNC251 - this is the load
    assert await asking == [True] * 5
    assert redis.up
