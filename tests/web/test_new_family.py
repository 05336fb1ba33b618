"""A family needs only its rules and its layout: `pairs.js` has both, and changes no other file."""

from pathlib import Path

from playwright.sync_api import expect

from engine import Deal, Move

SOURCE = Path(__file__).with_name("pairs.js").read_text().replace("../../service/web", "")
# Places 0 to 5 are the top three rows. The rows below them are empty.
PLACES = ["9S", "5H", "5C", "KD", "7S", "7H"] + [""] * 22


def test_a_family_of_overlapping_places_is_played_by_taps_drags_and_keys(sit):
    seat = sit(phone=True, bundled=False)
    page, log = seat.page, seat.page.get_by_role("log")
    module = {"body": SOURCE, "content_type": "text/javascript"}
    page.route("**/pairs.js", lambda route: route.fulfill(**module))
    page.goto("/")
    page.evaluate("import('/pairs.js')")
    columns = [{"down": [], "up": card.split()} for card in PLACES]
    deal = {"game": "pairs", "seed": "x", "layout": {"columns": columns, "stock": ["9H", "2C"]}}
    seat.play_ahead(deal, [])
    seat.open(deal)
    expect(page.locator(".slot:visible")).to_have_count(3)

    seat.tap((1, 1))
    expect(seat.message).to_have_text("That card is covered.")
    seat.tap((4, 1), (2, 1))
    expect(seat.message).to_have_text("Both must be free.")
    seat.tap((3, 1))
    expect(log).to_have_text("Away with the king of diamonds.")
    seat.tap((4, 1), (5, 1))
    expect(seat.figure("score")).to_have_text("3")
    seat.drag(Move(1, 2, 1))
    expect(seat.figure("score")).to_have_text("5")
    seat.press("u")
    expect(seat.figure("score")).to_have_text("3")

    # The cursor passes over the empty places.
    seat.button("five of hearts").focus()
    seat.press("Enter", "ArrowLeft", "Enter")
    expect(page.locator(".card:focus")).to_have_accessible_name("nine of spades")
    seat.drag(Deal())
    expect(log).to_have_text("Deal from the stock. Now showing: nine of hearts in the waste.")
    seat.tap((28, 1), (0, 1))
    expect(seat.dialog).to_contain_text("You won")
    expect(seat.figure("score")).to_have_text("7")
