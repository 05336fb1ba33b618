"""One browser tab, played as a person would: by what the page shows and names."""

import time

import msgspec
from playwright.sync_api import expect

from engine import Deal
from engine.cards import card_name
from tests.web.bundles import load_bundles
from tests.web.tools import package_file

RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
RANKS = dict(zip("A23456789TJQK", RANK_NAMES.split(), strict=True))
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
# Playwright's clock runs until it is paused, and cannot be paused in its own past.
HEAD_START_SECONDS = 600
TOUCH_SECONDS = 0.02
GESTURE_SECONDS = 1
TOUCHES = {"down": "touchStart", "move": "touchMove", "up": "touchEnd", "cancel": "touchCancel"}
CLICKS = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}

COLUMNS = """[...document.querySelectorAll(".lane")].map((lane) => {
    const ids = lane.getAttribute("aria-owns").split(" ").filter(Boolean);
    return { slot: lane.firstChild, cards: ids.map((id) => document.getElementById(id)) };
})"""

BOXES = f"{COLUMNS}.map(({{cards}}) => cards.map((card) => card.getBoundingClientRect().toJSON()))"

# A point on the strip that shows of each card, once the cards have come to rest.
POINTS = f"""async (groups) => {{
    await Promise.allSettled(document.getAnimations().map((motion) => motion.finished));
    const columns = {COLUMNS};
    return groups.map(([column, count]) => {{
        const {{ cards, slot }} = columns[column];
        const box = (cards.at(-count) ?? slot).getBoundingClientRect();
        return [box.x + box.width / 2, box.y + (count > 1 ? 1.5 : box.height / 4)];
    }});
}}"""

HIDE_ART = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".card .sides { display: none } body { background: none !important }");
    document.adoptedStyleSheets = [sheet];
}"""

# Each rule has one impact, so the others need not run.
SERIOUS_FAULTS = """async () => {
    const slight = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
    const rules = Object.fromEntries(slight.map(({ id }) => [id, { enabled: false }]));
    return (await axe.run({ rules, resultTypes: ["violations"] })).violations;
}"""

LEARN_GAMES = 'import("/static/js/screens/deal.js").then(({ learnGames }) => learnGames())'

PLAY_AHEAD = """async ({ daily, moves, paces }) => {
    const { Attempt } = await import("/static/js/game/attempt.js");
    const rankedUntil = daily.ranked_until;
    const attempt = new Attempt({ day: null, par: null, ...daily, rankedUntil });
    for (const move of moves) {
        if (attempt.won) break;
        attempt.clock.ms += paces[attempt.steps.length % paces.length];
        if (attempt.play(move)) throw new Error("refused");
    }
}"""


def spoken(card):
    return f"{RANKS[card[0]]} of {SUITS[card[1]]}"


def route_of(deal):
    return f"/#/{deal['game']}/{deal.get('day') or 'deal/' + deal['seed']}"


class Seat:
    def __init__(self, page, touch=False, bundled=True):
        self.page, self.touch, self._bundled = page, touch, bundled
        self._input = page.context.new_cdp_session(page)
        if bundled:
            load_bundles(self._input)
        self._hand_time = 0
        self.message = page.locator(".message")
        self.dialog = page.get_by_role("dialog").last

    def keep_intercepting(self):
        """Before loading a page whose mocks come or go later.

        The first route turns Chromium's interception on and the last one to go turns it off.
        A request made at that moment may pass the mock by, or hang.
        """
        self.page.route("**/never-requested", lambda route: route.abort())

    def open(self, deal):
        self.page.goto(route_of(deal))
        self.wait_for_cards()

    def leave(self):
        """Go where no game is open, and less is drawn than in the lobby."""
        # With its "#", the address does not load a page that is open already.
        self.page.goto("/#/wins/none")
        self.page.locator(".trouble").wait_for()

    def resume(self, deal, moves=(), paces=(1000,)):
        """Open the deal as a saved game with these moves made, a second apart."""
        self.leave()
        # As the lobby would have. A saved game does not wait long for them.
        self.page.evaluate(LEARN_GAMES)
        self.play_ahead(deal, moves, paces)
        self.open(deal)

    def play_ahead(self, deal, moves, paces=(1000,)):
        given = {"daily": deal, "moves": msgspec.to_builtins(moves), "paces": paces}
        self.page.evaluate(PLAY_AHEAD, given)

    def play_out(self, moves, play=None):
        """Play until the moves end, or the table finishes the game by itself."""
        # With no GPU, painting the cards is much of what a move costs. The gestures need none.
        self.page.evaluate(HIDE_ART)
        for move in moves:
            if self.page.locator(".board.won").count():
                break
            (play or self.drag)(move)
        self.page.evaluate("document.adoptedStyleSheets = []")

    def hide(self, hidden=True):
        """As when the player turns to another app."""
        self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def finish(self, daily, moves):
        self.resume(daily, moves[:-1])
        self.drag(moves[-1])

    def wait_for_cards(self):
        self.page.locator(".card.up").first.wait_for()

    def stop_time(self, at=None):
        """From here on, only `page.clock` moves the page's time."""
        at = at or time.time()
        self.page.clock.install(time=at - HEAD_START_SECONDS)
        self.page.clock.pause_at(at)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.wait_for_function("(width) => innerWidth === width", arg=width)
        self.page.evaluate("new Promise((r) => requestAnimationFrame(() => setTimeout(r)))")

    def second_tab(self):
        return Seat(self.page.context.new_page(), self.touch, self._bundled)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def figure(self, name):
        return self.page.locator(f'.tally [data-figure="{name}"] dd')

    def player(self):
        return self.page.evaluate("JSON.parse(localStorage['winnable:player'] ?? 'null')")

    def expect_table(self, table):
        expect(self.figure("moves")).to_have_text(f"{table.move_count:,}")
        expect(self.figure("score")).to_have_text(f"{table.score:,}")
        shown = self.page.evaluate(f"{COLUMNS}.map(({{cards}}) => cards.map((c) => c.ariaLabel))")
        in_reach = [up if n in table.columns else up[-1:] for n, up in enumerate(table.up)]
        assert shown == [[spoken(card_name(card)) for card in cards] for cards in in_reach]

    def expect_accessible(self):
        """axe-core finds nothing serious, and nothing is wider than the screen."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(package_file("axe-core/axe.min.js").read_text())
        self.page.locator("[aria-busy]").first.wait_for(state="detached")
        serious = self.page.evaluate(SERIOUS_FAULTS)
        assert not serious, [(each["id"], each["nodes"][0]["html"]) for each in serious]
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width

    def points(self, *groups):
        return self.page.evaluate(POINTS, groups)

    def ends(self, move):
        return self.points((move.source, move.count), (move.target, 1))

    def stock_point(self):
        box = self.page.locator(".stock").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, move, ending="up"):
        """A deal is a tap on the stock."""
        if isinstance(move, Deal):
            self._tap_at(self.stock_point())
        else:
            self.swipe(*self.ends(move), ending)

    def swipe(self, start, end, ending="up"):
        self._gesture(("down", start), ("move", end), (ending, end))

    def let_go(self, point):
        """End a swipe that was left in the air."""
        self._gesture(("up", point))

    def tap(self, *groups):
        for point in self.points(*groups):
            self._tap_at(point)

    def double_tap(self, point, gap=0.1):
        self.tap_quickly(point, 2, gap)

    def tap_quickly(self, point, times, gap):
        self._tap_at(point)
        for clicks in range(2, times + 1):
            pause = gap - 2 * TOUCH_SECONDS
            self._gesture(("down", point), ("up", point), pause=pause, clicks=clicks)

    def _tap_at(self, point):
        self._gesture(("down", point), ("up", point))

    def _gesture(self, *events, pause=GESTURE_SECONDS, clicks=1):
        """The events carry their own times, so the machine's speed cannot join or part two taps."""
        if clicks == 1:
            self._hand_time = max(self._hand_time, time.time())
        self._hand_time += pause
        for kind, (x, y) in events:
            self._hand_time += TOUCH_SECONDS
            if self.touch:
                fingers = [{"x": x, "y": y}] if kind in ("down", "move") else []
                method, event = "Touch", {"type": TOUCHES[kind], "touchPoints": fingers}
            else:
                press = {"x": x, "y": y, "button": "left", "clickCount": clicks}
                method, event = "Mouse", {"type": CLICKS[kind], **press}
            self._input.send(f"Input.dispatch{method}Event", event | {"timestamp": self._hand_time})

    def press(self, *keys):
        """Only the way down of each key, which is all that the table reads, at half the cost."""
        for key in keys:
            self._input.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
