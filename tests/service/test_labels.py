"""What a row shows is kept in Redis, and is never stale."""

import json
from uuid import uuid4

import pytest

from service.leaderboards import labels
from service.leaderboards.board import Board
from service.leaderboards.index import BoardIndex
from service.stores.redis_link import RedisAway
from tests.service.site import TODAY, until

KEY = f"winnable:board:wasp:{TODAY}:labels"


async def names(site, **asked):
    return [item["player"]["name"] for item in (await site.board(**asked))["items"]]


async def rename(site, player, name):
    assert (await site.ask("PATCH", "/v1/me", player, name=name)).is_success


async def away(*_):
    raise RedisAway


@pytest.fixture
async def ada(site):
    """The first of two players, on a board that has its labels."""
    players = await site.guest("Ada"), await site.guest("Bø 🂡")
    for player in players:
        await site.win(player, detours=1)
    await site.boards_in_redis()
    assert await names(site) == ["Ada", "Bø 🂡"]
    return players[0]


@pytest.fixture
def looked_up(monkeypatch):
    """The rank of each entry that Postgres is asked about."""
    ranks, ask = [], labels._rows_of

    async def counting(database, pages):
        ranks.extend(entry.rank for entries, _ in pages for entry in entries)
        return await ask(database, pages)

    monkeypatch.setattr(labels, "_rows_of", counting)
    return ranks


async def test_postgres_is_asked_only_for_the_rows_that_changed(site, ada, looked_up):
    await site.board(around=ada.id)
    assert looked_up == []
    await rename(site, ada, "Grace")
    for _ in range(2):
        assert await names(site, around=ada.id) == ["Grace", "Bø 🂡"]
    assert looked_up == [1]


async def test_a_best_win_brings_its_own_label_and_a_worse_one_leaves_it(site, ada, looked_up):
    better = await site.win(ada)
    await site.win(ada, detours=2)
    row = (await site.board(around=ada.id))["items"][0]
    assert (row["win_id"], row["move_count"]) == (better["id"], better["move_count"])
    assert (row["player"]["name"], looked_up) == ("Ada", [])


@pytest.mark.parametrize("period", [TODAY, "all-time"])
async def test_a_page_from_labels_has_the_bytes_of_one_from_postgres(site, period, monkeypatch):
    shown = ["%b %d 100%", 'a","b', "c\\n}]", "Bø 🂡", "Eve"]
    players = [await site.guest(name) for name in shown]
    for detours, player in enumerate(players):
        await site.win(player, detours=detours)
    await site.in_redis(period)
    path = f"/v1/leaderboards/wasp/{period}"
    some = "&".join(f"player={player.id}" for player in players[::2])
    queries = [f"around={players[2].id}&limit={n}" for n in range(1, 7)]
    queries += some, f"{some}&limit=2", f"player={uuid4()}"

    async def pages():
        return [(await site.ask("GET", f"{path}?{query}")).content for query in queries]

    await pages()
    await site.boards_in_redis()
    with monkeypatch.context() as patch:
        patch.delattr(labels, "_rows_of")
        from_labels = await pages()
    monkeypatch.setattr(BoardIndex, "read", away)
    assert from_labels == await pages()
    assert [row["player"]["name"] for row in json.loads(from_labels[5])["items"]] == shown


async def test_a_win_that_a_rename_overtakes_leaves_no_old_name(site, ada, monkeypatch):
    put = BoardIndex.put

    async def overtaken(*given):
        monkeypatch.undo()
        await rename(site, ada, "Grace")
        return await put(*given)

    monkeypatch.setattr(BoardIndex, "put", overtaken)
    assert (await site.win(ada))["player"]["name"] == "Ada"
    assert await names(site, around=ada.id) == ["Grace", "Bø 🂡"]


async def test_todays_board_is_labelled_after_a_rebuild(site, ada, looked_up, monkeypatch):
    monkeypatch.setattr(labels, "FILLED_AT_ONCE", 1)
    await site.index.forget()
    site.backend.leaderboards.rebuilds.start(Board("wasp", str(TODAY)), is_open=True)
    await site.boards_in_redis()
    assert looked_up == [1, 2]
    assert (await names(site, around=ada.id), looked_up) == (["Ada", "Bø 🂡"], [1, 2])


async def test_a_name_that_changes_during_its_look_up_is_not_kept(site, ada, monkeypatch):
    ask = labels._rows_of

    async def overtaken(database, pages):
        found = await ask(database, pages)
        monkeypatch.undo()
        await rename(site, ada, "Grace")
        return found

    await site.backend.redis.client.delete(KEY)
    monkeypatch.setattr(labels, "_rows_of", overtaken)
    assert await names(site, around=ada.id) == ["Ada", "Bø 🂡"]
    assert await names(site, around=ada.id) == ["Grace", "Bø 🂡"]


async def test_a_rename_that_redis_missed_shows_during_the_outage_and_after(site, ada, monkeypatch):
    monkeypatch.setattr(BoardIndex, "put", away)
    await rename(site, ada, "Grace")
    assert await names(site, around=ada.id) == ["Grace", "Bø 🂡"]
    monkeypatch.undo()
    await site.backend.leaderboards.outbox.catch_up()
    await until(lambda: site.database.fetchval("SELECT count(*) = 0 FROM outbox WHERE overdue"))
    assert await names(site, around=ada.id) == ["Grace", "Bø 🂡"]


async def test_a_deleted_players_name_leaves_redis(site, ada):
    redis = site.backend.redis.client
    assert b"Ada" in await redis.hget(KEY, ada.uuid.bytes)
    assert (await site.ask("DELETE", "/v1/me", ada)).is_success
    assert not await redis.hexists(KEY, ada.uuid.bytes)


async def test_a_redis_that_is_nearly_full_serves_pages_and_keeps_no_label(site, ada):
    redis = site.backend.redis.client
    await redis.delete(KEY)
    was = (await redis.config_get("maxmemory"))["maxmemory"]
    await redis.config_set("maxmemory", (await redis.info("memory"))["used_memory"] * 12 // 10)
    try:
        await site.win(ada)
        assert await names(site, around=ada.id) == ["Ada", "Bø 🂡"]
    finally:
        await redis.config_set("maxmemory", was)
    assert not await redis.exists(KEY)
