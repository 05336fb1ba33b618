"""Which requests may work now. The rest wait a moment in line, and are then refused.

A bounded amount of work keeps each turn of the event loop short, however many clients call.
"""

import asyncio
from collections.abc import Hashable
from enum import Enum, auto
from time import monotonic
from uuid import UUID

from service.problems import Problem, Unavailable

AT_WORK = 48
# A refusal that came at once would be sent again at once, and answering those would be all we did.
LINE_SECONDS = 0.75
LONGEST_LINE = 4096

AT_ONCE_FOR_A_PLAYER = 2
# An address may be a whole school.
AT_ONCE_FOR_AN_ADDRESS = 8
BEHIND_OWN_SECONDS = 10
# What a request costs grows with its moves, and so with its bytes. Past the free ones, a sender
# gets this many a second, which keeps them to about a sixth of the process's time.
FREE_BYTES = 32 * 1024
BYTES_A_SECOND = 3 * 1024 * 1024


class Lane(Enum):
    """Each has its own places, so that work which waits for one thing holds up no other."""

    # Answered from memory, and never made to wait.
    MEMORY = auto()
    READS = auto()
    WRITES = auto()
    # Positions, hints and reviews, which need no store.
    PLAY = auto()


class _Places:
    def __init__(self) -> None:
        self._free = asyncio.Semaphore(AT_WORK)
        self._waiting = 0

    async def take(self) -> None:
        if not self._free.locked():
            await self._free.acquire()
            return
        self._waiting += 1
        try:
            async with asyncio.timeout(LINE_SECONDS if self._waiting <= LONGEST_LINE else 0):
                await self._free.acquire()
        except TimeoutError:
            raise Unavailable("The server is busy. Send the request again.") from None
        finally:
            self._waiting -= 1

    def give_back(self) -> None:
        self._free.release()


class _Share:
    """One sender's part of this process."""

    def __init__(self, at_once: int) -> None:
        self.free = asyncio.Semaphore(at_once)
        self.requests = 0
        self.paid_up_at = 0.0

    @property
    def seconds_owed(self) -> float:
        return max(0.0, self.paid_up_at - monotonic())

    def charge(self, size: int) -> None:
        if size > FREE_BYTES:
            self.paid_up_at = monotonic() + self.seconds_owed + size / BYTES_A_SECOND


class Admission:
    def __init__(self) -> None:
        self.places = {lane: _Places() for lane in Lane}
        self._shares: dict[Hashable, _Share] = {}

    def join(self, sender: Hashable) -> _Share:
        if (share := self._shares.get(sender)) is None:
            at_once = AT_ONCE_FOR_A_PLAYER if isinstance(sender, UUID) else AT_ONCE_FOR_AN_ADDRESS
            share = self._shares[sender] = _Share(at_once)
        share.requests += 1
        return share

    def leave(self, sender: Hashable) -> None:
        """A share is forgotten once it has no request and owes nothing."""
        share = self._shares[sender]
        if share.requests > 1:
            share.requests -= 1
        elif owed := share.seconds_owed:
            asyncio.get_running_loop().call_later(owed, self.leave, sender)
        else:
            del self._shares[sender]


class Turn:
    """One request's place among those at work."""

    def __init__(self, admission: Admission, lane: Lane, body_size: int) -> None:
        self._admission = admission
        self._places = admission.places[lane]
        self._body_size = body_size
        self._sender: Hashable = None
        self._share: _Share | None = None
        self._has_place = False
        self.asked_at = monotonic()

    async def begin(self) -> None:
        await self._places.take()
        self._has_place = True

    async def is_for(self, sender: Hashable) -> None:
        """A sender's requests wait behind each other, and hold no place while they do."""
        if self._sender is not None:
            return
        self._sender, share = sender, self._admission.join(sender)
        if not (share.free.locked() or share.seconds_owed):
            await self._take(share)
            return
        self._give_place_back()
        try:
            async with asyncio.timeout(BEHIND_OWN_SECONDS):
                await self._take(share)
        except TimeoutError:
            detail = "Too many of your requests are under way. Wait for their answers."
            raise Problem("rate_limited", detail, retry_after=2) from None
        await self.begin()

    def end(self, answer_size: int) -> None:
        self._give_place_back()
        if self._share:
            self._share.charge(answer_size)
            self._share.free.release()
        if self._sender is not None:
            self._admission.leave(self._sender)

    async def _take(self, share: _Share) -> None:
        await share.free.acquire()
        self._share = share
        owed = share.seconds_owed
        share.charge(self._body_size)
        if owed:
            await asyncio.sleep(owed)

    def _give_place_back(self) -> None:
        if self._has_place:
            self._has_place = False
            self._places.give_back()
