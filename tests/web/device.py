"""A browser with no page: the table's own modules in Node, talking to the real service.

It starts in a tenth of the time that a page takes, and its clock moves only when told to.
"""

import json
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import msgspec

from tests.cli.commands import plain_http
from tests.web.bundles import bundled_for_node
from tests.web.tools import program

OPEN = """
globalThis.leaving?.abort();
globalThis.leaving = new AbortController();
globalThis.attempt = new Attempt({ ...given.daily, rankedUntil: given.daily.ranked_until });
globalThis.questions = [];
const choose = async (theirs, losesMoves) => {
    questions.push({ theirs: theirs.length, losesMoves });
    return given.keep;
};
globalThis.syncing = new Syncing(attempt, choose, () => {}, leaving.signal);
"""
PLAY = """
for (const move of given) {
    attempt.clock.ms += 1000 + 700 * (attempt.steps.length % 5);
    if (attempt.play(move)) throw new Error("refused");
    syncing.changed();
}
"""
LOBBY = """
globalThis.leaving?.abort();
globalThis.today ??= new Today();
await today.refresh(() => {});
return { ...today.progress, trouble: today.trouble?.reason ?? null };
"""


def offline(_request, _send):
    return None


def answer_lost(request, send):
    send(request)


def answering(status, code, detail="For programmers.", retry_after=None):
    headers = {"Retry-After": str(retry_after)} if retry_after else {}
    return lambda *_: httpx.Response(status, headers=headers, json={"code": code, "detail": detail})


class Device:
    def __init__(self, url):
        self.url = url
        self.http = plain_http(base_url=url, headers={"Origin": url})
        # What the network does to a request whose path ends so. "" stands for every request.
        self.network = {}
        self.requests = []
        self._node = None

    def load(self, stored=None):
        """Open the table, or open it again. It keeps its cookies, and its storage unless given."""
        if stored is None:
            stored = self.stored() if self._node else {}
        self._end()
        command = [program("node"), bundled_for_node(Path(__file__).with_name("device.js"))]
        self._node = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._tell(stored)
        self.run("startOutbox(); startSyncing()")
        return self

    def close(self):
        self._end()
        self.http.close()

    def run(self, code, given=None, seconds=0):
        """Run a function's body, and all the requests that follow from it."""
        self._tell({"code": code, "given": msgspec.to_builtins(given), "ms": 1000 * seconds})
        while "request" in (message := json.loads(self._node.stdout.readline())):
            self._tell(self._answer(**message["request"]))
        assert "fault" not in message, message["fault"]
        return message["value"]

    def ask(self, expression, given=None):
        return self.run(f"return {expression}", given)

    def failure_of(self, expression, given=None):
        """What the player would read."""
        return self.ask(f"{expression}.then(() => null, (error) => error.message)", given)

    def wait(self, seconds):
        self.run("", seconds=seconds)

    def stored(self):
        return self.ask("localStorage")

    def player(self):
        return self.ask("currentPlayer()")

    def open(self, daily, keep="theirs"):
        """`keep` is the player's answer, if another device has another game."""
        self.run(OPEN, {"daily": daily, "keep": keep})

    def play(self, moves):
        self.run(PLAY, moves)

    def win(self, daily, moves):
        self.open(daily)
        self.play(moves)

    def take_hint(self):
        self.run("attempt.raiseHints(attempt.hints + 1); syncing.changed()")

    def lobby(self):
        return self.run(LOBBY)

    def disconnect(self):
        self.network[""] = offline

    def reconnect(self):
        self.network.clear()
        self.run("dispatchEvent(new Event('online'))")

    def sign_in_as(self, other):
        code = other.ask("requestAsPlayer('/me/codes', { body: {} })")["code"]
        self.run("await redeem(given, false)", code)

    def sent(self, method, ending):
        return [
            json.loads(request.content or "null")
            for request in self.requests
            if request.method == method and request.url.path.endswith(ending)
        ]

    def _answer(self, method, url, headers, body):
        parts = urlsplit(url)
        target = f"{parts.path}?{parts.query}"
        request = self.http.build_request(method, target, headers=headers, content=body)
        self.requests.append(request)
        faults = [fault for ending, fault in self.network.items() if parts.path.endswith(ending)]
        answer = faults[0](request, self.http.send) if faults else self.http.send(request)
        if answer is None:
            return None
        return {"status": answer.status_code, "headers": dict(answer.headers), "text": answer.text}

    def _tell(self, message):
        print(json.dumps(message), file=self._node.stdin, flush=True)

    def _end(self):
        if self._node:
            self._node.communicate()
