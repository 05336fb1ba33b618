"""The slowest answer on a large board while Redis is frozen, beside the slowest before."""

import asyncio
import os
import signal

from bench.service.install import Install
from bench.service.load import Load
from bench.service.report import compare
from bench.service.throughput import WINNERS, WINNERS_PAUSE_MS

SECONDS = 6
READERS = 8


async def measure_outage(install: Install, redis_pid: int, body: bytes, wins: list[str]) -> None:
    with install.serving() as url:
        loads = {
            "page": Load(url, [install.top_path], connections=READERS, pause_ms=WINNERS_PAUSE_MS),
            "win": Load(url, wins, body, WINNERS, WINNERS_PAUSE_MS),
        }
        well = await asyncio.gather(*(load.run(SECONDS) for load in loads.values()))
        under_way = asyncio.gather(*(load.run(SECONDS) for load in loads.values()))
        await asyncio.sleep(SECONDS / 2)
        os.kill(redis_pid, signal.SIGSTOP)
        try:
            frozen = await under_way
        finally:
            os.kill(redis_pid, signal.SIGCONT)
    for what, before, during in zip(loads, well, frozen, strict=True):
        slowest = during.slowest * 1000, before.slowest * 1000
        compare(f"slowest {what} as Redis freezes, against before", *slowest, "ms", "≤ 1 s")
