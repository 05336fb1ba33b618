"""Streaks: runs of days that were won, or that staff or an import credited."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID

from service.me.shapes import CreditedDays
from service.stores.database import Connection, Database


def streaks(spans: Iterable[tuple[date, date]], today: date) -> tuple[int, int]:
    """The run of days that ends today or yesterday (else 0), and the longest run.

    A span is its first and last day. Spans may overlap.
    """
    run = longest = 0
    start = end = date.min
    for first, last in sorted(spans):
        if not run or (first - end).days > 1:
            start = first
        end = max(end, last)
        run = (end - start).days + 1
        longest = max(longest, run)
    return (run if (today - end).days <= 1 else 0), longest


async def credit_days(connection: Connection, player: UUID, days: CreditedDays) -> bool:
    """Whether the credit is new. The caller has checked that no day of it is still to come."""
    return bool(
        await connection.fetchval(
            """INSERT INTO credited_days (player_id, game, first_day, last_day)
            VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING true""",
            player,
            days.game,
            days.first,
            days.last,
        )
    )


async def credited_days(database: Database | Connection, player: UUID) -> list[CreditedDays]:
    rows = await database.fetch(
        """SELECT game, first_day AS first, last_day AS last FROM credited_days
        WHERE player_id = $1 ORDER BY game, first_day, last_day""",
        player,
    )
    return [CreditedDays(**row) for row in rows]


async def hand_over_credits(connection: Connection, guest: UUID, player: UUID) -> None:
    await connection.execute(
        """INSERT INTO credited_days (player_id, game, first_day, last_day)
        SELECT $2, game, first_day, last_day FROM credited_days WHERE player_id = $1
        ON CONFLICT DO NOTHING""",
        guest,
        player,
    )
