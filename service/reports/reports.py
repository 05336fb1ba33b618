from uuid import UUID

from asyncpg import ForeignKeyViolationError

from service.players.players import lock_unless_banned
from service.problems import Problem
from service.runtime.clock import Clock
from service.stores.database import Connection, Database

# Of one player's reports, those that staff have not yet settled.
MOST_WAITING = 200

# For a query of win_reports or name_reports. A banned player's reports do not count.
COUNTED = "NOT (SELECT banned FROM players WHERE id = reporter)"
WAITING = f"NOT settled AND {COUNTED}"


class Reports:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def report_win(self, reporter: UUID, win: UUID) -> None:
        found = """SELECT sequence FROM wins JOIN players ON players.id = player_id
            WHERE wins.id = $1 AND NOT banned"""
        await self._report(reporter, "win_reports", found, win, "No win has that id.")

    async def report_name(self, reporter: UUID, player: UUID) -> None:
        found = "SELECT id FROM players WHERE id = $1"
        await self._report(reporter, "name_reports", found, player, "No player has that id.")

    async def _report(self, reporter: UUID, table: str, find: str, id: UUID, missing: str) -> None:
        async with self._database.transaction() as connection:
            await lock_unless_banned(connection, reporter)
            if (subject := await connection.fetchval(find, id)) is None:
                raise Problem("not_found", missing)
            try:
                waiting_before = await connection.fetchval(
                    f"""INSERT INTO {table} VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING
                    (SELECT count(*) FROM win_reports WHERE reporter = $2 AND NOT settled)
                    + (SELECT count(*) FROM name_reports WHERE reporter = $2 AND NOT settled)""",
                    subject,
                    reporter,
                    self._clock(),
                )
            except ForeignKeyViolationError:
                raise Problem("not_found", missing) from None
            if (waiting_before or 0) >= MOST_WAITING:
                detail = f"{MOST_WAITING} of your reports are waiting for staff. Try again later."
                raise Problem("too_many_reports", detail)


async def settle_win_reports(connection: Connection, win: UUID) -> int:
    """Answers how many were waiting."""
    settled = await connection.fetch(
        """UPDATE win_reports SET settled = true
        WHERE win = (SELECT sequence FROM wins WHERE id = $1) AND NOT settled RETURNING 1""",
        win,
    )
    return len(settled)


async def settle_name_reports(connection: Connection, player: UUID) -> int:
    """Answers how many were waiting."""
    settled = await connection.fetch(
        "UPDATE name_reports SET settled = true WHERE player_id = $1 AND NOT settled RETURNING 1",
        player,
    )
    return len(settled)


async def reopen_name_reports(connection: Connection, player: UUID) -> None:
    """After a rename, those who reported the old name may report the new one."""
    await connection.execute("DELETE FROM name_reports WHERE player_id = $1 AND settled", player)


async def hand_over_reports(connection: Connection, guest: UUID, player: UUID) -> None:
    """The reports that the guest sent. Those of the guest's name end with that name."""
    for table, subject in (("win_reports", "win"), ("name_reports", "player_id")):
        await connection.execute(
            f"""INSERT INTO {table} SELECT {subject}, $2, at, settled FROM {table}
            WHERE reporter = $1 ON CONFLICT DO NOTHING""",
            guest,
            player,
        )
