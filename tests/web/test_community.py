"""Clubs, reports and reviews."""

from random import Random

import msgspec
from playwright.sync_api import expect

from engine import GAMES, deal, layout_of, replay, solvers
from tests.cli.commands import eventually
from tests.web.deals import table_of

NAME = "<b>Lunch</b> & co"


def test_a_club_from_its_making_to_its_end(sit, service):
    owner, friend, daily = sit(), sit(phone=True), service.daily("wasp")
    owner.finish(daily, service.solution(daily))
    expect(owner.dialog).to_contain_text("Rank")
    owner.page.goto("/")
    owner.button("Clubs").click()
    owner.dialog.get_by_label("Name a new club").fill(NAME)
    owner.button("Create").click()
    owner.button("Invite").click()
    link = owner.dialog.get_by_label("Link to this club").input_value()
    owner.button("Close").click()

    friend.page.goto(link)
    friend.expect_accessible()
    friend.button("Join").click()
    expect(friend.dialog.get_by_role("heading", name=NAME)).to_be_visible()
    expect(friend.dialog.get_by_role("table")).to_contain_text(owner.player()["name"])
    expect(friend.dialog.locator(".chips")).to_have_text(friend.player()["name"])
    friend.expect_accessible()

    owner.button("Members").click()
    for verb in ("New link", "Remove"):
        owner.button(verb).wait_for()
        owner.expect_accessible()
        owner.button(verb).click()
        owner.dialog.locator(".primary").click()
    expect(owner.dialog.get_by_role("listitem")).to_have_count(1)
    friend.page.goto(link)
    friend.button("Join").click()
    expect(friend.dialog).to_contain_text("has been replaced")
    owner.button("Leave").click()
    owner.dialog.locator(".primary").click()
    expect(owner.dialog).to_contain_text("Start one")


def test_a_name_and_a_win_are_reported_from_the_leaderboard(seat, service):
    daily = service.daily("spider-2")
    win = service.win_as("Suspect", daily, pace_ms=1)
    seat.open(daily)
    seat.button("Scores").click()
    for why in ("The name is offensive", "The win looks unfair"):
        seat.dialog.get_by_role("row", name="Suspect").get_by_role("button").click()
        seat.button(why).click()
        expect(seat.dialog).to_contain_text("Thank you")
        seat.button("Close").click()
    assert service.staff(f"/wins/{win['id']}")["reports"] == 1
    assert service.staff(f"/players/{win['player']['id']}")["reports"] == 1


def test_the_count_of_hints_goes_with_the_win(seat, service):
    daily = service.daily("scorpion")
    moves = service.solution(daily)
    seat.resume(daily, moves[:-1])
    seat.button("Hint").click()
    seat.page.locator(".hinted").first.wait_for()
    seat.drag(moves[-1])
    expect(seat.dialog).to_contain_text("Rank")
    assert "hinted" in service.staff("/wins", player=seat.player()["id"])["items"][0]["flags"]


def test_a_review_shows_the_losing_move_and_goes_back_to_it(sit, service):
    seat, random = sit(phone=True), Random(3)
    tables = (deal(GAMES["scorpion"], seed := str(n)) for n in range(100))
    table = next(each for each in tables if solvers.solve(each, 10).verdict == "won")
    game = {"game": "scorpion", "seed": seed, "layout": msgspec.to_builtins(layout_of(table))}
    while solvers.solve(table, 10).verdict == "won":
        table.play(random.choice(list(table.legal_moves())))
    losing = table.move_count
    table.play(next(table.legal_moves()))
    eventually(lambda: service.client.post("/reviews", json=game).is_success, seconds=120)

    seat.resume(game, table.steps)
    seat.button("Review").click()
    expect(seat.dialog).to_contain_text(f"Move {losing} lost the game.")
    expect(seat.dialog.locator(".strip")).to_contain_text("2 moves lost")
    seat.expect_accessible()
    seat.button("To the end").click()
    expect(seat.dialog.locator(".board.won")).to_be_visible()
    seat.dialog.get_by_role("button", name="Go back").click()
    expect(seat.page.get_by_role("dialog")).to_have_count(0)
    seat.expect_table(replay(table_of(game), table.steps[: losing - 1]))


def test_todays_daily_says_when_its_review_opens(seat, service):
    daily = service.daily("wasp")
    seat.resume(daily, service.solution(daily)[:2])
    seat.button("Review").click()
    expect(seat.dialog).to_contain_text(f"The review opens at {daily['ranked_until'][11:16]}")
