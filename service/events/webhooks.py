"""Posts each event to the operator's URL, signed as Standard Webhooks says, until it is taken."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import httpx
import msgspec
import structlog
from asyncpg import Record
from standardwebhooks import Webhook

from service.events.shapes import Event
from service.problems import Unavailable
from service.runtime.clock import Clock
from service.runtime.tasks import cancel_all
from service.settings import Settings
from service.stores.database import Database

AT_ONCE = 8
ANSWER_SECONDS = 15
# An event that a killed worker was sending is sent again after this long.
LEASE = timedelta(seconds=20)
# The pause after each failure. The last one repeats.
PAUSES_SECONDS = (5, 10, 30, 120, 600, 1800, 3600)
GIVE_UP_AFTER = timedelta(days=3)

log = structlog.get_logger()


class Webhooks:
    _client: httpx.AsyncClient

    def __init__(self, database: Database, settings: Settings, clock: Clock) -> None:
        self._database = database
        self._url = settings.webhook_url
        self._secret = settings.webhook_secret
        self._clock = clock
        self._senders: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._client = httpx.AsyncClient(
            headers={"user-agent": f"winnable/{version('winnable')}"},
            timeout=ANSWER_SECONDS,
            verify=ssl.create_default_context(),
        )
        async with self._client:
            try:
                yield
            finally:
                await cancel_all(self._senders)

    async def send_due(self) -> None:
        """Start sending what is due, and return without waiting for the receiver."""
        if not self._url:
            # A URL that is set later must not be sent a month of old news.
            await self._database.execute(
                """UPDATE events SET deliver_at = NULL WHERE id = ANY (ARRAY(
                    SELECT id FROM events WHERE deliver_at IS NOT NULL FOR UPDATE SKIP LOCKED))"""
            )
            return
        while len(self._senders) < AT_ONCE and (row := await self._take_one()):
            sender = asyncio.create_task(self._keep_sending(row))
            self._senders.add(sender)
            sender.add_done_callback(self._senders.discard)

    async def _take_one(self) -> Record | None:
        now = self._clock()
        return await self._database.fetchrow(
            """UPDATE events SET deliver_at = $2, tries = tries + 1 WHERE id = (
                SELECT id FROM events WHERE deliver_at <= $1
                ORDER BY deliver_at LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING *""",
            now,
            now + LEASE,
        )

    async def _keep_sending(self, row: Record | None) -> None:
        # Without Postgres, the lease runs out and the event is sent again.
        with suppress(Unavailable):
            while row:
                await self._send(Event.from_row(row), row["tries"])
                row = await self._take_one()

    async def _send(self, event: Event, tries: int) -> None:
        again_at = None
        if fault := await self._post(event):
            pause = timedelta(seconds=PAUSES_SECONDS[min(tries, len(PAUSES_SECONDS)) - 1])
            now = self._clock()
            again_at = now + pause if now < event.at + GIVE_UP_AFTER else None
            news = "webhook_failed" if again_at else "webhook_given_up"
            log.warning(news, id=str(event.id), type=event.type, tries=tries, cause=fault)
        await self._database.execute(
            "UPDATE events SET deliver_at = $2 WHERE id = $1 AND deliver_at IS NOT NULL",
            event.id,
            again_at,
        )

    async def _post(self, event: Event) -> str | None:
        """What went wrong, if anything. It never quotes the URL, which may hold a secret."""
        assert self._url
        assert self._secret
        body, sent_at = msgspec.json.encode(event), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": str(event.id),
            "webhook-timestamp": str(int(sent_at.timestamp())),
            "webhook-signature": Webhook(self._secret).sign(str(event.id), sent_at, body.decode()),
        }
        try:
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                self._client.stream("POST", self._url, content=body, headers=headers) as answer,
            ):
                return None if answer.is_success else f"HTTP {answer.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            return type(error).__name__
