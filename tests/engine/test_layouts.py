import json

import pytest

from engine import GAMES, BadLayout, Column, Layout, deal, lay_out, layout_of, read_play, start_of
from tests.engine.boards import showing

SPADES = [rank + "S" for rank in "KQJT98765432A"]
HEARTS = [card.replace("S", "H") for card in SPADES]


def laid(game, *columns, stock=()):
    blank = [Column([], [])] * (len(GAMES[game].opening) - len(columns))
    return lay_out(GAMES[game], Layout([Column(*pile) for pile in columns] + blank, list(stock)))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_deal_survives_the_round_trip(game):
    layout = layout_of(deal(game, "round-trip"))
    assert layout_of(lay_out(game, layout)) == layout


def test_missing_runs_count_as_cleared():
    table = laid("spider-2", ([], SPADES[::-1]))
    assert (table.runs, table.move_count, table.score, table.won) == (7, 0, 1200, False)


def test_runs_clear_and_cards_turn_up_as_after_a_move():
    table = laid("scorpion", (HEARTS[:2], SPADES), (HEARTS[2:], []))
    assert (showing(table), table.runs) == ("QH, AH", 3)


def test_a_layout_with_no_cards_is_won():
    assert laid("wasp").won


def test_cards_may_be_typed_as_people_write_them():
    typed = [card.lower().replace("t", "10") for card in HEARTS[::-1]]
    assert "10h" in typed
    assert layout_of(laid("wasp", ([], typed))).columns[0].up == HEARTS[::-1]


@pytest.mark.parametrize(
    ("game", "columns", "stock", "cause"),
    [
        ("wasp", [([], [])] * 8, [], "7 columns, not 8"),
        ("wasp", [([], SPADES), (["1S"], [])], [], r"columns\[1\].down, '1S' is not a card"),
        ("wasp", [([], SPADES[3:])], ["KS", "QS", ""], "In stock, '' is not a card"),
        ("wasp", [([], SPADES[1:])], [], "lacks KS"),
        ("wasp", [([], [*SPADES, "7S"])], [], "more of 7S"),
        ("spider-1", [([], HEARTS)], [], "more of AH"),
        ("spider-1", [([], [*SPADES, *SPADES[:-1]])], [], "lacks AS"),
        ("spider-1", [([], SPADES[3:])], SPADES[:3], "whole deals of 10"),
        ("scorpion", [([], SPADES[6:])], SPADES[:6], "at most 3 cards"),
    ],
)
def test_a_bad_layout_names_its_fault(game, columns, stock, cause):
    with pytest.raises(BadLayout, match=cause):
        laid(game, *columns, stock=stock)


@pytest.mark.parametrize("typed", ["3♥", "3♡", "3♥\ufe0f", " 3h "])
def test_a_card_may_be_typed_as_it_is_drawn(typed):
    cards = [typed if card == "3H" else card for card in HEARTS[::-1]]
    assert layout_of(laid("wasp", ([], cards))).columns[0].up == HEARTS[::-1]


@pytest.mark.parametrize("name", ["WASP", " wasp ", "Wasp\n"])
def test_a_play_may_leave_out_what_is_empty_and_name_its_game_loosely(name):
    columns = [{"up": HEARTS[::-1]}, *[{}] * 6]
    play = read_play(json.dumps({"game": name, "layout": {"columns": columns}}).encode())
    table = start_of(play)
    assert (table.game.name, table.runs, len(table.up[0])) == ("wasp", 3, 13)


def test_a_mistyped_card_is_named_with_the_one_it_replaced_and_both_its_places():
    clubs = [card.replace("S", "C") if card != "QS" else card for card in SPADES]
    with pytest.raises(BadLayout) as refusal:
        laid("wasp", ([], SPADES[::-1]), (clubs[:2], clubs[2:]))
    assert str(refusal.value) == (
        "The layout has more of QS than the wasp deck, and lacks QC."
        " QS lies at columns[1].down[1], columns[0].up[11]."
    )
