"""A database and a backup that format version 1 wrote give the answers that it gave."""

import json
import subprocess
from pathlib import Path

import pytest

from cli.runtime.programs import postgres_program
from tests.cli.commands import environment_with, winnable
from tests.service.conftest import open_site  # noqa: F401
from tests.service.site import Someone

pytestmark = pytest.mark.unmigrated

BACKUP = Path(__file__).with_name("release-1.dump")
RECORDED = json.loads(BACKUP.with_suffix(".json").read_text())
GAMES = ("wasp", "scorpion")


def as_it_was_left(stores):
    """Postgres's own tool brings nothing up to date, so the first start has to."""
    restore = [postgres_program("pg_restore"), "--no-owner", f"--dbname={stores.database_url}"]
    subprocess.run([*restore, BACKUP], check=True)


def from_its_backup(stores):
    restored = winnable("admin", "restore", BACKUP, env=environment_with(**vars(stores)))
    assert restored.returncode == 0, restored.stderr


def cut_to(old, new):
    """The new answer without the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: cut_to(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


@pytest.mark.parametrize("bring", [as_it_was_left, from_its_backup])
async def test_every_token_cursor_and_answer_holds_and_play_goes_on(
    stores,
    open_site,  # noqa: F811
    bring,
):
    bring(stores)
    site = await open_site(games=GAMES, filled=False)
    assert any("cursor" in each["query"] for each in RECORDED["answers"])
    for each in RECORDED["answers"]:
        who = each["token"] and Someone("", each["token"])
        answer = await site.get(each["path"], who, **each["query"])
        assert cut_to(each["answer"], answer) == each["answer"], each["path"]

    assert (await site.get("/v1/me", await site.member("u-17")))["id"] == (
        await site.get("/v1/me", Someone("", RECORDED["tokens"]["Linked"]))
    )["id"]

    ada = Someone("", RECORDED["tokens"]["Ada"])
    wins = (await site.get("/v1/me/export", ada))["wins"]
    [old] = [win for win in wins if (win["game"], win["day"]) == ("wasp", "2026-12-25")]
    retried = await site.send(ada, old["moves"])
    assert (retried.status_code, retried.json()["id"]) == (200, old["id"])
    faster = [move | {"at_ms": move["at_ms"] // 2} for move in old["moves"]]
    receipt = (await site.send(ada, faster)).json()
    assert (receipt["status"], receipt["best"], receipt["rank"]) == ("ranked", True, 1)
