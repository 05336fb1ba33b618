"""Today's daily while solver hints pour in, and the slowest of those hints."""

import asyncio

import msgspec

from bench.service.install import Install
from bench.service.load import Load
from bench.service.plays import GAME
from bench.service.report import compare, state
from engine import Play, Table, deal, layout_of

SECONDS = 6
ASKERS = 16
PAUSE_MS = 5
WARM_UP_SECONDS = 4


def hard_open_play() -> bytes:
    """A whole deal, face up and with its stock dealt: the search uses all of its budget."""
    table = deal(GAME, "flood")
    piles = [
        down + up + table.stock[column :: GAME.deal_size]
        for column, (down, up) in enumerate(zip(table.down, table.up, strict=True))
    ]
    opened = Table(GAME, [b""] * len(piles), piles, b"")
    return msgspec.json.encode(Play(GAME.name, layout=layout_of(opened)))


async def measure_hint_flood(install: Install) -> None:
    with install.serving() as url:
        daily = Load(url, [f"/v1/dailies/{GAME.name}/today"], connections=1, pause_ms=PAUSE_MS)
        hints = Load(url, ["/v1/hints bench-1"], hard_open_play(), ASKERS, may_be_refused=True)
        await daily.run(WARM_UP_SECONDS)
        quiet = await daily.run(SECONDS)
        flooded, asked = await asyncio.gather(daily.run(SECONDS), hints.run(SECONDS))
    what = f"median daily while {ASKERS} clients ask for solver hints, against before"
    compare(what, flooded.median * 1000, quiet.median * 1000, "ms", "")
    what = f"slowest of those {asked.requests:,} hints, of which {asked.failures} were refused"
    state(what, asked.slowest * 1000, "ms", "≤ 1 s")
