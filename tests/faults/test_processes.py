"""The service's own processes are killed or stopped."""

from concurrent.futures import ThreadPoolExecutor

import asyncpg
import httpx
import psutil
import pytest

from tests.cli.commands import Serve, environment_with, eventually, run_in_thread
from tests.faults.install import API, GAME, kill

WORKER = "cli.runtime.worker"
WAITING = "SELECT count(*) FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))"


def while_a_win_waits_to_commit(install, crowd, who, moves, act):
    """Stands in the way of the player's row of attempts, so the win commits only after `act`."""

    async def hold(threads):
        connection = await asyncpg.connect(install.postgres.url)
        await connection.execute(
            "INSERT INTO attempts VALUES ($1, $2, $3, 'playing', 1, NULL, 0, now(), 0, now())",
            *(who.uuid, GAME, crowd.day),
        )
        async with connection.transaction():
            await connection.execute(
                "SELECT FROM attempts WHERE player_id = $1 FOR UPDATE", who.uuid
            )
            answer = threads.submit(crowd.send, who, moves)
            eventually(lambda: install.sql(WAITING, connection.get_server_pid()))
            act()
        await connection.close()
        return answer

    with ThreadPoolExecutor(1) as threads:
        return run_in_thread(hold(threads))


@pytest.mark.parametrize("retried", [True, False])
def test_api_killed_between_the_commit_and_redis(install, crowd, retried):
    who, moves = crowd.guest(), crowd.better_moves()
    apis = install.serve.children_running(API)
    answer = while_a_win_waits_to_commit(install, crowd, who, moves, lambda: kill(apis))
    assert isinstance(answer.exception(), httpx.TransportError)
    win_id = eventually(
        lambda: install.sql("SELECT id::text FROM wins WHERE player_id = $1", who.uuid)
    )

    if retried:
        again = crowd.send(who, moves)
        assert (again.status_code, again.json()["id"]) == (200, win_id)
    else:
        for period in ("today", "all-time"):
            path = f"/v1/leaderboards/{GAME}/{period}"
            eventually(lambda path=path: install.get(path, around=who.id).is_success, seconds=60)
    crowd.acknowledge(install.get(f"/v1/wins/{win_id}").json())
    crowd.carry_on()


def test_sigterm_lets_submissions_finish(install, crowd):
    def stop():
        install.serve.process.terminate()
        eventually(lambda: "ConnectError" in crowd.failures)

    answer = while_a_win_waits_to_commit(install, crowd, crowd.guest(), crowd.better_moves(), stop)
    assert answer.result().status_code == 201
    crowd.acknowledge(answer.result().json())
    assert install.serve.process.wait(60) == 0
    assert install.sql("SELECT count(*) FROM wins") == len(crowd.wins)
    install.start()
    crowd.carry_on()


def test_metrics_add_up_across_processes(install, everyone):
    def counts():
        route = "/v1/dailies/{game}/{day}/wins"
        requests = install.metric("winnable_requests_total", route=route, status="201")
        return requests, install.metric("winnable_wins_total", status="ranked")

    eventually(lambda: len(install.serve.children_running(API)) == 2)
    before = counts()
    # With one process frozen, the other takes every connection.
    for frozen in install.serve.children_running(API):
        frozen.suspend()
        try:
            everyone.acknowledge(everyone.send(everyone.guest(), everyone.better_moves()).json())
        finally:
            frozen.resume()
    eventually(lambda: counts() == (before[0] + 2, before[1] + 2))


def test_a_worker_killed_mid_solve_is_replaced(stores, tmp_path):
    env = environment_with(**vars(stores), games=GAME, days_back=10, days_ahead=0)
    with Serve(env, tmp_path, "--workers", 1) as server, httpx.Client(timeout=30) as http:
        server.wait_until_ready()

        def archive():
            return http.get(f"{server.url}/v1/dailies/{GAME}").json()["items"]

        [worker] = server.children_running(WORKER)
        eventually(lambda: is_solving(worker))
        kill([worker])
        assert len(archive()) < 11
        eventually(lambda: len(archive()) == 11, seconds=120)
        assert len({daily["seed"] for daily in archive()}) == 11


def is_solving(worker):
    """A search runs off the main thread."""
    threads = [psutil.Process(thread.id) for thread in worker.threads() if thread.id != worker.pid]
    return any(thread.status() == psutil.STATUS_RUNNING for thread in threads)
