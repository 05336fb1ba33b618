import subprocess
import sys
from itertools import islice
from random import Random

import pytest

from engine import GAMES, Deal, Move, Table, deal
from engine.hints import View, reasons, visible_hint
from tests.engine.boards import COLUMN_GAMES, board, position, scattered

SPIDER_STOCK = "2C 3C 4C 5C 6C 7C 8C 9C TC JC"
# Spider columns on which nothing fits, or which fit nothing, in the drawings below.
IDLE = ["KC", "KC", "KD", "KD", "KH", "KH", "AC", "AC", "AD", "AD"]
each_game = pytest.mark.parametrize("game", COLUMN_GAMES)


def hint_for(table):
    return visible_hint(View.of(table))


def spider(*columns, stock=SPIDER_STOCK):
    return board("spider-4", "\n".join([*columns, *IDLE[len(columns) :]]), stock)


def follow(table):
    """Play the hints to their end. Yields each before it is played, and fails on a circle."""
    seen = set()
    while position(table) not in seen:
        seen.add(position(table))
        yield (hint := hint_for(table))
        if hint.move is None:
            return
        table.play(hint.move)
    pytest.fail("The hints went round in a circle.")


@pytest.mark.parametrize(
    ("table", "move", "why"),
    [
        (spider("4H 8S", "5D | 8H", "4D 9S"), Move(1, 2, 1), "Turns a card up."),
        (spider("4H 8S", "4D 9H", "4S 9S"), Move(0, 2, 1), "Builds in suit."),
        (spider("8S", "4D 9H", stock=""), Move(0, 1, 1), "Empties a column."),
        (spider("4H KS..8S", "4D 7S..AS"), Move(1, 0, 7), "Completes a run."),
        (spider("4H 8S", "4D 6H"), Deal(), reasons.DEAL),
        (spider("4H 8S", "-"), Move(9, 1, 1), "Turns a card up."),
        (spider("4H 8S", "4D 6H", stock=""), None, reasons.STUCK),
        (spider("4H 9D 8S", "4D 9H", stock=""), None, reasons.STUCK),
        (
            spider("5D | 7H 6S", "4D 7C", "4H 8D", stock=""),
            Move(0, 1, 1),
            "Makes way to turn a card up.",
        ),
        (board("scorpion", "4S 9H 5S \n TH \n 2C"), Move(0, 1, 2), "Unties a knot"),
        (board("wasp", "KS..8S \n 7S..AS \n -"), Move(1, 0, 7), "Completes a run."),
        (board("wasp", "KS..AS"), None, reasons.WON),
    ],
)
def test_a_hint_does_what_a_good_player_would(table, move, why):
    hint = hint_for(table)
    assert (hint.move, hint.basis, hint.winnable) == (move, "visible", None)
    assert hint.why.startswith(why)


def test_a_hint_deals_rather_than_tie_a_knot_that_loses():
    # With 8H on 9H, the TH would wait for the JH, and the JH for the QH beneath the TH.
    table = board("scorpion", "QH TH 9H \n 7D 8H JH 3C \n 5C", stock="AC AD AH")
    assert Move(1, 0, 3) in table.legal_moves()
    assert hint_for(table).move == Deal()


def test_hints_split_runs_to_fill_the_columns_for_a_deal():
    table = board("spider-1", "KS..2S \n KS..TS", stock="AS AS 9S..2S")
    whys = [hint.why for hint in follow(table)]
    assert whys[: whys.index(reasons.DEAL)].count(reasons.FILL) >= 8


def test_a_hint_keeps_enough_cards_on_the_table_to_deal():
    table = board("spider-1", "KS..8S \n 7S..AS \n KS QS JS", stock="TS..AS")
    hints = list(follow(table))
    assert Deal() in [hint.move for hint in hints]


@each_game
def test_shuffling_the_hidden_cards_never_changes_a_hint(game):
    rng = Random(game)
    table = deal(GAMES[game], "peek")
    for hint in islice(follow(table), 40):
        hidden = list(b"".join([*table.down, table.stock]))
        rng.shuffle(hidden)
        *down, stock = (bytes(hidden.pop() for _ in pile) for pile in (*table.down, table.stock))
        twin = Table(table.game, down, table.up, stock)
        assert View.of(twin) == View.of(table)
        assert hint_for(twin) == hint


@each_game
def test_hints_are_legal_and_never_circle_from_any_layout(game):
    rng = Random(game)
    followed = 0
    for _ in range(5):
        table = scattered(
            game,
            rng,
            runs=rng.randint(2, 4),
            cuts=rng.randint(8, 30),
            spaces=rng.randint(0, 4),
            deals=rng.randint(0, 1),
            hidden=rng.randint(0, 2),
        )
        followed += len(list(follow(table)))
    assert followed > 20


def test_visible_hints_need_no_compiler():
    code = "import sys, engine.hints, engine.solvers, engine.spots; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
