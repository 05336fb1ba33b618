"""What becomes of a win."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from engine import replay
from tests.web.deals import bearer, problem, table_of

WINS = "**/v1/dailies/*/*/wins"
COUNT_FETCHES = """() => {
    const send = fetch;
    window.fetches = 0;
    window.fetch = (url, options) => {
        fetches += url.pathname.endsWith("/wins");
        return send(url, options);
    };
}"""

# A browser may show one tab another's write to localStorage late. This tab never sees it.
BLIND_TO_OTHER_TABS = """{
    const { getItem, setItem } = Storage.prototype;
    let own = null;
    Storage.prototype.getItem = function (key) {
        return key === "winnable:player" ? own : getItem.call(this, key);
    };
    Storage.prototype.setItem = function (key, value) {
        if (key === "winnable:player") own = value;
        setItem.call(this, key, value);
    };
}"""


@pytest.fixture
def daily(service):
    return service.daily("wasp")


@pytest.fixture
def moves(service, daily):
    return service.solution(daily)


def expect_ranked(seat):
    expect(seat.dialog.locator("tr[aria-current]")).to_be_visible()


def test_a_win_is_sent_by_date_with_its_times_and_without_undone_moves(seat, daily, moves):
    seat.resume(daily, moves[:-1])
    seat.button("Undo").click()
    seat.drag(moves[-2])
    with seat.page.expect_response(WINS) as sent:
        seat.drag(moves[-1])
    assert sent.value.url.endswith(f"/wasp/{daily['day']}/wins")
    times = [move["at_ms"] for move in sent.value.request.post_data_json["moves"]]
    assert len(times) == len(moves)
    assert times == sorted(times)
    assert times[-2] > 1000 * (len(moves) - 1)

    win = sent.value.json()
    expect_ranked(seat)
    expect(seat.dialog.locator('[data-figure="score"] dd')).to_have_text(f"{win['score']:,}")
    expect(seat.dialog.locator('[data-figure="streak"] dd')).to_have_text("1")
    expect(seat.dialog.locator(".histogram .mine")).to_have_text("You")
    shared = seat.dialog.get_by_label("Your result").input_value()
    assert f"Rank {win['rank']} of {win['player_count']}" in shared
    seat.button("Copy result").click()
    expect(seat.button("Copied")).to_be_visible()
    name = seat.dialog.get_by_label("Your name")
    name.clear()
    name.press("Control+v")
    assert name.input_value().startswith(f"Winnable · Wasp · {daily['day']}")

    name.fill("Ada")
    name.press("Enter")
    expect(seat.dialog.locator("tr[aria-current]")).to_contain_text("Ada")


def test_a_win_made_offline_is_sent_when_the_network_returns(seat, service, daily, moves):
    seat.resume(daily, moves[:-1])
    seat.page.context.set_offline(True)
    seat.drag(moves[-1])
    expect(seat.dialog).to_contain_text("Your win is saved here")
    seat.page.context.set_offline(False)
    expect_ranked(seat)
    assert service.standing(daily, seat.player())["move_count"] == len(moves)


def test_an_unsent_win_outlives_a_restart_and_its_tab(seat, service, daily, moves):
    seat.page.route(WINS, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    seat.finish(daily, moves)
    expect(seat.dialog).to_contain_text("Your win is saved here")
    seat.button("Play again").click()
    seat.page.get_by_role("link", name="All games").click()
    expect(seat.page.get_by_text("Wins waiting to be sent")).to_be_visible()
    later = seat.second_tab()
    seat.page.close()

    later.page.goto("/")
    expect(later.page.locator(".state.done")).to_contain_text("Rank")
    expect(later.page.get_by_text("Wins waiting to be sent")).to_have_count(0)
    assert service.standing(daily, later.player())["move_count"] == len(moves)


@pytest.mark.parametrize(("status", "code"), [(429, "rate_limited"), (408, "too_slow")])
def test_a_delayed_win_waits_as_long_as_it_is_told(seat, daily, moves, status, code):
    limited = problem(status, code, "Not now.", retry_after=30)
    seat.keep_intercepting()
    seat.page.route(WINS, lambda route: route.fulfill(**limited), times=1)
    seat.stop_time()
    seat.finish(daily, moves)
    seat.button("See result").click()
    expect(seat.dialog).to_contain_text("Not now. Try again in 30 seconds.")

    seat.page.evaluate(COUNT_FETCHES)
    seat.page.clock.fast_forward(29_000)
    seat.page.evaluate("dispatchEvent(new Event('online'))")
    assert seat.page.evaluate("fetches") == 0
    seat.page.clock.fast_forward(1_000)
    assert seat.page.evaluate("fetches") > 0
    expect_ranked(seat)


def test_a_refused_win_is_kept_for_the_player_to_send_again(seat, daily, moves):
    banned = problem(403, "banned", "This player is banned.")
    seat.keep_intercepting()
    seat.page.route(WINS, lambda route: route.fulfill(**banned), times=1)
    seat.finish(daily, moves)
    expect(seat.dialog).to_contain_text("Your win was not accepted. This player is banned.")
    seat.page.reload()
    seat.button("See result").click()
    seat.button("Send again").click()
    expect_ranked(seat)


def test_a_deleted_player_is_replaced_and_the_win_still_counts(seat, service, daily, moves):
    seat.resume(daily, moves[:-1])
    guest = service.client.post("/players", json={}).json()
    seat.page.evaluate("(guest) => localStorage['winnable:player'] = JSON.stringify(guest)", guest)
    service.client.delete("/me", headers=bearer(guest)).raise_for_status()
    seat.drag(moves[-1])
    expect_ranked(seat)
    assert seat.player()["id"] != guest["id"]
    assert service.standing(daily, seat.player())


def test_a_void_win_and_a_held_one_are_explained(seat, service, daily, moves):
    with seat.page.expect_response(WINS) as sent:
        seat.finish(daily, moves)
    service.admin("void", sent.value.json()["id"])
    seat.button("Close").click()
    seat.button("See result").click()
    expect(seat.dialog).to_contain_text("struck from the record")

    # The service holds a win that repeats the moves of a void one.
    seat.button("Play again").click()
    seat.finish(daily, moves)
    expect(seat.dialog).to_contain_text("held for review")
    assert "Rank" not in seat.dialog.get_by_label("Your result").input_value()


def test_a_win_without_a_rank_is_still_reported(seat, service, daily, moves):
    receipt = {**service.win_as("Unplaced", daily), "rank": None, "player_count": None}
    away = problem(503, "unavailable", "The leaderboards are away.", retry_after=5)
    seat.page.route("**/v1/leaderboards/**", lambda route: route.fulfill(**away))
    seat.page.route(WINS, lambda route: route.fulfill(status=201, json=receipt))
    seat.finish(daily, moves)
    expect(seat.dialog).to_contain_text("Your win is ranked, but its place is not known just now.")


def test_two_tabs_that_send_a_first_win_together_share_one_player(seat, daily, moves):
    seat.page.route("**/v1/players", lambda route: route.abort())
    seat.finish(daily, moves)
    expect(seat.dialog).to_contain_text("Your win is saved here")
    context, tabs, held = seat.page.context, [seat.second_tab(), seat.second_tab()], []
    seat.page.close()
    context.add_init_script(BLIND_TO_OTHER_TABS)
    context.route("**/v1/players", lambda route: held.append(route))
    for tab in tabs:
        with tab.page.expect_request("**/v1/players"):
            tab.page.goto("/")
        tab.page.locator(".tile").first.wait_for()

    first, second = (tab.page.expect_response(WINS) for tab in tabs)
    with first as one, second as other:
        for route in held:
            route.continue_()
    assert one.value.json()["id"] == other.value.json()["id"]
    assert one.value.json()["player"]["id"] == tabs[0].player()["id"]


def test_a_game_that_runs_past_midnight_is_ranked_on_its_own_day(seat, service, daily, moves):
    seat.stop_time(at=datetime.fromisoformat(daily["closes_at"]).timestamp() - 5)
    seat.resume(daily, moves[:-1])
    seat.page.clock.fast_forward(10_000)
    seat.page.reload()
    seat.wait_for_cards()
    seat.drag(moves[-1])
    seat.button("See result").click()
    expect_ranked(seat)
    assert service.standing(daily, seat.player())["move_count"] == len(moves)


def test_a_queued_win_tells_its_deadline_and_that_it_came_too_late(seat, service):
    daily = service.daily("wasp", days_ago=2)
    deadline = datetime.fromisoformat(daily["ranked_until"])
    seat.stop_time(at=datetime.fromisoformat(daily["closes_at"]).timestamp() - 5)
    seat.keep_intercepting()
    seat.page.route(WINS, lambda route: route.abort())
    seat.finish(daily, service.solution(daily))
    seat.button("See result").click()
    expect(seat.dialog).to_contain_text(f"it must arrive by {deadline:%H:%M} on {deadline:%A}")

    seat.page.get_by_role("link", name="More games").click()
    row = seat.page.locator("li.row")
    expect(row).to_contain_text("it must arrive by")
    seat.page.clock.fast_forward(2 * 3600_000)
    expect(row).to_contain_text("Its day has closed")
    seat.page.unroute(WINS)
    seat.page.reload()
    expect(row).to_contain_text("This day had closed, so the win is on your calendar")
    seat.button("Dismiss").click()
    expect(row).to_have_count(0)


def test_the_result_can_be_seen_again_after_play_again(seat, daily, moves):
    seat.finish(daily, moves)
    expect_ranked(seat)
    seat.button("Play again").click()
    seat.drag(moves[0])
    seat.page.reload()
    seat.button("Result").click()
    expect_ranked(seat)
    expect(seat.dialog.locator('[data-figure="moves"] dd')).to_have_text(str(len(moves)))
    seat.button("Close").click()
    seat.expect_table(replay(table_of(daily), moves[:1]))
