"""A lock holds up only the requests that need it. The pool and the timeouts are the real ones."""

import asyncio
from functools import partial

import pytest

from service.http.admission import AT_WORK
from service.players.players import lock_player
from service.problems import Unavailable
from service.stores import locks
from service.stores.database import POOL_SIZE, Database, one_connection
from service.stores.locks import Locked, retry_when_locked
from tests.service.site import until


async def test_only_those_who_need_a_lock_wait_for_it(site):
    owner, other = await site.guest(), await site.guest()
    club = await site.club(owner)
    joiners = await asyncio.gather(*(site.guest() for _ in range(AT_WORK)))
    async with one_connection(site.database.url) as connection, connection.transaction():
        await connection.execute("SELECT FROM clubs FOR UPDATE")
        joins = [asyncio.create_task(site.join(who, club)) for who in joiners]
        # As many as there are places, and far more than there are connections.
        await until(lambda: len(locks._waiting) == AT_WORK)
        assert (await site.win(other))["status"] == "ranked"
        assert (await site.ask("PATCH", "/v1/me", other, name="Bo")).status_code == 200
        assert not any(join.done() for join in joins)
    assert {answer.status_code for answer in await asyncio.gather(*joins)} == {200}


@pytest.mark.parametrize("behind_pooler", [False, True])
async def test_reads_of_a_locked_table_leave_the_pool_to_others(site, behind_pooler):
    database = Database(site.database.url, behind_pooler=behind_pooler)
    async with database.connected():
        async with one_connection(database.url) as connection, connection.transaction():
            await connection.execute("LOCK clubs")
            count = "SELECT count(*) FROM clubs"
            reads = asyncio.gather(*(database.fetchval(count) for _ in range(POOL_SIZE)))
            await until(lambda: len(locks._waiting) == POOL_SIZE)
            assert await database.fetchval("SELECT count(*) FROM players") == 0
        assert await reads == [0] * POOL_SIZE


async def test_a_locked_row_does_not_hold_up_the_batch_that_it_is_in(site):
    stuck, other = await site.guest(), await site.guest()
    await site.save(stuck, [])
    async with one_connection(site.database.url) as connection, connection.transaction():
        await connection.execute("SELECT FROM attempts FOR UPDATE")
        waiting = asyncio.create_task(site.win(stuck))
        await site.until_blocked()
        assert (await site.win(other, detours=1))["rank"] == 1
        assert not waiting.done()
    assert (await waiting)["rank"] == 1


@pytest.mark.parametrize("behind_pooler", [False, True])
async def test_two_transactions_that_deadlock_both_finish(stores, behind_pooler):
    holding = {1: asyncio.Event(), 2: asyncio.Event()}

    async def lock_both(first, second):
        async with database.transaction() as connection:
            await connection.execute("SELECT pg_advisory_xact_lock($1)", first)
            holding[first].set()
            await holding[second].wait()
            await connection.execute("SELECT pg_advisory_xact_lock($1)", second)
        return first

    database = Database(stores.database_url, behind_pooler=behind_pooler)
    async with database.connected():
        works = partial(lock_both, 1, 2), partial(lock_both, 2, 1)
        assert await asyncio.gather(*map(retry_when_locked, works)) == [1, 2]


async def test_work_that_has_committed_is_not_run_again(stores):
    runs = []

    async def work():
        async with database.transaction():
            runs.append(1)
        raise Locked

    async with Database(stores.database_url).connected() as database:
        with pytest.raises(Unavailable):
            await retry_when_locked(work)
    assert runs == [1]


async def test_a_waiter_gives_up_in_the_end(monkeypatch):
    pauses = []

    async def work():
        raise Locked

    async def pause(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(locks, "monotonic", lambda: sum(pauses))
    with pytest.raises(Unavailable):
        await retry_when_locked(work, pause)
    assert sum(pauses[:-1]) <= 20 < sum(pauses)


async def test_a_guest_redeems_a_code_while_its_player_reports_that_guest(site):
    # A merge locks by id, so it has the guest while it waits for Ada. The report needs both.
    guest, ada = sorted([await site.guest(), await site.guest()], key=lambda who: who.uuid)
    code = await site.code(ada)
    async with one_connection(site.database.url) as connection, connection.transaction():
        await lock_player(connection, ada.uuid)
        reporting = asyncio.create_task(site.ask("POST", "/v1/reports", ada, player=guest.id))
        redeeming = asyncio.create_task(site.redeem(code, guest))
        await until(lambda: len(locks._waiting) == 2)
    assert (await redeeming).status_code == 200
    assert (await reporting).status_code in (204, 404)
