import asyncio
from contextlib import suppress

from service.runtime import tasks


async def test_a_task_that_drops_a_cancellation_is_cancelled_again(monkeypatch):
    monkeypatch.setattr(tasks, "INSIST_SECONDS", 0.01)

    async def deaf_once():
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(60)
        await asyncio.sleep(60)

    task = asyncio.create_task(deaf_once())
    await asyncio.sleep(0)
    await tasks.cancel_all([task])
    assert task.cancelled()
