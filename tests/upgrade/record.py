"""Records what a release stores and answers, for the upgrade tests.

Run it in a checkout of that release, whose own fixtures and command it uses:

    cp record.py CHECKOUT/tests/service/test_record.py
    RECORD_TO=$PWD/release-1 uv run --directory CHECKOUT pytest tests/service/test_record.py
"""

import json
import os
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from tests.cli.commands import environment_with, winnable
from tests.service.site import TODAY

GAMES = ("wasp", "scorpion")
YESTERDAY = TODAY - timedelta(days=1)


async def test_record(open_site, stores):
    site = await open_site(games=GAMES)
    await site.travel(days=-1)
    names = ("Ada", "李雷", "<b>Bo</b>", "Hasty", "Voided", "Banned", "Linked")
    players = {name: await site.guest(name) for name in names}
    players["Member"] = await site.member("u-17")
    for number, player in enumerate(players.values()):
        await site.win(player, YESTERDAY, detours=number % 3, time_ms=200_000 + number)

    await site.travel(days=1)
    for number, name in enumerate(("Ada", "李雷", "<b>Bo</b>", "Banned", "Linked")):
        for game in GAMES:
            await site.win(players[name], game=game, detours=number, time_ms=300_000 - number)
    await site.win(players["Ada"], TODAY - timedelta(days=2))
    await site.win(players["Hasty"], time_ms=1000)
    await site.moderation.void(UUID((await site.win(players["Voided"]))["id"]))
    await site.moderation.set_banned(players["Banned"].uuid, True)
    await site.moderation.rename(players["<b>Bo</b>"].uuid, "Bo")
    await site.link(players["Member"], players["Linked"])
    # A JWT expires, so the member is reached by the token of the guest that it took over.
    del players["Member"]

    answers = []

    async def record(path, who=None, **params):
        answer = await site.get(path, who, **params)
        answers.append(
            {"path": path, "token": who and who.token, "query": params, "answer": answer}
        )
        if answer.get("next"):
            await record(path, who, **params | {"cursor": answer["next"]})

    for game in GAMES:
        await record(f"/v1/dailies/{game}", limit=2)
        await record(f"/v1/dailies/{game}/today")
        await record(f"/v1/dailies/{game}/today/stats")
        await record(f"/v1/dailies/{game}/{YESTERDAY}/solution")
        for period in (TODAY, YESTERDAY, "2026-W52", "2026-12", "all-time"):
            await record(f"/v1/leaderboards/{game}/{period}", limit=3)
    for player in players.values():
        for path in ("/v1/me", "/v1/me/stats", "/v1/me/export"):
            await record(path, player)
        for path in ("/v1/me/wins", "/v1/me/dailies"):
            await record(path, player, limit=2)

    stem = Path(os.environ["RECORD_TO"])
    tokens = {name: player.token for name, player in players.items()}
    stem.with_suffix(".json").write_text(json.dumps({"tokens": tokens, "answers": answers}) + "\n")
    saved = winnable(
        "admin", "backup", stem.with_suffix(".dump"), env=environment_with(**vars(stores))
    )
    assert saved.returncode == 0, saved.stderr
