"""A quiet day is counted when it is asked for. A busy day's counts are kept, and recounted."""

from datetime import date, timedelta

from asyncpg import Record

from engine import GAMES
from service.figures.shapes import DayFigures
from service.runtime.clock import Clock
from service.stores.database import Connection, Database, Lock

ALL_GAMES = "all"
# A day with more attempts than this, or more new players, is busy.
BUSY = 300
# Kept counts are redone at this age or, once it is more, at this share of their day's own age.
FRESH_FOR = timedelta(minutes=5)
FRESH_FOR_SHARE = 1 / 24
COUNT_SECONDS = 600

_NEW_THAT_DAY = "created_at >= days.opens_at AND created_at < days.closes_at"
_IS_BUSY = f"""(
    (SELECT sum(started) FROM attempt_counts c WHERE c.day = days.day) > {BUSY}
    OR EXISTS (SELECT FROM players WHERE {_NEW_THAT_DAY} OFFSET {BUSY})) IS TRUE"""
# One row for each of the games in $2. ROLLUP adds the count over all games, with a null game.
_COUNT = f"""
    WITH new AS MATERIALIZED (
        SELECT p.id FROM days, LATERAL (SELECT id FROM players WHERE {_NEW_THAT_DAY} OFFSET 0) p
        WHERE day = $1
    ), started AS (
        SELECT coalesce(game, 'all') AS game, count(DISTINCT player_id) AS started FROM attempts
        WHERE day = $1 AND started_at IS NOT NULL AND NOT banned GROUP BY ROLLUP (game)
    ), won AS (
        SELECT coalesce(game, 'all') AS game, count(DISTINCT player_id) AS won FROM wins
        WHERE day = $1 AND sequence > 0 AND status <> 'void'
            AND NOT (SELECT banned FROM players WHERE id = player_id)
        GROUP BY ROLLUP (game)
    ), back AS (
        SELECT coalesce(game, 'all') AS game,
            count(DISTINCT id) FILTER (WHERE day = $1 + 1) AS back_next_day,
            count(DISTINCT id) FILTER (WHERE day = $1 + 7) AS back_next_week
        FROM new, LATERAL (
            SELECT game, day FROM attempts
            WHERE player_id = new.id AND day IN ($1 + 1, $1 + 7) AND NOT banned OFFSET 0) later
        GROUP BY ROLLUP (game)
    )
    SELECT $1 AS day, game, coalesce(started, 0) AS started, coalesce(won, 0) AS won,
        (SELECT count(*) FROM new) AS new_players, coalesce(back_next_day, 0) AS back_next_day,
        coalesce(back_next_week, 0) AS back_next_week
    FROM unnest($2::text[]) game
        LEFT JOIN started USING (game) LEFT JOIN won USING (game) LEFT JOIN back USING (game)"""


class Figures:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def of(self, days: list[date], game: str, today: date) -> list[DayFigures]:
        async with self._database.by_index() as connection:
            rows = await connection.fetch(
                f"""SELECT day, {_IS_BUSY} AS is_busy, kept.* FROM days LEFT JOIN LATERAL (
                    SELECT started, won, new_players, back_next_day, back_next_week, counted_at
                    FROM day_counts WHERE day = days.day AND game = $2) kept ON true
                WHERE day = ANY ($1) AND day <= $3""",
                days,
                game,
                today,
            )
            counts: dict[date, Record] = {}
            for row in rows:
                day = row["day"]
                if not row["is_busy"]:
                    [row] = await connection.fetch(_COUNT, day, [game])
                elif not row["counted_at"]:
                    row = (await self._keep(connection, day))[game]
                counts[day] = row
        return [_figures(day, counts.get(day), today) for day in days]

    async def recount(self) -> None:
        """Redo the kept counts of the busy day that needs it most. One worker does at a time."""
        async with self._database.by_index() as connection:
            if not await connection.fetchval("SELECT pg_try_advisory_xact_lock($1)", Lock.FIGURES):
                return
            if day := await connection.fetchval(
                f"""SELECT day FROM (
                    SELECT days.* FROM days
                        LEFT JOIN day_counts kept ON kept.day = days.day AND game = 'all'
                    WHERE opens_at <= $1 AND (
                        counted_at IS NULL
                        OR counted_at < $1 - greatest($2::interval, ($1 - opens_at) * $3::float8))
                    ORDER BY counted_at NULLS FIRST, days.day DESC OFFSET 0) days
                WHERE {_IS_BUSY} LIMIT 1""",
                self._clock(),
                FRESH_FOR,
                FRESH_FOR_SHARE,
            ):
                await self._keep(connection, day)

    async def _keep(self, connection: Connection, day: date) -> dict[str, Record]:
        rows = await connection.fetch(
            f"""INSERT INTO day_counts SELECT *, $3::timestamptz FROM ({_COUNT}) counts
            ON CONFLICT (day, game) DO UPDATE SET started = excluded.started, won = excluded.won,
                new_players = excluded.new_players, back_next_day = excluded.back_next_day,
                back_next_week = excluded.back_next_week, counted_at = excluded.counted_at
            RETURNING *""",
            day,
            [ALL_GAMES, *GAMES],
            self._clock(),
            timeout=COUNT_SECONDS,
        )
        return {row["game"]: row for row in rows}


def _figures(day: date, counts: Record | None, today: date) -> DayFigures:
    def count(name: str) -> int:
        return int(counts[name]) if counts else 0

    days_since = (today - day).days
    return DayFigures(
        day=day,
        started=count("started"),
        won=count("won"),
        new_players=count("new_players"),
        back_next_day=count("back_next_day") if days_since >= 1 else None,
        back_next_week=count("back_next_week") if days_since >= 7 else None,
    )
