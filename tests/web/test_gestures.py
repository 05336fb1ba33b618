"""The table does what the hand meant."""

import msgspec
import pytest
from playwright.sync_api import expect

from engine import Deal, Move, replay
from engine.spots import best_spots
from tests.web.deals import arranged, table_of


def hint_at(seat, move):
    answer = {"move": msgspec.to_builtins(move), "winnable": None, "why": "Just so."}
    seat.page.route("**/v1/hints", lambda route: route.fulfill(json=answer))
    seat.button("Hint").click()
    expect(seat.message).to_have_text("Just so.")


def test_a_lit_card_goes_where_the_hint_says(phone):
    deal, table = arranged("spider-2", "8S", "7S 6S", "8H")
    hinted = Move(1, 2, 2)
    assert hinted not in best_spots(table)
    replay(table, [hinted])
    phone.resume(deal)

    def press_space():
        phone.press("Home", "Home", "ArrowRight", " ")

    for send in [lambda: phone.tap((1, 2)), lambda: phone.tap((1, 1)), press_space]:
        hint_at(phone, hinted)
        send()
        phone.expect_table(table)
        phone.button("Undo").click()


def test_a_hint_puts_down_the_card_in_hand(phone):
    deal, table = arranged("scorpion", "9S", "7H 2S", "8H", "8S")
    phone.resume(deal)
    phone.tap((3, 1))
    hint_at(phone, Move(1, 2, 2))
    phone.tap((1, 2), (2, 1))
    phone.expect_table(replay(table, [Move(1, 2, 2)]))


@pytest.fixture(params=["phone", "desktop"], ids=["touch", "mouse"])
def either_hand(request, browser):
    return request.getfixturevalue(request.param)


def test_a_double_tap_plays_one_card_and_each_tap_on_the_stock_deals(either_hand):
    seat = either_hand
    deal, table = arranged("spider-2", "KS", "TH 8H 6H 4H 2H", "3H", "5H", "7H", "9H", "JH")
    seat.resume(deal)
    for target, (times, gap) in enumerate([(2, 0.06), (2, 0.38), (2, 0.45), (3, 0.15)], start=2):
        # The spot is on the top card, and on the card beneath it.
        seat.tap_quickly(seat.points((1, 1))[0], times, gap)
        seat.expect_table(replay(table, [Move(1, target, 1)]))

    # Only a deal that covers every column is spared a double click.
    for game, deals_of_a_double_click in [("klondike-1", 2), ("spider-2", 1)]:
        deal = {"game": game, "seed": "stock"}
        table = table_of(deal)
        seat.open(deal)
        seat.double_tap(seat.stock_point(), 0.06)
        seat.expect_table(replay(table, [Deal()] * deals_of_a_double_click))
        seat.tap_quickly(seat.stock_point(), 4, 0.25)
        seat.expect_table(replay(table, [Deal()] * 4))


def test_a_press_that_slips_is_one_tap(either_hand):
    def slip(point, dx, dy):
        seat.swipe(point, (point[0] + dx, point[1] + dy))

    seat = either_hand
    deal, table = arranged("spider-2", "KS", "TH 8H 6H 4H 2H", "3H", "5H", "7H", "9H", "JH")
    seat.resume(deal)
    for target, (dx, dy) in enumerate([(13, 0), (0, -20), (-14, 14), (0, 8)], start=2):
        slip(seat.points((1, 1))[0], dx, dy)
        seat.expect_table(replay(table, [Move(1, target, 1)]))

    deal, table = arranged("scorpion", "9S", "7H 2S", "8H", "KS", stock="AS AH 3H")
    seat.resume(deal)
    for move in [Move(1, 2, 2), Move(3, 5, 1)]:
        for point in seat.ends(move):
            slip(point, 12, 12)
        seat.expect_table(replay(table, [move]))
    slip(seat.stock_point(), 0, 18)
    seat.expect_table(replay(table, [Deal()]))
    expect(seat.page.locator(".dragged, .held")).to_have_count(0)


def test_a_drag_that_goes_nowhere_returns(phone):
    deal, table = arranged("spider-2", "KS", "7S", "8H")
    phone.resume(deal)
    (x, y), (target_x, _), (first_x, _) = phone.points((1, 1), (2, 1), (0, 1))
    for end in [(x, y + 40), (target_x, 20), (target_x, 630)]:
        phone.swipe((x, y), end)
        expect(phone.page.locator(".dragged, .held")).to_have_count(0)
        phone.expect_table(table)

    phone.swipe((first_x, phone.page.locator(".slot").first.bounding_box()["y"] + 4), (x, y + 60))
    expect(phone.message).to_have_text("Only face-up cards can move.")
    phone.swipe((x, y), (target_x - 10, y + 200))
    phone.expect_table(replay(table, [Move(1, 2, 1)]))


def test_no_ring_covers_the_rank_of_the_card_above(sit):
    desktop = sit(painted=True)
    desktop.resume(arranged("wasp", "9S", "7H 2S", "8H")[0])
    above, card = (
        desktop.button(name).bounding_box() for name in ["seven of hearts", "two of spades"]
    )
    strip = {**above, "height": card["y"] - above["y"] - 1}
    bare = desktop.page.screenshot(clip=strip)
    for key in ["Home", "ArrowRight", "Enter"]:
        desktop.page.keyboard.press(key)
    expect(desktop.page.locator(".held:focus-visible")).to_have_accessible_name("two of spades")
    assert desktop.page.screenshot(clip=strip) == bare
