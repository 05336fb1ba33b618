"""Moving a database elsewhere, and everything that a restore must not destroy or undo."""

import asyncio
import stat

import pytest

from tests.cli.commands import environment_with, in_process
from tests.service.conftest import open_site, site  # noqa: F401 - fixtures
from tests.service.site import Someone, refusal, until
from tests.staff.office import Office, staff_key
from tests.tournaments.cup import Cup


@pytest.fixture
def admin(stores):
    async def run(*arguments, status=0, **settings):
        env = environment_with(**vars(stores) | settings, games="wasp")
        # A site on this loop must go on, or a query of its own would keep a lock from the restore.
        result = await asyncio.to_thread(in_process, "admin", *arguments, env=env)
        assert result.returncode == status, result.stderr
        return result.stderr

    return run


@pytest.fixture
def file(tmp_path):
    return tmp_path / "last night.dump"


async def is_known(site, who, path="/v1/me"):  # noqa: F811
    response = await site.http.get(path, headers=who.headers)
    return response.is_success or refusal(response) != (401, "unauthorized")


async def test_only_its_owner_can_read_a_backup(admin, file):
    file.write_text("an older backup")
    file.chmod(0o644)
    await admin("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(file.parent.iterdir()) == [file]


async def test_a_database_moves_to_a_server_that_is_already_serving(
    open_site,  # noqa: F811
    databases,
    portal,
    admin,
    file,
):
    other_url = portal.call(databases.create, "moving")
    other = await open_site(database_url=other_url, days_back=0)
    # The two calendars differ.
    await other.database.execute("UPDATE deals SET par = par + 1")
    await other.backend.dailies.refresh()
    winner = await other.guest()
    await other.win(winner)
    await admin("backup", file, database_url=other_url)
    today, board = await other.get("/v1/dailies/wasp/today"), await other.board("all-time")
    await other.boards_in_redis()
    await other.backend.redis.client.flushdb()

    here = await open_site()
    stranger = await here.guest()
    await here.win(stranger)
    await here.in_redis("all-time")
    assert await here.get("/v1/dailies/wasp/today") != today
    assert "1 players and 1 wins; add --replace" in await admin("restore", file, status=1)
    assert await here.order("all-time") == [stranger.id]

    async def serves_the_backups_daily():
        return await here.get("/v1/dailies/wasp/today") == today

    await admin("restore", file, "--replace")
    await until(serves_the_backups_daily)
    assert await here.board("all-time") == board
    assert [await is_known(here, who) for who in (stranger, winner)] == [False, True]
    await here.win(await here.guest())


async def test_a_restore_undoes_no_revocation_or_deletion_and_repeats_no_event_number(
    site,  # noqa: F811
    admin,
    file,
):
    office, leaver = await Office.of(site), await staff_key(site, "support")
    stays, guest, robbed = [await site.guest() for _ in range(3)]
    member, earlier = await site.member("member"), await site.member("earlier")
    await site.ask("DELETE", "/v1/me", await site.member("returned"))
    await site.travel(seconds=1)
    returned = await site.member("returned")
    for number, player in enumerate((stays, guest, member, earlier, returned)):
        await site.win(player, detours=number)
    stolen_code = await site.code(robbed)
    await admin("backup", file)

    await site.travel(seconds=1)
    await site.backend.keys.revoke("support")
    await site.ask("DELETE", "/v1/me", earlier)
    # As the last release deleted a player.
    await site.database.execute("DELETE FROM deleted_players")
    await site.ask("DELETE", "/v1/me", guest)
    await office.act(f"/players/{member.id}", "delete")
    renewed = Someone(robbed.id, (await office.act(f"/players/{robbed.id}", "token"))["token"])
    await site.win(stays, time_ms=1)
    before = await office.get("/events")
    cursor, deletions = (
        before["next"],
        [e for e in before["items"] if e["type"] == "player.deleted"],
    )
    assert len(deletions) == 4

    for number in (2, 3):
        await admin("restore", file, "--replace")
        assert not await is_known(site, leaver, "/v1/admin/key")
        players = (stays, returned, renewed, guest, member, earlier, robbed)
        assert [await is_known(site, who) for who in players] == [True] * 3 + [False] * 4
        assert refusal(await site.redeem(stolen_code)) == (404, "not_found")
        assert await site.order() == [stays.id, returned.id]
        assert (await site.count("players"), await site.count("wins")) == (3, 2)
        assert (await office.get("/events"))["items"] == deletions

        held = await site.win(stays, time_ms=number)
        page = await office.get("/events", cursor=cursor)
        assert [event["data"]["win"]["id"] for event in page["items"]] == [held["id"]]
        cursor = page["next"]


async def test_a_restore_is_all_or_nothing_and_spares_other_tables(
    site,  # noqa: F811
    admin,
    file,
):
    await admin("backup", file)
    await site.database.execute("INSERT INTO days VALUES ('2001-01-01', now(), now(), now())")
    await site.database.execute("CREATE TABLE not_ours AS SELECT 1")
    added = "days WHERE day = '2001-01-01'"

    cut_short = file.with_name("cut.dump")
    cut_short.write_bytes(file.read_bytes()[:-100])
    assert "Nothing was changed: pg_restore" in await admin("restore", cut_short, status=1)
    assert await site.count(added) == 1

    await admin("restore", file)
    assert (await site.count(added), await site.count("not_ours")) == (0, 1)
    assert await site.count("dailies") > 0


async def test_a_file_that_is_no_backup_is_refused(admin):
    assert "is not a backup" in await admin("restore", __file__, "--replace", status=1)


@pytest.mark.unmigrated
async def test_a_backup_of_the_wrong_database_leaves_the_good_one(admin, file):
    file.write_text("good")
    assert "holds nothing of winnable's" in await admin("backup", file, status=1)
    assert [path.read_text() for path in file.parent.iterdir()] == ["good"]


async def test_a_round_goes_on_after_a_restore_and_a_deleted_entrant_stays_out(
    site,  # noqa: F811
    admin,
    file,
):
    cup, stays, leaver = await Cup.make(site), await site.guest(), await site.member("leaver")
    [line] = cup.ready.wins
    for who in (stays, leaver):
        await cup.start(who)
    await cup.play(stays, line[:5])
    await admin("backup", file)
    await cup.play(stays, line[5:9], after=5)
    await site.ask("DELETE", "/v1/me", leaver)

    await admin("restore", file, "--replace")
    await site.travel(seconds=5)
    assert (await cup.play(stays, line[5:], after=5))["won"]
    assert await cup.order(stays) == [stays.id]
    assert refusal(await cup.ask_to_enter(await site.member("leaver"))) == (403, "forbidden")
