"""axe-core on each screen and dialog. Those that need a story are checked in their own tests."""

import pytest


@pytest.mark.parametrize("phone", [True, False], ids=["phone", "desktop"])
def test_nothing_serious(sit, service, phone):
    seat, daily = sit(phone=phone), service.daily("wasp")
    seat.finish(daily, service.solution(daily))
    seat.dialog.get_by_role("table").wait_for()
    seat.expect_accessible()

    seat.page.goto("/")
    seat.page.locator("a.tile").first.wait_for()
    seat.expect_accessible()
    you = seat.player()["name"]
    paths = [[name] for name in ("How to play", "Leaderboards", "Past deals", "New game", "Clubs")]
    for path in (*paths, [you], [you, "Play on another device"], [you, "I have a code"]):
        for name in path:
            seat.button(name).click()
        seat.expect_accessible()
        for _ in path:
            seat.button("Close").click()

    for game in ("spider-4", "klondike-3", "freecell"):
        seat.open(service.daily(game))
        seat.expect_accessible()
    closed = service.daily("klondike-1", days_ago=2)
    for route, sign in (
        (f"klondike-1/{closed['day']}/solution", ".transport"),
        ("wins/x", ".trouble"),
    ):
        seat.page.goto(f"/#/{route}")
        seat.page.locator(sign).wait_for()
        seat.expect_accessible()
