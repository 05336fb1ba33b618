"""Moves, refusals, hints and the look of the table."""

from itertools import pairwise

import msgspec
from playwright.sync_api import expect

from engine import Deal, Move, Play, Undo, layout_of, replay, start_of
from engine.play import MAX_MOVES
from tests.vectors import vectors
from tests.web.deals import arranged, problem, table_of
from tests.web.seat import COLUMNS, RANKS, spoken

BOXES = f"{COLUMNS}.map(({{cards}}) => cards.map((card) => card.getBoundingClientRect().toJSON()))"
# How far down each card of the first column its rank and suit are drawn, in pixels.
INDEX_DEPTHS = f"""{COLUMNS}[0].cards.map((card) => {{
    const art = decodeURIComponent(card.querySelector("img").src.split(",")[1]);
    const face = new DOMParser().parseFromString(art, "image/svg+xml").documentElement;
    face.setAttribute("height", card.offsetHeight);
    document.body.append(face);
    const ends = [...face.children].slice(0, 2).map((mark) => mark.getBoundingClientRect().bottom);
    return Math.max(...ends) - face.getBoundingClientRect().top;
}})"""
COUNT_FLIGHTS = """() => {
    window.flights = 0;
    addEventListener("transitionrun", (event) => flights += event.propertyName === "transform");
}"""


def test_spider_refusals_say_why(seat):
    deal, table = arranged("spider-2", "8S", "5S 4H", "KH", stock="AS 2S 3S 4S 6S AH 2H 3H 5H 6H")
    seat.resume(deal)
    for move, why in [
        (Move(0, 1, 1), "The eight of spades lands on any nine."),
        (Move(1, 3, 2), "Only cards of one suit, in order, move together."),
        (Move(2, 0, 1), "A king moves only to an empty column."),
        (Deal(), "Put a card in every empty column before you deal."),
    ]:
        seat.drag(move)
        expect(seat.message).to_contain_text(why)
    seat.page.keyboard.press("u")
    expect(seat.message).to_have_text("There is nothing to undo.")
    seat.expect_table(table)


def test_scorpion_by_touch(sit):
    seat = sit(phone=True)
    deal, table = arranged("scorpion", "9S", "7H 2S", "8H", "8S")
    seat.resume(deal)
    seat.tap((1, 2), (3, 1))
    expect(seat.message).to_contain_text("The seven of hearts lands on the eight of hearts.")
    seat.tap((1, 2), (5, 1))
    expect(seat.message).to_have_text("Only a king can move to an empty column.")
    seat.drag(Move(1, 2, 2), ending="cancel")
    seat.expect_table(table)

    seat.double_tap(*seat.points((1, 2)))
    seat.expect_table(replay(table, [Move(1, 2, 2)]))
    seat.drag(Move(3, 0, 1))
    seat.expect_table(replay(table, [Move(3, 0, 1)]))
    # This tap comes while a browser might still take that drag for a fling.
    seat.button("Undo").tap()
    seat.expect_table(replay(table, [Undo()]))


def test_the_keyboard_keeps_a_visible_focus_on_named_cards(seat):
    deal, table = arranged("wasp", "9S", "7H 2S", "8H")
    seat.resume(deal)
    focused = seat.page.locator(":focus-visible")
    for key, name in [
        ("ArrowRight", "nine of spades"),
        ("ArrowRight", "two of spades"),
        ("ArrowUp", "seven of hearts"),
        ("Enter", "seven of hearts"),
        ("End", "empty column 7"),
        ("Escape", "empty column 7"),
        ("Enter", "empty column 7"),
        ("ArrowRight", "nine of spades"),
        ("Space", "nine of spades"),
    ]:
        seat.page.keyboard.press(key)
        expect(focused).to_have_accessible_name(name)
        expect(focused).to_have_css("outline-style", "solid")
    seat.expect_table(replay(table, [Move(0, 3, 1)]))
    expect(seat.page.get_by_role("log")).to_have_text(
        "The nine of spades from column 1 to empty column 4."
        " Now showing: king of spades in column 1."
    )
    assert seat.page.locator(".card[aria-label]").count() == 5


def test_the_longest_column_fits_a_phone_either_way_up(sit):
    seat = sit(phone=True)
    cards = [rank + suit for rank in RANKS for suit in "SHDC"]
    seat.resume(arranged("wasp", " ".join(cards[3:]))[0])
    for width, height in [(360, 640), (640, 360)]:
        seat.resize(width, height)
        boxes = seat.page.evaluate(BOXES)[0]
        board = seat.page.locator(".board").bounding_box()
        assert len(boxes) == 49
        assert all(above["y"] + 3 <= below["y"] for above, below in pairwise(boxes))
        assert boxes[-1]["bottom"] <= board["y"] + board["height"] <= height
        for part in seat.page.locator(".lane, .tool:visible, .tally").all():
            box = part.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= width


def test_a_long_column_still_shows_every_rank_and_suit(seat):
    cards = [rank + suit for rank in RANKS for suit in "SHDC"]
    seat.resume(arranged("wasp", " ".join(cards[:36]), " ".join(cards[36:]))[0])
    for width, height in [(900, 600), (360, 640)]:
        seat.resize(width, height)
        boxes, depths = seat.page.evaluate(BOXES)[0], seat.page.evaluate(INDEX_DEPTHS)
        assert len(boxes) == 36
        for (card, cover), depth in zip(pairwise(boxes), depths[:-1], strict=True):
            # Cards lie on whole pixels.
            assert 6 < depth < cover["y"] - card["y"] + 1


def test_with_motion_a_run_flies_off_and_an_undo_brings_it_back(sit):
    seat = sit(motion=True)
    case = next(each for each in vectors("corners") if each["name"] == "the first run clears")
    play = msgspec.convert(case, Play)
    *before, last = play.moves
    table = replay(start_of(play), before)
    layout = msgspec.to_builtins(layout_of(start_of(play)))
    seat.resume({"game": play.game, "seed": play.seed, "layout": layout}, before)
    resting = seat.page.evaluate(BOXES)

    seat.drag(last)
    seat.expect_table(replay(table, [last]))
    seat.page.wait_for_function(
        """() => {
            const slot = document.querySelector(".run-slot").getBoundingClientRect();
            return [...document.querySelectorAll(".card")]
                .map((card) => card.getBoundingClientRect())
                .filter(({ x, y }) => x === slot.x && y === slot.y).length === 13;
        }"""
    )
    seat.points()
    seat.page.evaluate(COUNT_FLIGHTS)
    seat.page.keyboard.press("Control+z")
    seat.page.wait_for_function("() => flights >= 13")
    seat.points()
    assert seat.page.evaluate(BOXES) == resting


def test_a_hint_lights_its_move_and_a_limit_says_how_long(seat, service):
    daily = service.daily("wasp")
    seat.keep_intercepting()
    seat.open(daily)
    with seat.page.expect_response("**/v1/hints") as asked:
        seat.button("Hint").click()
    hint = asked.value.json()
    expect(seat.message).to_have_text(hint["why"])
    move = msgspec.convert(hint["move"], Move | Deal)
    name = "Stock, 1 deal left"
    if isinstance(move, Move):
        name = spoken(daily["layout"]["columns"][move.source]["up"][-move.count])
    expect(seat.page.locator(".hinted").first).to_have_accessible_name(name)
    seat.drag(move)
    seat.expect_table(replay(table_of(daily), [move]))
    expect(seat.page.locator(".hinted")).to_have_count(0)

    limited = problem(429, "rate_limited", "Too many hints.", retry_after=12)
    seat.page.route("**/v1/hints", lambda route: route.fulfill(**limited))
    seat.page.keyboard.press("h")
    expect(seat.message).to_contain_text("Too many hints. Try again in 12 seconds.")


def test_no_move_is_taken_past_the_limit(seat):
    deal, _ = arranged("wasp", "9S", "7S")
    seat.resume(deal)
    seat.page.evaluate(
        """(count) => {
            const key = "winnable:game:#/wasp/deal/arranged";
            const move = (n) => ({ type: "move", from: 1 + (n % 2), to: 2 - (n % 2), count: 1 });
            const steps = Array.from({ length: count }, (_, n) => ({ ...move(n), at_ms: n }));
            localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), steps });
        }""",
        MAX_MOVES - 1,
    )
    seat.page.reload()
    seat.wait_for_cards()
    seat.drag(Move(2, 1, 1))
    seat.drag(Move(1, 2, 1))
    expect(seat.message).to_contain_text("at most 10,000 moves")
    expect(seat.figure("moves")).to_have_text("10,000")
