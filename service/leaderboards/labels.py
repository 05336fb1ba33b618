"""What a row shows. Postgres is asked once, and Redis then keeps the answer."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from service.leaderboards.board import BEFORE_ALL, Board, Entry, Window
from service.leaderboards.index import BoardIndex, Found, NewLabel
from service.leaderboards.rows import label_of, rows_json
from service.leaderboards.shapes import Standing
from service.players.shapes import PublicPlayer
from service.stores.batches import Batches
from service.stores.database import Connection, Database
from service.stores.redis_link import RedisAway

# Postgres looks up one batch of pages while this process builds another.
LOOKUPS_AT_ONCE, PAGES_IN_A_LOOKUP = 2, 16
FILLED_AT_ONCE = 500

# A page's entries, and whether they are of a day's board.
Unlabelled = tuple[Sequence[Entry], bool]


class Labels:
    def __init__(self, database: Database, index: BoardIndex) -> None:
        self._database = database
        self._index = index
        self._lookups = Batches(self._look_up, LOOKUPS_AT_ONCE, PAGES_IN_A_LOOKUP)
        self._keeping = Batches(index.keep_labels, largest=PAGES_IN_A_LOOKUP)

    async def from_postgres(self, entries: Sequence[Entry], is_day: bool) -> list[Standing]:
        return [row for row in await self._lookups.ask((entries, is_day)) if row]

    async def from_redis(self, board: Board, found: Found) -> msgspec.Raw | None:
        """None if one of its players has just gone."""
        if not found.is_labelled:
            await self._add_missing(board, found)
            if not found.is_labelled:
                return None
        return rows_json(found.ranks, found.labels, board.is_day)

    async def fill(self, board: Board) -> None:
        """Label an open board from top to bottom, for as long as Redis holds it and has room."""
        place = BEFORE_ALL
        while True:
            answer = await self._index.read(board, True, Window("from", FILLED_AT_ONCE, place))
            found = answer and answer[1]
            if not (found and found.entries and await self._add_missing(board, found)):
                return
            place = found.entries[-1].place.next

    async def _add_missing(self, board: Board, found: Found) -> bool:
        """Says whether Redis could take them."""
        versions = {at: kept for at, kept in enumerate(found.labels) if isinstance(kept, int)}
        rows = await self._lookups.ask(([found.entries[at] for at in versions], board.is_day))
        new = []
        for (at, version), row in zip(versions.items(), rows, strict=True):
            if row:
                label = found.labels[at] = label_of(row)
                new.append(NewLabel(found.entries[at].player, version, label))
        with suppress(RedisAway):
            return await self._keeping.ask((board, new))
        return False

    async def _look_up(self, pages: list[Unlabelled]) -> list[list[Standing | None]]:
        return await _rows_of(self._database, pages)


async def labelled(connection: Connection, entries: list[Entry], is_day: bool) -> list[Standing]:
    [rows] = await _rows_of(connection, [(entries, is_day)])
    return [row for row in rows if row]


async def _rows_of(
    database: Database | Connection, pages: list[Unlabelled]
) -> list[list[Standing | None]]:
    """An entry has no row if its player was deleted or merged a moment ago."""
    # A standing's sequence is that of one of its player's wins.
    found = await database.fetch(
        """SELECT sequence, uuid_send(player_id), player_id, name, move_count, wins.id
        FROM wins JOIN players ON players.id = player_id WHERE sequence = ANY ($1)""",
        [entry.sequence for entries, _ in pages for entry in entries],
    )
    wins = {(win[0], win[1]): win[2:] for win in found}

    def row(entry: Entry, is_day: bool) -> Standing | None:
        if not (win := wins.get((entry.sequence, entry.player))):
            return None
        player_id, name, move_count, win_id = win
        player = PublicPlayer(player_id, name)
        standing = entry.rank, player, entry.score, entry.time_ms, entry.win_count
        return Standing(*standing, move_count, win_id) if is_day else Standing(*standing)

    return [[row(entry, is_day) for entry in entries] for entries, is_day in pages]
