"""Moving the live server's database elsewhere, and everything that must not destroy one."""

import stat

import httpx
import pytest

from examples.play_daily import winning_moves
from tests.cli.commands import Serve, environment_with, eventually, fetch, winnable

pytestmark = pytest.mark.unmigrated

TODAY = "/v1/dailies/wasp/today"


def register(url):
    player = httpx.post(f"{url}/v1/players", json={}).json()
    return {"Authorization": f"Bearer {player['token']}"}


def win_today(url, player):
    daily = httpx.get(url + TODAY).json()
    wins = f"{url}/v1/dailies/wasp/{daily['day']}/wins"
    return httpx.post(wins, json={"moves": winning_moves(daily)}, headers=player)


def board(url):
    return httpx.get(f"{url}/v1/leaderboards/wasp/all-time").json()["items"]


@pytest.fixture(scope="module")
def winner(live_server):
    player = register(live_server.url)
    assert win_today(live_server.url, player).status_code == 201
    return player


@pytest.fixture(scope="module")
def backup(live_server, winner, tmp_path_factory):
    file = tmp_path_factory.mktemp("backups") / "last night.dump"
    file.write_text("an older backup")
    file.chmod(0o644)
    result = winnable("admin", "backup", file, env=live_server.env)
    assert result.returncode == 0, result.stderr
    return file


@pytest.fixture
def env(stores):
    return environment_with(**vars(stores), games="wasp", days_back=0, days_ahead=0)


def test_only_its_owner_can_read_a_backup(backup):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert list(backup.parent.iterdir()) == [backup]


def test_a_database_moves_to_a_server_that_is_already_serving(
    live_server, winner, backup, env, tmp_path
):
    with Serve(env, tmp_path, "--workers", 1) as server:
        url = server.wait_until_ready()
        stranger = register(url)
        assert win_today(url, stranger).status_code == 201
        own_board = board(url)

        refused = winnable("admin", "restore", backup, env=env)
        assert refused.returncode == 1
        assert "1 players and 1 wins; add --replace" in refused.stderr
        assert board(url) == own_board

        restored = winnable("admin", "restore", backup, "--replace", env=env)
        assert restored.returncode == 0, restored.stderr
        original = httpx.get(live_server.url + TODAY).json()
        eventually(lambda: httpx.get(url + TODAY).json() == original)
        assert board(url) == board(live_server.url)
        assert httpx.get(f"{url}/v1/me", headers=stranger).status_code == 401
        assert httpx.get(f"{url}/v1/me", headers=winner).status_code == 200
        assert win_today(url, register(url)).status_code == 201


def test_a_restore_is_all_or_nothing_and_spares_other_tables(backup, stores, env, tmp_path):
    def count(table):
        return fetch(stores.database_url, f"SELECT count(*) FROM {table}")

    winnable("migrate", env=env)
    fetch(stores.database_url, "INSERT INTO days VALUES ('2001-01-01', now(), now(), now())")
    fetch(stores.database_url, "CREATE TABLE not_ours AS SELECT 1")

    cut_short = tmp_path / "cut.dump"
    cut_short.write_bytes(backup.read_bytes()[:-100])
    failed = winnable("admin", "restore", cut_short, env=env)
    assert failed.returncode == 1
    assert "Nothing was changed: pg_restore" in failed.stderr
    assert (count("days"), count("wins")) == (1, 0)

    assert winnable("admin", "restore", backup, env=env).returncode == 0
    assert count("days WHERE day = '2001-01-01'") == 0
    assert count("wins") > 0
    assert count("not_ours") == 1


def test_a_file_that_is_no_backup_is_refused(env):
    result = winnable("admin", "restore", __file__, "--replace", env=env)
    assert result.returncode == 1
    assert "is not a backup" in result.stderr


def test_a_backup_of_the_wrong_database_leaves_the_good_one(env, tmp_path):
    file = tmp_path / "good.dump"
    file.write_text("good")
    result = winnable("admin", "backup", file, env=env)
    assert result.returncode == 1
    assert "holds nothing of winnable's" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]
