"""A win in Firefox. Playwright cannot drive Debian's build, so this uses WebDriver BiDi."""

import json
import re
import signal
from itertools import count

import msgspec
import pytest
from websockets.sync.client import connect

from cli.runtime.children import end, spawn
from engine import Deal
from tests.cli.commands import eventually
from tests.web.seat import PLAY_AHEAD, POINTS, route_of
from tests.web.tools import program

LAST_MOVES = 6
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
    # Processes and pages that it would start in case they were needed.
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    # Frames a second. With no GPU each is painted by hand.
    "layout.frame_rate": 5,
}
STOCK = """(() => {
    const box = document.querySelector(".stock").getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
})()"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        expression = f"Promise.resolve({script}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self._tab}
        answer = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def drag(self, start, end):
        there = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, end)]
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [there[0], down, there[1], up]}
        self._send("input.performActions", context=self._tab, actions=[mouse])

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        answer = next(each for each in map(json.loads, self._socket) if each.get("id") == number)
        assert answer["type"] == "success", answer
        return answer["result"]


@pytest.fixture
def firefox(tmp_path):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(v)});" for name, v in PREFERENCES.items())
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [program("firefox-esr", "firefox"), "--headless", "--remote-debugging-port", "0"]
    with (log := tmp_path / "log").open("wb") as output:
        browser = spawn([*command, "--profile", tmp_path], stdout=output, stderr=output)
    try:
        address = eventually(lambda: re.search(r"ws://\S+", log.read_text()), seconds=120)[0]
        with connect(f"{address}/session", proxy=None) as socket:
            yield Firefox(socket)
    finally:
        end([browser], signal.SIGTERM, 10)


def test_a_daily_is_won_and_ranked(firefox, service):
    daily = service.daily("wasp")
    moves, origin = service.solution(daily), f"http://127.0.0.1:{service.client.base_url.port}"
    firefox.open(origin)
    given = {"daily": daily, "moves": moves[:-LAST_MOVES], "paces": [1000]}
    firefox.evaluate(f"({PLAY_AHEAD})({msgspec.json.encode(given).decode()})")
    firefox.evaluate(f"location.assign({json.dumps(route_of(daily))})")
    eventually(lambda: firefox.evaluate('!!document.querySelector(".card.up")'))
    for move in moves[-LAST_MOVES:]:
        if isinstance(move, Deal):
            firefox.drag(*[firefox.evaluate(STOCK)] * 2)
        else:
            firefox.drag(
                *firefox.evaluate(
                    f"({POINTS})([[{move.source}, {move.count}], [{move.target}, 1]])"
                )
            )
    eventually(
        lambda: "Rank" in str(firefox.evaluate('document.querySelector("dialog")?.innerText'))
    )
    player = json.loads(firefox.evaluate('localStorage["winnable:player"]'))
    assert service.standing(daily, player)["move_count"] == len(moves)
