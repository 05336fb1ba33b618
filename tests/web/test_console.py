"""The staff's console at /admin. Each test has a service of its own, at noon on 25 December."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from service.flags.names import Flag
from service.wins.shapes import Status
from tests.service.site import NOON, TODAY, Someone
from tests.staff.office import Office
from tests.web.clocked import clocked
from tests.web.console import MARKUP, Console


@pytest.fixture
def console(request, stores, sit):
    with clocked(stores, games=("wasp", "scorpion")) as service:
        is_phone = getattr(request, "param", "") == "phone"
        # The phone goes through most screens, so it also shows that their images load.
        seat = sit(phone=is_phone, painted=is_phone, bundled=not is_phone)
        yield Console(service, seat)
        seat.page.context.close()


@pytest.mark.parametrize("console", ["desktop", "phone"], indirect=True)
def test_from_a_report_to_a_ban(console):
    page, main = console.page, console.main
    console.winner("First")
    console.run(console.site.travel(minutes=5))
    _, copy = console.winner(MARKUP, time_ms=50_000)
    console.report(win=copy["id"])
    console.sign_in(key="wnk_wrong")
    expect(page.get_by_role("status")).to_have_text("This server knows no such key.")
    console.expect_legible()
    console.sign_in()

    expect(console.rows("Reported wins")).to_contain_text("copied")
    console.expect_legible()
    console.rows("Reported wins").get_by_role("link", name="Watch").click()
    expect(page.locator(".pair h2")).to_have_text(
        ["First sent these moves first", f"{MARKUP} sent them 5 minutes later"]
    )
    console.expect_legible()
    console.seat.button("To the end").last.click()
    expect(page.locator(".board.won")).to_have_count(1)
    console.act("Void all of this daily", f"{MARKUP}\u2019s wins of Wasp", reason=MARKUP)
    expect(page.locator(".facts").last).to_contain_text("void")

    console.go("Players")
    page.get_by_role("searchbox").fill("ONERROR")
    console.seat.button("Search").click()
    console.rows("Found").get_by_role("link", name=MARKUP).click()
    console.act("Credit a streak", MARKUP, **{"First day": "2020-01-01", "Last day": "2020-01-10"})
    expect(console.rows("Credited days")).to_contain_text("1 Jan 2020 to 10 Jan 2020")
    console.expect_legible()
    console.act("Take back", MARKUP)
    expect(main).to_contain_text("No streak.")
    console.act("Rename", MARKUP, **{"New name": "Plain"})
    console.act("Ban", "Plain")
    expect(console.seat.button("Unban")).to_be_focused()

    console.go("Log")
    for text in (f"name: {MARKUP} → Plain", "Win of Wasp, 25 Dec 2026", "The key of owner"):
        expect(page.get_by_role("table")).to_contain_text(text)
    assert page.locator("main img").count() == 0
    console.expect_legible()
    page.get_by_label("Action").select_option(label="Ban")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text(["BanPlainbanned: no → yes"])
    page.get_by_label("Day").fill("2026-12-24")
    console.seat.button("Show").click()
    expect(main).to_contain_text("The log has no such row.")

    console.go("Figures")
    expect(page.locator("[data-figure='win rate today'] dd")).to_have_text("100%")
    expect(main).to_contain_text("Today was counted on 25 Dec 2026, 12:05.")
    console.expect_legible()
    crowd = "INSERT INTO players (name, created_at) SELECT 'x', $1 FROM generate_series(1, 301)"
    console.run(console.site.database.execute(crowd, console.site.clock.now))
    page.get_by_label("Period").select_option("365")
    expect(main).to_contain_text("Days that the workers have yet to count: 1.")
    expect(page.locator("[data-figure='new players in 365 days'] dd")).to_have_text("\N{EN DASH}")
    console.run(console.site.backend.figures.recount())
    expect(page.locator("[data-figure='win rate today'] dd")).to_have_text("100%")
    console.go("Calendar")
    console.expect_legible()


def test_dismissing_reports_changes_no_status_and_wins_say_why_they_do_not_rank(console):
    site, run = console.site, console.run
    ada, win = console.winner("Ada")
    console.report(win=win["id"])
    console.report(player=ada.id)
    run(site.ask("PATCH", "/v1/me", ada, name="Bo"))
    console.sign_in()
    expect(console.rows("Reported names")).to_contain_text("BoReported as Ada")
    # A colleague voids it while this queue still shows it as ranked.
    run(site.win_actions.void(win["id"]))
    console.act("Dismiss reports", "Bo\u2019s win of Wasp", console.rows("Reported wins"))
    assert run(console.office.get(f"/wins/{win['id']}"))["status"] == "void"

    again = run(site.win(ada, time_ms=200_000))
    path = f"/v1/dailies/wasp/{TODAY}/wins"
    run(site.ask("POST", path, run(site.guest("Cy")), moves=run(site.moves(detours=1)), hints=40))
    console.go("Wins")
    for label, names in (("Flag", Flag), ("Status", Status)):
        options = console.page.get_by_label(label).locator("option")
        assert set(options.evaluate_all("all => all.map(({ value }) => value)")) >= set(names)
    console.page.get_by_label("Flag").select_option("hinted")
    expect(console.page.locator("tbody tr")).to_have_count(1)
    expect(console.page.locator("tbody tr")).to_contain_text("CyWasp25 Dec 2026assisted")
    console.page.get_by_label("Game").select_option("scorpion")
    expect(console.main).to_contain_text("There is no such win.")
    console.page.goto(f"{console.url}#/wins/{again['id']}")
    expect(console.page.locator("main .notice")).to_contain_text("that staff voided")


def test_the_queue_keeps_its_place_after_an_action_and_a_visit(console):
    for number in range(24):
        console.winner(f"Fast {number}", time_ms=1, detours=number)
    console.sign_in()
    console.seat.button("Show more").click()
    held = console.rows("Held wins")
    expect(held).to_have_count(24)
    void = held.nth(21).get_by_role("button", name="Void")
    void.click()
    console.seat.button("Cancel").click()
    expect(void).to_be_focused()
    scroll = console.page.evaluate("scrollY")
    console.act("Void", "Fast 2\u2019s win", held.nth(21))
    expect(held).to_have_count(23)
    expect(void).to_be_focused()
    assert console.page.evaluate("scrollY") == scroll > 0

    held.nth(21).get_by_role("link", name="Watch").click()
    expect(console.page.get_by_role("heading", level=1)).to_have_text("Fast 1\u2019s win of Wasp")
    console.page.go_back()
    expect(held).to_have_count(23)
    assert console.page.evaluate("scrollY") == scroll


def test_a_signed_in_player_gets_one_token_from_a_double_click(console):
    member, page = console.run(console.site.member("ada")), console.page
    console.sign_in(f"players/{member.id}")
    expect(page.locator(".facts")).to_contain_text("signed in")
    name = console.run(console.site.get("/v1/me", member))["name"]
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    console.seat.button("New token").dblclick()
    console.dialog.get_by_label("Reason").fill("A lost phone")
    box = console.dialog.locator(".primary").bounding_box()
    page.mouse.click(box["x"] + 30, box["y"] + 20)
    token = console.dialog.get_by_role("textbox", name="Token").input_value()
    # The second click comes after the answer, and lands on whatever is there by then.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    console.dialog.get_by_role("button", name="Copy", exact=True).click()
    expect(console.seat.button("Copied")).to_be_visible()
    assert console.run(console.site.get("/v1/me", Someone("", token)))["id"] == member.id
    page.keyboard.press("Escape")
    expect(console.rows("Log")).to_have_count(1)
    expect(console.seat.button("New token")).to_be_focused()


def test_the_calendar_changes_a_day_and_turns_at_midnight(console):
    page, site, run = console.page, console.site, console.run
    tomorrow, seed = TODAY + timedelta(1), run(site.get("/v1/dailies/wasp/today"))["seed"]
    run(site.ask("PUT", f"/v1/admin/calendar/wasp/{tomorrow}", console.office.key, seed=seed))
    page.clock.install()
    console.sign_in("calendar?month=2026-13")
    expect(page.get_by_role("alert")).to_contain_text("There is no month “2026-13”.")
    page.get_by_role("link", name="Back to Calendar").click()
    expect(page.locator(".notice")).to_contain_text("Wasp, Saturday 26 December: That seed is")
    page.get_by_label("Game").select_option("scorpion")
    expect(page.locator(".notice")).to_have_count(0)

    day = page.locator(".date").nth(25)
    level = day.locator("b").inner_text()
    day.click()
    assert console.dialog.get_by_label("The new deal").input_value() == level != "1"
    console.dialog.get_by_label("The new deal").select_option(label="A seed that I choose")
    expect(console.dialog).to_contain_text("can be guessed")
    console.dialog.get_by_label("Seed", exact=True).fill("holiday-x7")
    console.dialog.get_by_label("Reason").fill("A holiday")
    console.seat.button("Change the deal").click()
    expect(day).to_contain_text("waits")
    expect(day).to_be_focused()
    assert "holiday-x7" not in page.content()

    expect(page.locator(".date").nth(24)).to_have_attribute("aria-current", "date")
    run(site.travel(NOON + timedelta(hours=12)))
    page.clock.fast_forward("01:00")
    expect(day).to_have_attribute("aria-current", "date")
    day.click()
    expect(console.dialog).to_contain_text("It can no longer change.")
    page.goto(f"{console.url}#/log")
    expect(page.locator("tbody tr").first).to_contain_text(
        f"Asked for a chosen seed. The day had level {level}, par "
    )
    expect(page.locator("tbody tr").first).to_contain_text("It failed. The day opened before")


def test_a_new_tab_is_signed_in_and_a_revoked_key_is_told_so_in_each(console):
    reader, (ada, _) = console.run(Office.of(console.site, "read")), console.winner("Ada")
    console.sign_in(key=reader.key.token)
    console.seat.button("Sign out").wait_for()
    tab = console.page.context.new_page()
    tab.goto(f"{console.url}#/players/{ada.id}")
    expect(tab.get_by_role("link", name="Watch")).to_be_visible()
    assert tab.get_by_role("main").get_by_role("button").count() == 0
    assert reader.key.token not in str(console.page.context.storage_state())
    console.run(console.site.backend.keys.revoke("read"))
    tab.get_by_role("link", name="Log").click()
    for page in (tab, console.page):
        expect(page.get_by_role("alert")).to_contain_text("This key was revoked.")


def test_a_win_whose_moves_were_dropped_says_so_here_and_at_the_table(console):
    (_, first), (_, copy) = console.winner("First"), console.winner("Second")
    console.run(console.site.travel(days=2))
    drop = "UPDATE wins SET moves = NULL WHERE id = $1"
    console.run(console.site.database.execute(drop, first["id"]))
    console.sign_in(f"wins/{copy['id']}")
    expect(console.page.locator(".pair > section").first).to_contain_text("moves were dropped")
    expect(console.page.locator(".board")).to_have_count(1)
    console.main.get_by_role("link", name="first", exact=True).click()
    expect(console.page.locator(".board")).to_have_count(0)
    expect(console.main).to_contain_text("moves were dropped")
    console.page.goto(console.url.replace("/admin", f"/#/wins/{first['id']}"))
    expect(console.page.get_by_text("its moves are no longer kept")).to_be_visible()
