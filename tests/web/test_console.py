"""The staff's console at /admin."""

import pytest
from playwright.sync_api import expect

from tests.web.deals import bearer

MARKUP = "<img src=x onerror=alert(1)>"


def sign_in(seat, key):
    seat.page.goto("/admin")
    seat.page.get_by_label("Your staff key").fill(key)
    seat.button("Sign in").click()


def act(seat, verb, within=None, reason="Because", **fields):
    (within or seat.page).get_by_role("button", name=verb, exact=True).first.click()
    for label, value in {"Reason": reason, **fields}.items():
        seat.dialog.get_by_label(label).fill(value)
    seat.dialog.locator(".primary").click()


def go(seat, title):
    seat.page.get_by_role("navigation", name="Console").get_by_text(title).click()
    expect(seat.page.get_by_role("heading", level=1)).to_have_text(title)


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_from_a_report_to_a_ban(sit, service, phone):
    seat, daily = sit(phone=phone), service.daily("spider-1")
    page, name = seat.page, f"{MARKUP}{int(phone)}"
    service.win_as("First", daily)
    copy = service.win_as(name, daily, pace_ms=900)
    reporter = service.client.post("/players").json()
    service.client.post("/reports", json={"win": copy["id"]}, headers=bearer(reporter))
    sign_in(seat, "wnk_wrong")
    expect(page.get_by_role("status")).to_have_text("That key is wrong, or revoked.")
    seat.expect_accessible()
    sign_in(seat, service.owner_key)

    row = page.locator("section", has_text="Reported wins").get_by_role("row").filter(has_text=name)
    expect(row).to_contain_text("copied")
    seat.expect_accessible()
    row.get_by_role("link", name="Watch").click()
    expect(page.get_by_role("link", name="the win that was copied")).to_be_visible()
    expect(page.get_by_role("img", name="Seconds, at most 0.9")).to_be_visible()
    seat.expect_accessible()
    seat.button("To the end").click()
    expect(page.locator(".board.won")).to_be_visible()
    act(seat, "Void all of this daily", reason=MARKUP)
    expect(page.locator(".facts")).to_contain_text("void")
    assert service.standing(daily, copy["player"]) is None

    go(seat, "Players")
    page.get_by_role("searchbox").fill(name.upper())
    seat.button("Search").click()
    expect(page.get_by_role("heading", name="Found")).to_be_visible()
    page.get_by_role("link", name=name).click()
    days = {"First day": "2020-01-01", "Last day": "2020-01-10"}
    for verb, fields, shown in (
        ("Credit a streak", days, "1 Jan 2020 to 10 Jan 2020"),
        ("Rename", {"New name": "Plain"}, "name locked"),
        ("Ban", {}, "Unban"),
    ):
        act(seat, verb, **fields)
        expect(page.get_by_role("main")).to_contain_text(shown)
    seat.expect_accessible()

    go(seat, "Log")
    for text in (f"name: {name} → Plain", MARKUP, "<i>Grace</i>"):
        expect(page.get_by_role("table")).to_contain_text(text)
    assert page.locator("main img, main i, header i").count() == 0
    seat.expect_accessible()
    go(seat, "Figures")
    expect(page.locator(".plot")).to_have_count(4)
    seat.expect_accessible()


def test_the_calendar_warns_of_a_chosen_seed_and_never_shows_it(seat, service):
    sign_in(seat, service.owner_key)
    go(seat, "Calendar")
    seat.button("Next month").click()
    seat.page.wait_for_url("**month=*")
    seat.page.locator(".date:not(.fixed)").nth(20).wait_for()
    seat.expect_accessible()
    seat.page.locator(".date").nth(20).click()
    seat.dialog.get_by_label("The new deal").select_option(label="A seed that I choose")
    expect(seat.dialog).to_contain_text("can be guessed")
    seat.dialog.get_by_label("Seed", exact=True).fill("holiday-x7")
    seat.dialog.get_by_label("Reason").fill("A holiday")
    seat.button("Change the deal").click()
    expect(seat.page.locator(".date").nth(20)).to_contain_text("pending")
    assert "holiday-x7" not in seat.page.content()


def test_a_read_key_is_offered_no_change_and_a_revoked_one_is_signed_out(seat, service):
    win = service.win_as("Looked At", service.daily("wasp"))
    sign_in(seat, service.admin("key", "reader", "--role", "read"))
    seat.button("Sign out").wait_for()
    seat.page.goto(f"/admin#/players/{win['player']['id']}")
    expect(seat.page.get_by_role("link", name="Watch")).to_be_visible()
    assert seat.page.get_by_role("main").get_by_role("button").count() == 0
    service.admin("key", "reader", "--revoke")
    seat.page.get_by_role("link", name="Log").click()
    expect(seat.page.get_by_label("Your staff key")).to_be_visible()
