import asyncio
import json
from datetime import UTC, datetime, timedelta
from uuid import UUID

import msgspec
import pytest
from structlog.testing import capture_logs

from service.players.players import lock_player
from service.win_moderation.finding import oldest_held
from service.wins.shapes import Submission
from service.wins.verifying import verify
from tests.service.site import TODAY, refusal

WINS = f"/v1/dailies/wasp/{TODAY}/wins"
RANKED_UNTIL = datetime(2026, 12, 26, 1, tzinfo=UTC)


@pytest.mark.parametrize(("game", "runs"), [("wasp", 4), ("spider-1", 8)])
async def test_the_server_works_out_score_and_time(open_site, game, runs):
    site = await open_site(games=(game,), days_back=0, days_ahead=0)
    ada = await site.guest("Ada")
    moves = await site.moves(game=game)
    undone = [moves[0] | {"at_ms": 0}, {"type": "undo", "at_ms": 0.9}]
    moves[-1]["at_ms"] = 654321.9
    response = await site.http.post(
        f"/v1/dailies/{game}/{TODAY}/wins",
        json={"moves": undone + moves, "score": 9999},
        headers=ada.headers,
    )
    assert response.status_code == 201
    win = response.json()
    assert win == {
        "id": win["id"],
        "game": game,
        "day": "2026-12-25",
        "player": {"id": ada.id, "name": "Ada"},
        "status": "ranked",
        "score": 500 - len(moves) + 100 * runs,
        "move_count": len(moves),
        "time_ms": 654321,
        "submitted_at": "2026-12-25T12:00:00Z",
        "best": True,
        "rank": 1,
        "player_count": 1,
        "ranked_until": "2026-12-26T01:00:00Z",
    }
    stored = (await site.get(f"/v1/wins/{win['id']}", ada))["moves"]
    assert stored == [move | {"at_ms": int(move["at_ms"])} for move in undone + moves]


def with_third(moves, **changes):
    return [*moves[:2], moves[2] | changes, *moves[3:]]


A_MOVE = {"type": "move", "from": 0, "to": 1, "count": 1}
FAULTS = {
    "illegal": (
        lambda m: with_third(m, **A_MOVE | {"to": 0}),
        {"status": 422, "code": "illegal_move", "index": 2, "reason": "same_column"},
    ),
    "huge column": (
        lambda m: with_third(m, **A_MOVE | {"to": 10**30}),
        {"status": 422, "code": "illegal_move", "index": 2, "reason": "no_such_column"},
    ),
    "unfinished": (lambda m: m[:-1], {"status": 422, "code": "not_won"}),
    "no moves": (lambda m: [], {"status": 422, "code": "not_won"}),
    "backwards": (lambda m: with_third(m, at_ms=1), {"code": "bad_time", "index": 2}),
    "timestamps": (
        lambda m: [move | {"at_ms": 1_798_200_000_000 + move["at_ms"]} for move in m],
        {"status": 422, "code": "bad_time", "index": 0},
    ),
    "no time": (
        lambda m: [*m[:2], {"type": "deal"}],
        {"status": 400, "code": "invalid_request", "path": "$.moves[2].at_ms"},
    ),
    "negative column": (
        lambda m: with_third(m, **A_MOVE | {"from": -1}),
        {"status": 400, "code": "invalid_request", "path": "$.moves[2].from"},
    ),
    "too many": (lambda m: m[:1] * 10_001, {"status": 413, "code": "too_large"}),
}


async def test_a_refused_win_is_named_and_logged_and_stores_nothing(site):
    player, moves = await site.guest(), await site.moves()
    for name, (spoil, expected) in FAULTS.items():
        with capture_logs() as lines:
            problem = (await site.send(player, spoil(moves))).json()
        assert problem.items() >= expected.items(), name
        [line] = lines
        logged = [
            line[field] for field in ("player", "game", "day", "code", "detail", "request_id")
        ]
        said = [problem[field] for field in ("code", "detail", "request_id")]
        assert logged == [player.id, "wasp", str(TODAY), *said]
    assert [await site.count(table) for table in ("wins", "standings", "outbox")] == [0, 0, 0]


async def test_the_ids_of_wins_are_uuids_in_the_order_of_their_storing(site):
    ids = [UUID((await site.win(await site.guest()))["id"]) for _ in range(6)]
    assert ids == sorted(ids)
    assert {each.version for each in ids} == {7}


async def test_a_win_needs_a_token_and_an_open_date(site):
    player, moves = await site.guest(), await site.moves()
    assert refusal(await site.http.post(WINS, json={"moves": moves})) == (401, "unauthorized")
    assert refusal(await site.send(player, moves, day="today")) == (400, "invalid_request")
    assert refusal(await site.send(player, moves, day="2026-12-26")) == (404, "not_open_yet")


async def test_a_body_saved_on_windows_reads_like_a_clean_one(site):
    player, moves = await site.guest(), await site.moves()
    text = json.dumps({"moves": moves}, indent=1).replace("\n", "\r\n")
    saved = await site.http.post(WINS, content=text.encode("utf-8-sig"), headers=player.headers)
    clean = await site.send(player, moves)
    assert (saved.status_code, clean.status_code) == (201, 200)
    assert saved.json() == clean.json()


async def test_fifty_copies_at_once_store_one_win(open_site):
    one, other = await open_site(), await open_site()
    player, moves = await one.guest(), await one.moves()
    answers = await asyncio.gather(*(site.send(player, moves) for site in [one, other] * 25))
    assert sorted(answer.status_code for answer in answers) == [200] * 49 + [201]
    assert len({answer.json()["id"] for answer in answers}) == 1
    assert await one.count("wins") == 1
    assert (await one.board("all-time"))["items"][0]["win_count"] == 1


async def test_only_a_better_win_moves_a_player(site):
    first, second = await site.guest(), await site.guest()
    best = await site.win(first, detours=1, time_ms=90_000)
    assert (await site.win(second, detours=1, time_ms=90_000))["rank"] == 2

    equal = await site.moves(detours=1, time_ms=90_000)
    equal[0]["at_ms"] -= 1
    for moves in (equal, await site.moves(detours=2, time_ms=80_000)):
        receipt = (await site.send(first, moves)).json()
        assert (receipt["best"], receipt["rank"], receipt["player_count"]) == (False, 1, 2)
        assert (await site.board())["items"][0]["win_id"] == best["id"]

    better = await site.win(second, detours=1, time_ms=89_999)
    assert (better["best"], better["rank"]) == (True, 1)


async def test_a_win_ranks_on_its_own_day_until_the_grace_period_ends(site):
    in_time, too_late = await site.guest(), await site.guest()
    await site.travel(RANKED_UNTIL - timedelta(milliseconds=1))
    assert (await site.win(in_time))["status"] == "ranked"
    assert not (await site.board(TODAY))["final"]

    await site.travel(RANKED_UNTIL)
    late = await site.win(too_late)
    assert [late[field] for field in ("status", "best", "rank", "player_count")] == [
        "late",
        False,
        None,
        None,
    ]
    assert (await site.win(in_time))["status"] == "ranked"
    assert (await site.board(TODAY))["final"]
    assert (await site.order(TODAY), await site.order("today")) == ([in_time.id], [])

    await site.win_actions.approve(UUID(late["id"]))
    assert await site.order(TODAY) == [in_time.id, too_late.id]


async def test_a_win_is_received_when_its_last_byte_is(site):
    player, body = await site.guest(), json.dumps({"moves": await site.moves()}).encode()

    async def slowly():
        yield body[:-1]
        site.clock.now = RANKED_UNTIL
        yield body[-1:]

    response = await site.http.post(WINS, content=slowly(), headers=player.headers)
    assert response.json()["status"] == "late"


async def test_a_win_under_the_minimum_pace_is_held(site):
    player = await site.guest()
    least = 200 * len(await site.moves())
    held = await site.win(player, time_ms=least - 1)
    assert (held["status"], held["rank"]) == ("held", None)
    assert (await site.win(player, time_ms=least))["status"] == "ranked"
    assert [str(win.id) for win in await oldest_held(site.database, 10, site.clock.now)] == [
        held["id"]
    ]
    await site.win_actions.approve(UUID(held["id"]))
    assert (await site.board())["items"][0]["win_id"] == held["id"]


async def test_a_voided_win_cannot_be_sent_again_to_rank(site):
    player = await site.guest()
    win = await site.win(player)
    await site.win_actions.void(UUID(win["id"]))
    assert (await site.win(player))["status"] == "void"
    moves = await site.moves(time_ms=500_000)
    padded = [moves[0] | {"at_ms": 0}, {"type": "undo", "at_ms": 0}, *moves]
    for again in (moves, padded):
        assert (await site.send(player, again)).json()["status"] == "held"
    assert await site.order() == []


@pytest.mark.parametrize("voided_first", [True, False])
async def test_linking_does_not_rank_voided_moves(site, voided_first):
    member, guest = await site.member("ada"), await site.guest()
    voided, again = (member, guest) if voided_first else (guest, member)
    await site.win_actions.void(UUID((await site.win(voided))["id"]))
    win = await site.win(again, time_ms=500_000)
    await site.link(member, guest)
    assert (await site.get(f"/v1/wins/{win['id']}"))["status"] == "held"
    assert await site.order() == await site.order("all-time") == []


async def test_a_slow_store_does_not_make_a_win_late(site):
    player, moves = await site.guest(), await site.moves()
    await site.travel(RANKED_UNTIL - timedelta(seconds=1))
    async with site.database.transaction() as connection:
        await connection.execute("LOCK tokens")
        sending = asyncio.create_task(site.send(player, moves))
        await site.until_blocked()
        site.clock.now = RANKED_UNTIL
    assert (await sending).json()["status"] == "ranked"


async def test_wins_that_arrive_together_each_get_their_own_answer(site):
    players = [await site.guest() for _ in range(12)]
    banned, locked = players.pop(), players.pop()
    await site.moderation.set_banned(banned.uuid, True)
    moves = [await site.moves(time_ms=100_000 + number) for number in range(len(players))]
    async with site.database.transaction() as connection:
        await lock_player(connection, locked.uuid)
        waiting = asyncio.create_task(site.win(locked, time_ms=200_000))
        refused, *answers = await asyncio.gather(
            site.send(banned, moves[0]), *map(site.send, players, moves)
        )
        assert not waiting.done()
    assert refusal(refused) == (403, "banned")
    assert [(win.json()["player"]["id"], win.json()["time_ms"]) for win in answers] == [
        (player.id, 100_000 + number) for number, player in enumerate(players)
    ]
    assert (await waiting)["rank"] == len(players) + 1
    assert await site.order() == [player.id for player in (*players, locked)]


async def test_of_two_wins_in_one_batch_the_second_waits_if_it_must_see_the_first(site):
    ada, bo, cy = [await site.guest() for _ in range(3)]
    daily, batch = await site.backend.dailies.find("wasp", TODAY), []
    for player, detours in ((ada, 0), (ada, 1), (bo, 0), (cy, 2)):
        sent = msgspec.convert({"moves": await site.moves(detours=detours)}, Submission)
        batch.append(verify(player.uuid, daily, sent, site.clock.now, site.backend.settings))
    rows = await site.database.fetch(
        "SELECT result ->> 'outcome', (change).id IS NOT NULL FROM add_wins($1)",
        msgspec.json.encode(batch).decode(),
    )
    stored, waits = ("stored", True), ("locked", False)
    assert [tuple(row) for row in rows] == [stored, waits, waits, stored]


async def test_past_a_hundred_wins_only_improvements_are_taken(site):
    player = await site.guest()
    await site.win(player, time_ms=1)
    for number in range(99):
        await site.win(player, time_ms=100_000 + number)
    worse = await site.send(player, await site.moves(time_ms=200_000))
    assert refusal(worse) == (409, "too_many_wins")
    assert (await site.send(player, await site.moves(time_ms=100_001))).status_code == 200
    assert (await site.win(player, time_ms=99_999))["best"]


async def test_moves_are_private_until_the_day_stops_ranking(site):
    owner, other = await site.guest(), await site.guest()
    path = f"/v1/wins/{(await site.win(owner))['id']}"
    assert ["moves" in await site.get(path, who) for who in (owner, other, None)] == [
        True,
        False,
        False,
    ]
    await site.travel(RANKED_UNTIL)
    assert (await site.get(path))["moves"] == await site.moves()
    assert refusal(await site.http.get("/v1/wins/%00")) == (404, "not_found")


async def test_moves_are_stored_in_six_bytes_each(site):
    win = await site.win(await site.guest())
    assert (
        await site.database.fetchval("SELECT length(moves) FROM wins") == 1 + 6 * win["move_count"]
    )


async def test_wins_that_each_get_better_stop_at_two_hundred(site):
    player = await site.guest()
    for number in range(200):
        await site.win(player, time_ms=500_000 - number)
    better = await site.send(player, await site.moves(time_ms=400_000))
    assert (refusal(better), await site.count("wins")) == ((409, "too_many_wins"), 200)


async def test_a_win_that_postgres_refuses_fails_alone(site):
    await site.database.execute("ALTER TABLE wins ADD CHECK (time_ms <> 100003)")
    players = [await site.guest() for _ in range(8)]
    moves = [await site.moves(detours=number, time_ms=100_000 + number) for number in range(8)]
    answers = await asyncio.gather(*map(site.send, players, moves))
    assert [answer.status_code for answer in answers] == [201, 201, 201, 500, 201, 201, 201, 201]


async def test_a_banned_players_win_is_shown_to_them_alone(site):
    player = await site.guest()
    path = f"/v1/wins/{(await site.win(player))['id']}"
    await site.moderation.set_banned(player.uuid, True)
    for other in (None, await site.guest()):
        assert refusal(await site.ask("GET", path, other)) == (404, "not_found")
    assert (await site.get(path, player))["moves"]
