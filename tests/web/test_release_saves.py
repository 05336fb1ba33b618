"""`release_saves.json` is the localStorage that the first release's table wrote in Chromium."""

import json
from pathlib import Path

import msgspec
from playwright.sync_api import expect

from engine import Deal, Move, replay
from tests.web.deals import table_of

STORED = json.loads(Path(__file__).with_name("release_saves.json").read_text())


def stored(kind):
    return [json.loads(value) for key, value in STORED.items() if key.split(":")[1] == kind]


def test_all_that_the_release_kept_in_a_browser_opens(seat):
    (player,), (queued,), (receipt,) = stored("player"), stored("unsent"), stored("receipt")
    # This server knows neither that player nor those deals, so it is kept out of the way.
    seat.page.route("**/v1/**", lambda route: route.abort())
    seat.page.goto("/static/icon.svg")
    seat.page.evaluate("(stored) => Object.assign(localStorage, stored)", STORED)
    seat.page.goto("/")
    expect(seat.button(player["name"])).to_be_visible()
    expect(seat.page.locator("a.row")).to_have_count(2)
    expect(seat.page.locator("li.row")).to_contain_text("Scorpion")

    assert len(stored("game")) == 4
    for save in stored("game"):
        seat.open(save["deal"])
        steps = msgspec.convert(save["steps"], list[Move | Deal])
        table = replay(table_of(save["deal"]), steps)
        expect(seat.figure("par")).to_have_text(str(save["deal"]["par"]))
        seat.expect_table(table)
        minutes, seconds = seat.figure("time").inner_text().split(":")
        assert 60 * int(minutes) + int(seconds) >= steps[-1].at_ms // 1000
        if save["deal"]["game"] == receipt["game"]:
            seat.button("See result").click()
            expect(seat.dialog).to_contain_text(f"Rank {receipt['rank']} of")

    seat.page.route("**/wins", lambda route: route.fulfill(status=201, json=receipt))
    with seat.page.expect_response("**/wins") as sent:
        seat.page.reload()
    assert sent.value.url.endswith(f"/{queued['game']}/{queued['day']}/wins")
    assert sent.value.request.post_data_json == {"moves": queued["moves"]}
    assert sent.value.request.headers["authorization"] == f"Bearer {player['token']}"
