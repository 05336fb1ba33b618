"""Writes that each need their player's lock. Those that arrive together share a transaction."""

import asyncio
from typing import Any, NamedTuple

import msgspec
from asyncpg import PostgresError, Record
from msgspec import Struct

from service.players.players import PlayerGone, banned
from service.problems import Unavailable
from service.stores.batches import Batches
from service.stores.database import Database

# A write whose player is locked waits here between tries, and so holds no connection.
PAUSES_FOR_A_LOCK = (0.005, 0.01, 0.02, 0.05, 0.1, *[0.25] * 40)


class Written(NamedTuple):
    result: dict[str, Any]
    row: Record


class PlayerWrites:
    """`query` takes a JSON array, and answers a row for each item with a JSON `result`.

    The outcomes `locked`, `banned` and `no_player` are dealt with here.
    """

    def __init__(self, database: Database, query: str) -> None:
        self._database = database
        self._query = query
        # One commit at a time: a second would halve the batches, and cost more than it overlaps.
        self._batches = Batches(self._write_together)

    async def write(self, item: Struct) -> Written:
        for pause in PAUSES_FOR_A_LOCK:
            row = await self._batches.ask(item)
            if row is None:
                # Postgres refused the batch, so each of its writes goes alone.
                [row] = await self._write([item])
            result = msgspec.json.decode(row["result"])
            match result["outcome"]:
                case "locked":
                    await asyncio.sleep(pause)
                case "banned":
                    raise banned()
                case "no_player":
                    raise PlayerGone
                case _:
                    return Written(result, row)
        raise Unavailable("Another change to this player is taking long. Send the request again.")

    async def _write_together(self, items: list[Struct]) -> list[Record] | list[None]:
        try:
            return await self._write(items)
        except PostgresError:
            return [None] * len(items)

    async def _write(self, items: list[Struct]) -> list[Record]:
        return await self._database.fetch(self._query, msgspec.json.encode(items).decode())
