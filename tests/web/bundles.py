"""Scripts that are joined into one. A hundred modules are most of a short test's cost."""

import subprocess
from base64 import b64encode
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from service.http.pages import WEB
from tests.web.tools import ROOT

ESBUILD = ROOT / "node_modules" / ".bin" / "esbuild"
TABLE, CONSOLE = "/static/js/", "/admin/console/"
# The modules that tests import in a page.
IMPORTED = ("api/player.js", "game/attempt.js", "screens/deal.js")

_folder = TemporaryDirectory()


def load_bundles(session):
    """Playwright's own routes would turn off the browser's cache, and hold up every request."""

    def answer(paused):
        given = {"requestId": paused["requestId"], "responseCode": 200}
        given["responseHeaders"] = [{"name": "content-type", "value": "text/javascript"}]
        given["body"] = b64encode(_script_at(paused["request"]["url"])).decode()
        session.send("Fetch.fulfillRequest", given)

    # Without `npm ci`, the pages load their modules one by one.
    if ESBUILD.exists():
        paths = [f"{CONSOLE}main.js", *(TABLE + name for name in ("main.js", *IMPORTED))]
        session.on("Fetch.requestPaused", answer)
        session.send("Fetch.enable", {"patterns": [{"urlPattern": f"*{path}"} for path in paths]})


def bundled_for_node(script):
    """The path of a program that does as this one does."""
    return _written(script) if ESBUILD.exists() else script


@cache
def _written(script):
    path = Path(_folder.name, f"{script.stem}.mjs")
    path.write_bytes(_bundle(script.parent, script.name))
    return path


def _script_at(url):
    if CONSOLE in url:
        return _bundle(WEB / "console", "main.js")
    if url.endswith("main.js"):
        return _bundle(WEB / "static" / "js", "main.js", *IMPORTED)
    return f'export * from "{TABLE}main.js";'.encode()


@cache
def _bundle(folder, *modules):
    entry = "".join(f'export * from "./{name}";' for name in modules).encode()
    # package.json says that nothing has side effects, which is true only of the client package.
    whole = ["--ignore-annotations", "--tree-shaking=false"]
    command = [ESBUILD, "--bundle", "--format=esm", "--external:node:*", *whole]
    return subprocess.check_output(command, input=entry, cwd=folder)
