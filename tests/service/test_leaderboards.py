import asyncio
import json
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch
from uuid import UUID

import msgspec
import pytest

from service.leaderboards import outbox, rebuild
from service.leaderboards.board import Board, Change
from service.leaderboards.index import CLOSED_BOARD_SECONDS, BoardIndex
from service.leaderboards.stats import histogram
from service.runtime.metrics import BOARD_READS
from service.stores.database import one_connection
from service.stores.redis_link import RedisAway
from service.wins.shapes import Submission
from service.wins.verifying import verify
from tests.service.site import TODAY, refusal, until

PERIODS = [str(TODAY), "2026-W52", "2026-12", "all-time"]
TODAYS = "/v1/leaderboards/wasp/today"


def ranks(page):
    return [item["rank"] for item in page["items"]]


def reads_from(source):
    return BOARD_READS.labels(source)._value.get()


@pytest.fixture(params=["redis", "postgres"])
async def tied(site, request):
    """Seven players with one score and time, on a board that is read from the given source."""
    players = [await site.guest() for _ in range(7)]
    for player in players:
        await site.win(player)
    await site.in_redis(TODAY)
    other = "redis" if request.param == "postgres" else "postgres"
    async with site.database.transaction() as connection:
        if request.param == "postgres":
            # A debt that nobody can drain, since this transaction holds it.
            await site.database.execute(
                "INSERT INTO outbox (player_id, game, periods) VALUES ($1, 'wasp', '{}')",
                UUID(int=0),
            )
            await connection.execute("SELECT FROM outbox WHERE periods = '{}' FOR KEY SHARE")
            await site.database.execute("UPDATE outbox SET overdue = true WHERE periods = '{}'")
        before = reads_from(other)
        yield players
        assert reads_from(other) == before


async def test_pages_give_each_tied_player_once_in_both_directions(site, tied):
    pages = [await site.board(limit=3)]
    while pages[-1]["next"]:
        pages.append(await site.board(limit=3, cursor=pages[-1]["next"]))
    assert [ranks(page) for page in pages] == [[1, 2, 3], [4, 5, 6], [7]]
    assert [item["player"]["id"] for page in pages for item in page["items"]] == [
        p.id for p in tied
    ]
    assert await site.board(limit=3, cursor=pages[2]["previous"]) == pages[1]
    assert await site.board(limit=5, cursor=pages[1]["previous"]) == pages[0]
    assert (pages[0]["previous"], pages[0]["period"], pages[0]["player_count"]) == (
        None,
        str(TODAY),
        7,
    )


async def test_a_cursor_outlives_the_player_that_it_points_at(site, tied):
    first = await site.board(limit=3)
    await site.moderation.set_banned(tied[2].uuid, True)
    second = await site.board(limit=1, cursor=first["next"])
    assert (ranks(second), second["items"][0]["player"]["id"]) == ([3], tied[3].id)


async def test_around_centres_on_a_player(site, tied):
    expected = {0: [1, 2, 3], 1: [1, 2, 3], 3: [3, 4, 5], 6: [5, 6, 7]}
    for index, shown in expected.items():
        assert ranks(await site.board(limit=3, around=tied[index].id)) == shown
    mine = await site.board(who=tied[3], limit=1, around="me")
    assert ranks(mine) == [4]
    assert ranks(await site.board(who=tied[3], limit=1, around="me", cursor=mine["next"])) == [5]
    assert ranks(await site.board(around=tied[6].id)) == [1, 2, 3, 4, 5, 6, 7]
    for absent in ((await site.guest()).id, "nobody"):
        assert refusal(await site.http.get(TODAYS, params={"around": absent})) == (
            404,
            "not_ranked",
        )
    assert refusal(await site.http.get(TODAYS, params={"around": "me"})) == (401, "unauthorized")


async def test_friends_keep_their_ranks_on_the_whole_board(site, tied):
    friends = [tied[5].id, str(UUID(int=7)), tied[1].id, tied[5].id, tied[2].id]
    page = await site.board(player=friends)
    assert (ranks(page), page["player_count"], page["next"]) == ([2, 3, 6], 7, None)
    assert await site.every(TODAYS, player=friends, limit=2) == page["items"]
    crowd = await site.http.get(TODAYS, params={"player": ["x"] * 101})
    assert refusal(crowd) == (400, "invalid_request")


async def test_an_item_has_its_win_only_on_a_days_board(site):
    player = await site.guest("Ada")
    win = await site.win(player)
    item = {
        "rank": 1,
        "player": win["player"],
        "score": win["score"],
        "time_ms": win["time_ms"],
        "win_count": 1,
    }
    assert (await site.board("2026-12"))["items"] == [item]
    assert (await site.board())["items"] == [
        item | {"move_count": win["move_count"], "win_id": win["id"]}
    ]


async def test_zero_and_negative_scores_and_the_longest_time_rank_in_place(open_site):
    site = await open_site(min_ms_per_move=0)
    to_zero = (900 - len(await site.moves()) + 1) // 2
    week = 7 * 24 * 3600 * 1000
    plays = [(4900, 1), (to_zero, week), (to_zero, week - 1), (0, week), (to_zero + 1, 0)]
    wins = [await site.win(await site.guest(), detours=n, time_ms=ms) for n, ms in plays]
    assert wins[0]["score"] < -8000 < wins[4]["score"] < wins[1]["score"] <= 0
    for period in PERIODS:
        await site.in_redis(period)
    players = [win["player"]["id"] for win in wins]
    assert await site.order() == [players[n] for n in (3, 2, 1, 4, 0)]
    assert await site.order("2026-12") == [players[n] for n in (3, 4, 0, 2, 1)]
    assert [item["score"] for item in (await site.board("all-time"))["items"][1:]] == [0] * 4


async def test_ten_years_of_sums_still_order_to_the_millisecond(site):
    slower, faster = await site.guest(), await site.guest()
    for player in (slower, faster):
        await site.database.execute(
            """INSERT INTO wins (player_id, game, day, status, score, move_count, time_ms,
                submitted_at, moves, steps_hash)
            SELECT $1, 'wasp', date '2016-01-01' + n, 'ranked', 1200, 100,
                604800000 - (n = 0 AND $2)::int, now(), '', ''
            FROM generate_series(0, 3652) n""",
            player.uuid,
            player is faster,
        )
        await site.in_redis("all-time")
        async with site.backend.leaderboards.editing() as edit:
            await edit.recount_player(player.uuid)
    items = (await site.board("all-time"))["items"]
    assert [(item["player"]["id"], item["score"], item["time_ms"]) for item in items] == [
        (faster.id, 3653 * 1200, 3653 * 604_800_000 - 1),
        (slower.id, 3653 * 1200, 3653 * 604_800_000),
    ]


async def test_the_week_across_new_year_is_one_board(open_site):
    site = await open_site(now=datetime(2026, 12, 28, tzinfo=UTC), days_back=0, days_ahead=0)
    player = await site.guest()
    for day in (date(2026, 12, 28), date(2027, 1, 3), date(2027, 1, 4)):
        await site.travel(datetime(day.year, day.month, day.day, tzinfo=UTC))
        await site.win(player, day)
    counts = {"2026-W53": 2, "2027-W01": 1, "2026-12": 1, "2027-01": 2, "all-time": 3}
    for period, count in counts.items():
        page = await site.board(period)
        assert (page["items"][0]["win_count"], page["final"]) == (count, period == "2026-12")
    await site.travel(hours=1)
    assert (await site.board("2026-W53"))["final"]


async def test_each_answer_about_a_daily_or_a_board_says_when_it_stops_ranking(open_site):
    site = await open_site(timezone="America/New_York")
    ada, daily = await site.guest(), f"/v1/dailies/wasp/{TODAY}"
    club = (await site.club(ada))["id"]
    answers = [
        win := await site.win(ada),
        await site.get(f"/v1/wins/{win['id']}"),
        await site.get(f"{daily}/stats"),
        (await site.http.get(f"{daily}/solution")).json(),
        *await site.every("/v1/me/dailies", ada),
        await site.board(),
        await site.board(game="all", who=ada, club=club),
    ]
    assert [each["ranked_until"] for each in answers] == ["2026-12-26T06:00:00Z"] * 7
    ends = {"2026-W52": "2026-12-28T06:00:00Z", "2026-12": "2027-01-01T06:00:00Z", "all-time": None}
    ends["2026-06"] = "2026-07-01T05:00:00Z"
    assert {period: (await site.board(period))["ranked_until"] for period in ends} == ends


async def test_a_period_that_cannot_have_a_board_says_why(site):
    expected = {
        "2026-12-26": (404, "not_open_yet"),
        "2027-01": (404, "not_open_yet"),
        "2020-01-01": (404, "no_daily"),
        "2025-W53": (400, "invalid_request"),
        "9999-W52": (400, "invalid_request"),
        "0000-01": (400, "invalid_request"),
        "week": (400, "invalid_request"),
    }
    for period, problem in expected.items():
        assert refusal(await site.http.get(f"/v1/leaderboards/wasp/{period}")) == problem


async def test_a_void_promotes_the_next_best_and_a_rename_shows_at_once(open_site):
    site, other_process = await open_site(), await open_site()
    player, rival = await site.guest("Ada"), await site.guest()
    next_best = await site.win(player, detours=2)
    best = await site.win(player)
    await site.win(rival, detours=1)
    for period in PERIODS:
        await site.in_redis(period)
        assert await site.order(period) == [player.id, rival.id]

    await other_process.win_actions.void(UUID(best["id"]))
    for period in PERIODS:
        assert (await site.board(period))["items"][1]["score"] == next_best["score"]
    await other_process.http.patch("/v1/me", json={"name": "Grace"}, headers=player.headers)
    for period in PERIODS:
        assert (await site.board(period))["items"][1]["player"] == {
            "id": player.id,
            "name": "Grace",
        }


@pytest.mark.parametrize("lost", ["order", "players"])
async def test_a_board_that_lost_a_key_is_not_believed(site, lost):
    players = [await site.guest() for _ in range(3)]
    await site.win(players[0])
    await site.win(players[1])
    await site.backend.redis.client.delete(f"winnable:board:wasp:{TODAY}:{lost}")
    assert (await site.win(players[2]))["rank"] == 3
    assert await site.order() == [player.id for player in players]


async def test_a_late_copy_of_an_old_standing_cannot_bring_a_player_back(site):
    player = await site.guest()
    await site.win(player)
    old = await site.database.fetchval(
        "SELECT packed(s) FROM standings s WHERE period = 'all-time'"
    )
    await site.moderation.set_banned(player.uuid, True)
    await site.in_redis("all-time")
    await site.index.put([Change(0, "wasp", ["all-time"], [old])])
    assert (await site.board("all-time"))["player_count"] == 0


async def test_a_rebuild_during_submissions_loses_and_doubles_nothing(site, monkeypatch):
    monkeypatch.setattr(rebuild, "BATCH", 2)
    players = [await site.guest() for _ in range(12)]

    async def keep_improving(player, number):
        for detours in (5, 3, 1):
            await site.win(player, detours=detours, time_ms=100_000 - number)

    playing = asyncio.gather(*(keep_improving(p, n) for n, p in enumerate(players)))
    while not playing.done():
        async for _ in site.backend.leaderboards.rebuilds.start_over(["wasp"], TODAY):
            pass
    await playing
    for period in PERIODS:
        await site.in_redis(period)
        assert await site.order(period) == [player.id for player in reversed(players)]


async def test_every_board_expires_and_a_closed_one_soon(site):
    await site.win(await site.guest())
    # The win's rebuild ends by labelling the board, which keeps it for as long as an open one.
    await site.boards_in_redis()
    await site.travel(days=1, hours=1)
    redis = site.backend.redis.client
    await site.board(TODAY)
    lives = [await redis.ttl(key) for key in await redis.keys("winnable:board:*")]
    assert len(lives) == 3
    assert all(0 < seconds <= CLOSED_BOARD_SECONDS for seconds in lives)


async def test_boards_of_another_database_are_dropped_at_start(site, open_site):
    await site.win(await site.guest())
    await site.database.execute("DELETE FROM standings; UPDATE migrations SET applied_at = now()")
    assert (await (await open_site()).board())["player_count"] == 0


async def test_a_start_after_redis_was_flushed_keeps_the_rebuilt_boards(site, open_site):
    await site.backend.redis.client.flushdb()
    await site.win(await site.guest())
    await site.boards_in_redis()
    boards = await site.backend.redis.client.keys("winnable:board:*")
    await open_site()
    assert await site.backend.redis.client.exists(*boards) == 3


async def test_the_archive_and_empty_periods_put_no_board_in_redis(site):
    await site.win(await site.guest())
    await site.travel(days=2)
    await site.index.forget()
    late = await site.win(await site.guest(), TODAY)
    assert (late["status"], late["rank"]) == ("late", None)
    assert (await site.board("1999-01"))["player_count"] == 0
    assert await site.boards_in_redis() == set()
    await site.board(TODAY)
    assert await site.boards_in_redis() == {str(TODAY)}


async def test_a_closed_board_stays_out_of_a_redis_that_is_half_full(site):
    for _ in range(2):
        await site.win(await site.guest(), site.backend.dailies.today())
        await site.travel(days=1, hours=2)
    redis = site.backend.redis.client
    await site.index.forget()
    was = (await redis.config_get("maxmemory"))["maxmemory"]
    await redis.config_set("maxmemory", (await redis.info("memory"))["used_memory"] * 19 // 10)
    try:
        for period in (TODAY, "all-time"):
            assert (await site.board(period))["items"]
        assert await site.boards_in_redis() == {"all-time"}
    finally:
        await redis.config_set("maxmemory", was)
    await site.board(TODAY + timedelta(days=1))
    assert await site.boards_in_redis() == {"all-time", str(TODAY + timedelta(days=1))}


async def test_a_rebuild_holds_its_board_only_while_its_builder_lives(site):
    await site.win(await site.guest())
    board, leaderboards = Board("wasp", "all-time"), site.backend.leaderboards
    async with site.index.builder() as token:
        assert await site.index.build(board, True, "begin", token)
        assert await leaderboards.rebuilds.rebuild(board, is_open=True) is None
    assert await leaderboards.rebuilds.rebuild(board, is_open=True) == 1


async def test_the_drain_passes_over_rows_that_an_old_snapshot_keeps(site):
    drainer = outbox.Outbox(site.database, site.index)
    add_rows = """INSERT INTO outbox (player_id, game, periods, created_at)
        SELECT gen_random_uuid(), 'wasp', '{all-time}', now() - '1 minute'::interval
        FROM generate_series(1, $1)"""
    async with (
        one_connection(site.database.url) as backup,
        backup.transaction(isolation="repeatable_read"),
    ):
        await backup.execute("SELECT FROM outbox")
        await site.database.execute(f"{add_rows.replace('$1', '20000')}; DELETE FROM outbox")
        for _ in range(outbox.RECENT_DRAINS):
            await drainer.catch_up()
        await site.database.execute(add_rows, 1)
        # As autovacuum does, though it can remove nothing.
        await site.database.execute("ANALYZE outbox")
        async with site.database.connection() as connection:
            [[plan]] = await connection.fetch(
                f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT FROM outbox WHERE {outbox._OWED}",
                drainer._last_ids[0],
            )
        assert json.loads(plan)[0]["Plan"]["Shared Hit Blocks"] < 20
        await drainer.catch_up()
        assert await site.count("outbox") == 0


async def test_no_change_to_one_player_walks_a_board_or_a_day(site):
    """On tables without statistics, as in the first minutes of a launch."""
    player, daily = await site.guest(), await site.backend.dailies.find("wasp", TODAY)
    sent = msgspec.convert({"moves": await site.moves()}, Submission)
    win = verify(player.uuid, daily, sent, site.clock.now, site.backend.settings)
    scans = """SELECT pg_stat_get_xact_numscans('standings_order'::regclass),
        pg_stat_get_xact_numscans('wins_by_day'::regclass)"""
    async with site.backend.leaderboards.editing() as edit:
        before = await edit.connection.fetchrow(scans)
        await edit.connection.execute(
            "SELECT FROM add_wins($1)", msgspec.json.encode([win]).decode()
        )
        assert await edit.connection.execute("UPDATE wins SET status = 'void'") == "UPDATE 1"
        await edit.recount_day(player.uuid, "wasp", TODAY)
        assert await edit.connection.fetchrow(scans) == before


async def test_stats_count_each_players_best(site):
    path = "/v1/dailies/wasp/today/stats"
    empty = await site.get(path)
    assert (empty["winners"], empty["histogram"], empty["median_score"]) == (0, [], None)
    players = [await site.guest() for _ in range(3)]
    await site.win(players[0], detours=30)
    plays = zip(players, (0, 2, 20), (90_000, 70_000, 80_000), strict=True)
    wins = [await site.win(player, detours=n, time_ms=ms) for player, n, ms in plays]
    stats = await site.get(path)
    assert (stats["winners"], stats["median_score"], stats["median_time_ms"]) == (
        3,
        wins[1]["score"],
        80_000,
    )
    for each in stats["histogram"]:
        assert each["count"] == sum(each["low"] <= win["score"] <= each["high"] for win in wins)
    assert sum(each["count"] for each in stats["histogram"]) == 3


def test_a_histogram_spans_the_widest_scores():
    bins = histogram({-9100: 1, 1299: 2})
    assert (bins[0].low, bins[-1].high, [each.count for each in bins]) == (
        -10000,
        1999,
        [1, *[0] * 10, 2],
    )


async def test_a_receipt_has_no_rank_until_redis_has_the_wins_of_an_outage(site):
    await site.win(await site.guest(), detours=2)
    await site.in_redis(TODAY)
    ada, better = await site.guest(), await site.guest()
    async with one_connection(site.database.url) as connection, connection.transaction():
        with patch.object(BoardIndex, "put", side_effect=RedisAway):
            await site.win(better)
            # This lock keeps that win from Redis once it is back.
            await connection.execute("SELECT FROM outbox WHERE overdue FOR KEY SHARE")
        for receipt in (await site.win(ada, detours=1), await site.win(ada, time_ms=1)):
            assert (receipt["rank"], receipt["player_count"]) == (None, None)
    await site.backend.leaderboards.outbox.catch_up()
    await until(lambda: site.database.fetchval("SELECT count(*) = 0 FROM outbox WHERE overdue"))
    assert (await site.win(ada, detours=1))["rank"] == 2
