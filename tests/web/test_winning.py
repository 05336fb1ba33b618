"""Whole games, from the lobby to the leaderboard."""

import re
from functools import partial

from playwright.sync_api import expect

from engine import Deal, replay
from engine.spots import best_spots
from tests.web.deals import table_of


def start(seat, title):
    seat.page.goto("/")
    seat.page.locator("a.tile").filter(has=seat.page.get_by_text(title, exact=True)).click()
    seat.wait_for_cards()


def tap_or_drag(seat, table, move):
    if move in best_spots(table):
        seat.tap((move.source, move.count))
    else:
        seat.drag(move)
    table.play(move)


def expect_on_the_board(seat, service, daily):
    won = replay(table_of(daily), service.solution(daily))
    verdict = seat.dialog.get_by_role("heading", name=re.compile(r"Rank \d+ of \d+"))
    expect(verdict).to_be_visible()
    player = seat.player()
    standing = service.standing(daily, player)
    assert (standing["score"], standing["move_count"]) == (won.score, won.move_count)
    expect(verdict).to_contain_text(f"Rank {standing['rank']} of")

    seat.button("Close").click()
    seat.button("Scores").click()
    seat.dialog.get_by_role("table").wait_for()
    if seat.button("Find me").is_visible():
        seat.button("Find me").click()
    mine = seat.dialog.locator("tr[aria-current]")
    expect(mine).to_contain_text(player["name"])
    expect(mine).to_contain_text(f"{won.score:,}")


def test_win_by_dragging(seat, service):
    daily = service.daily("wasp")
    start(seat, "Wasp")
    # Not `play_out`, so that one whole game is played with the cards painted.
    for move in service.solution(daily):
        seat.drag(move)
    expect_on_the_board(seat, service, daily)


def test_win_by_tapping_a_card_and_its_target(sit, service):
    seat, daily = sit(phone=True), service.daily("wasp")

    def play(move):
        if isinstance(move, Deal):
            seat.drag(move)
        else:
            seat.tap((move.source, move.count), (move.target, 1))

    start(seat, "Wasp")
    seat.play_out(service.solution(daily), play)
    expect_on_the_board(seat, service, daily)


def test_win_spider_on_a_phone_by_taps_and_drags(sit, service):
    seat, daily = sit(phone=True), service.daily("spider-1")
    table = table_of(daily)
    seat.page.goto("/")
    seat.page.get_by_role("link", name="Play today").tap()
    seat.wait_for_cards()
    seat.play_out(service.solution(daily), partial(tap_or_drag, seat, table))
    expect_on_the_board(seat, service, daily)


def test_win_by_keyboard(seat, service):
    daily, cursor = service.daily("scorpion"), 0

    def play(move):
        nonlocal cursor
        cursor = seat.type_move(move, cursor)

    start(seat, "Scorpion")
    seat.page.keyboard.press("ArrowRight")
    seat.play_out(service.solution(daily), play)
    expect_on_the_board(seat, service, daily)
