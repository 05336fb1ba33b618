import os
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.deals import Service
from tests.web.device import Device
from tests.web.seat import Seat
from tests.web.tools import program

# Unlike localhost, this is not a secure origin: it is what a phone on the same network sees.
HOST = "table.test"
DESKTOP = {"viewport": {"width": 900, "height": 600}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 60_000
# The list replaces Playwright's own. With the first three, each profile would build unseen pages.
UNWANTED_FEATURES = (
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    "BackForwardCache",
    "HttpsUpgrades",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
    "RenderDocument",
    "ScriptStreaming",
    "Translate",
)
FLAGS = (
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    # Where there is no GPU, drawing without one is much cheaper than emulating one.
    "--disable-gpu",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    # A page loads a hundred files, and each would pass between more processes.
    "--enable-features=NetworkServiceInProcess2",
    "--in-process-gpu",
    "--disable-site-isolation-trials",
    # A profile is gone before it could gain from these.
    "--disable-v8-idle-tasks",
    "--v8-cache-options=none",
    "--js-flags=--no-opt --min-semi-space-size=32",
)
# Pages are styled, laid out and hit as ever. But no image is read, and there is no room for pixels.
UNPAINTED = ("--blink-settings=imagesEnabled=false", "--force-gpu-mem-available-mb=0")


# Playwright keeps an event loop running, which must end before any asyncio test starts.
@pytest.fixture(scope="package")
def launch():
    # The shell is Chromium without its windows and menus, and opens a profile sooner.
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    # The GPU's thread sets this. Adding a variable can crash a thread that is reading another.
    environment = {"VK_ICD_FILENAMES": ""} | os.environ
    with sync_playwright() as playwright:
        start = partial(playwright.chromium.launch, executable_path=chromium, env=environment)
        yield cache(lambda *more: start(args=[*FLAGS, *more]))


@pytest.fixture(scope="package")
def browser(launch):
    return launch(*UNPAINTED)


# It asks for the browser first, so that no server starts for tests that will skip.
@pytest.fixture(scope="package")
def service(browser, request):
    server = request.getfixturevalue("live_server")
    with httpx.Client(base_url=f"{server.url}/v1") as client:
        yield Service(client, server.env)


@pytest.fixture
def daily(service):
    return service.daily("wasp")


@pytest.fixture
def moves(service, daily):
    return service.solution(daily)


def open_profile(
    browser, service, faults, phone=False, motion=False, secure=False, zone="UTC", bundled=True
):
    """Its script errors and CSP violations are added to `faults`."""

    def note(message):
        # Chromium logs every refused request, and some tests ask for a refusal.
        if message.type == "error" and not any(
            path in message.location["url"] for path in ("/v1/", "/service-worker.js")
        ):
            faults.append(message.text)
        if message.type == "error" and "status of 500" in message.text:
            faults.append(message.location["url"])

    context = browser.new_context(
        base_url=f"http://{'localhost' if secure else HOST}:{service.client.base_url.port}",
        timezone_id=zone,
        reduced_motion="no-preference" if motion else "reduce",
        **(PHONE if phone else DESKTOP),
    )
    context.set_default_timeout(PATIENCE_MS)
    context.on("console", note)
    context.on("weberror", lambda error: faults.append(error.error.stack))
    # On a secure origin the service worker fetches every file, and checks it against its hash.
    return Seat(context.new_page(), touch=phone, bundled=bundled and not secure)


@pytest.fixture
def sit(launch, browser, service):
    """Opens a new browser profile. A script error or a CSP violation in it fails the test.

    Only one that is `painted` loads the images, and can take a screenshot.
    """
    seats, faults = [], []

    def sit(painted=False, **how):
        seats.append(open_profile(launch() if painted else browser, service, faults, **how))
        return seats[-1]

    yield sit
    for seat in seats:
        seat.page.context.close()
    assert faults == []


@pytest.fixture
def seat(sit):
    return sit()


@pytest.fixture(scope="package")
def lend_tab(browser, service):
    """Loading the page is most of a short test's cost, so those that make no player share a tab."""
    faults = []

    @cache
    def tab(phone):
        return open_profile(browser, service, faults, phone, bundled=False)

    @contextmanager
    def lend(phone):
        seat = tab(phone)
        faults.clear()
        seat.keep_intercepting()
        yield seat
        seat.page.unroute_all()
        seat.leave()
        seat.page.evaluate("localStorage.clear()")
        seat.resize(**(PHONE if phone else DESKTOP)["viewport"])
        assert faults == []

    return lend


@pytest.fixture
def phone(lend_tab):
    with lend_tab(phone=True) as seat:
        yield seat


@pytest.fixture
def desktop(lend_tab):
    with lend_tab(phone=False) as seat:
        yield seat


@pytest.fixture
def devices(service):
    """Opens a new device: the table's modules in Node, for what needs no page."""
    url = f"http://127.0.0.1:{service.client.base_url.port}"
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Device(url))).load()


@pytest.fixture
def device(devices):
    return devices()
