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


def test_a_lit_card_goes_where_the_hint_says(sit):
    seat = sit(phone=True)
    deal, table = arranged("spider-2", "8S", "7S 6S", "8H")
    hinted = Move(1, 2, 2)
    assert hinted not in best_spots(table)
    replay(table, [hinted])
    seat.resume(deal)

    def press_space():
        for key in ["Home", "Home", "ArrowRight", "Space"]:
            seat.page.keyboard.press(key)

    for send in [lambda: seat.tap((1, 2)), lambda: seat.tap((1, 1)), press_space]:
        hint_at(seat, hinted)
        send()
        seat.expect_table(table)
        seat.button("Undo").click()


def test_a_hint_puts_down_the_card_in_hand(sit):
    seat = sit(phone=True)
    deal, table = arranged("scorpion", "9S", "7H 2S", "8H", "8S")
    seat.resume(deal)
    seat.tap((3, 1))
    hint_at(seat, Move(1, 2, 2))
    seat.tap((1, 2), (2, 1))
    seat.expect_table(replay(table, [Move(1, 2, 2)]))


@pytest.mark.parametrize("phone", [True, False], ids=["touch", "mouse"])
def test_a_double_tap_is_one_move(sit, phone):
    seat = sit(phone=phone)
    deal, table = arranged("spider-2", "KS", "6H 4H 2H", "3H", "5H", "7H")
    seat.resume(deal)
    for gap, move in [(0.06, Move(1, 2, 1)), (0.25, Move(1, 3, 1))]:
        # The spot is on the top card, and on the card beneath it.
        seat.double_tap(seat.points((1, 1))[0], gap)
        seat.expect_table(replay(table, [move]))

    deal = {"game": "spider-2", "seed": "stock"}
    table = table_of(deal)
    seat.open(deal)
    for gap in [0.06, 0.25]:
        seat.double_tap(seat.stock_point(), gap)
        seat.expect_table(replay(table, [Deal()]))


def test_a_drag_that_goes_nowhere_returns(sit):
    seat = sit(phone=True)
    deal, table = arranged("spider-2", "KS", "7S", "8H")
    seat.resume(deal)
    (x, y), (target_x, _), (first_x, _) = seat.points((1, 1), (2, 1), (0, 1))
    for end in [(x + 12, y), (target_x, 20), (target_x, 630)]:
        seat.swipe((x, y), end)
        expect(seat.page.locator(".dragged, .held")).to_have_count(0)
        seat.expect_table(table)

    seat.swipe((first_x, seat.page.locator(".slot").first.bounding_box()["y"] + 4), (x, y + 60))
    expect(seat.message).to_have_text("Only face-up cards can move.")
    seat.swipe((x, y), (target_x - 10, y + 200))
    seat.expect_table(replay(table, [Move(1, 2, 1)]))


def test_no_ring_covers_the_rank_of_the_card_above(seat):
    seat.resume(arranged("wasp", "9S", "7H 2S", "8H")[0])
    above, card = (
        seat.button(name).bounding_box() for name in ["seven of hearts", "two of spades"]
    )
    strip = {**above, "height": card["y"] - above["y"] - 1}
    bare = seat.page.screenshot(clip=strip)
    for key in ["Home", "ArrowRight", "Enter"]:
        seat.page.keyboard.press(key)
    expect(seat.page.locator(".held:focus-visible")).to_have_accessible_name("two of spades")
    assert seat.page.screenshot(clip=strip) == bare
