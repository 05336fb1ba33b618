"""Which requests may work now.

A request needs a place in its lane and, once its sender is known, one of the sender's own places.
A large one also waits until the large ones before it are paid for. Whatever cannot start soon is
refused. So each turn of the event loop stays short, however many clients call.
"""

import asyncio
from collections.abc import Hashable
from enum import IntEnum, auto
from time import monotonic
from uuid import UUID
from weakref import WeakValueDictionary

from service.problems import Problem, Unavailable

AT_WORK = 48
# A refusal that came at once would be sent again at once, and answering those would be all we did.
# A refused client is told to wait 2 s, so a shorter wait in line serves it better.
LINE_SECONDS = 1.5

AT_ONCE_FOR_A_PLAYER = 2
# An address may be a whole school.
AT_ONCE_FOR_AN_ADDRESS = 8
LONG_WAIT_SECONDS = 10
# A sender who is past a rate limit gets as many refusals in this time as an address has places.
REFUSALS_SECONDS = 0.05

# What a request costs grows with its moves, and so with its bytes. All the large bodies and
# answers together get this many bytes a second, which is about a third of the process's time.
LARGE_BYTES = 64 * 1024
BYTES_A_SECOND = 6 * 1024 * 1024


class Lane(IntEnum):
    """Each has its own places, so that work which waits for one thing holds up no other.

    Each request looks its lane up, and a plain `Enum` is slow to hash.
    """

    # Answered from memory, and never made to wait.
    MEMORY = auto()
    READS = auto()
    WRITES = auto()
    # Positions, hints and reviews, which need no store.
    PLAY = auto()


# A hint is answered or refused within a second.
SHORTER_LINES = {Lane.PLAY: 0.75}


class Admission:
    def __init__(self) -> None:
        self.places = {lane: asyncio.Semaphore(AT_WORK) for lane in Lane}
        # A sender is forgotten with their last request.
        self._senders: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._paid_up_at = 0.0

    def places_of(self, sender: Hashable) -> asyncio.Semaphore:
        at_once = AT_ONCE_FOR_A_PLAYER if isinstance(sender, UUID) else AT_ONCE_FOR_AN_ADDRESS
        return self._senders.setdefault(sender, asyncio.Semaphore(at_once))

    def seconds_owed(self) -> float:
        return max(0.0, self._paid_up_at - monotonic())

    def charge(self, size: int) -> float:
        """Gives the seconds until all that was charged earlier is paid for."""
        owed = self.seconds_owed()
        self._paid_up_at = monotonic() + owed + size / BYTES_A_SECOND
        return owed


class Turn:
    """One request's place among those at work."""

    def __init__(self, admission: Admission, lane: Lane, body_size: int) -> None:
        self._admission = admission
        self._places = admission.places[lane]
        self._line_seconds = SHORTER_LINES.get(lane, LINE_SECONDS)
        self._body_size = body_size
        self._senders_places: asyncio.Semaphore | None = None
        self._has_place = False
        self.asked_at = monotonic()

    async def begin(self) -> None:
        self._has_place = await _take(self._places, self._line_seconds)
        if not self._has_place:
            raise Unavailable("The server is busy. Send the request again.")

    async def is_for(self, sender: Hashable) -> None:
        """Wait behind the sender's own requests and the large ones, with no place in the lane."""
        if self._senders_places:
            return
        places, is_large = self._admission.places_of(sender), self._body_size > LARGE_BYTES
        if places.locked() or is_large:
            self._give_place_back()
        if not await _take(places, LONG_WAIT_SECONDS):
            detail = "Too many of your requests are under way. Wait for their answers."
            raise Problem("rate_limited", detail, retry_after=2)
        self._senders_places = places
        if is_large:
            if self._admission.seconds_owed() > LONG_WAIT_SECONDS:
                raise Unavailable("The server is busy with long games. Send the request again.")
            await asyncio.sleep(self._admission.charge(self._body_size))
        if not self._has_place:
            await self.begin()

    async def wait_to_refuse(self, sender: Hashable) -> None:
        """A flood that was refused at once would come again at once, and crowd others out."""
        self._give_place_back()
        refusals = self._admission.places_of(("refused", sender))
        if await _take(refusals, LONG_WAIT_SECONDS):
            asyncio.get_running_loop().call_later(REFUSALS_SECONDS, refusals.release)

    async def step_aside(self, seconds: float) -> None:
        """Let others work while this request waits for a lock."""
        self._give_place_back()
        await asyncio.sleep(seconds)
        await self.begin()

    def end(self, answer_size: int) -> None:
        """A large answer leaves at once, but its sender's place stays taken while it is owed."""
        self._give_place_back()
        if self._senders_places and answer_size > LARGE_BYTES:
            owed = self._admission.charge(answer_size)
            asyncio.get_running_loop().call_later(owed, self._senders_places.release)
        elif self._senders_places:
            self._senders_places.release()

    def _give_place_back(self) -> None:
        if self._has_place:
            self._has_place = False
            self._places.release()


async def _take(places: asyncio.Semaphore, seconds: float) -> bool:
    if not places.locked():
        return await places.acquire()
    try:
        async with asyncio.timeout(seconds):
            return await places.acquire()
    except TimeoutError:
        return False
