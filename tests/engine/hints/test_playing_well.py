"""Whole games by hints alone: they end, waste no move, and each reason is true."""

import re
from itertools import pairwise
from random import Random

import pytest

from engine import GAMES, Deal, Move, Undo, replay
from engine.cards import KING, parse_card, rank_of, top_run_length
from engine.hints import View, reasons
from engine.hints.foundations import is_next_home
from engine.hints.reasons import knots
from tests.engine.boards import board
from tests.engine.hints.following import follow, hint_for, hint_in_sight, played

each_game = pytest.mark.parametrize("name", [name for name in GAMES if name != "freecell"])


def is_true(table, hint):
    move, why, after = hint.move, hint.why, replay(table.copy(), [hint.move])
    if isinstance(move, Deal):
        named = re.search(r"reach the (\S+)\.", why)
        if named:
            return parse_card(named[1]) in table.stock + table.up[-1]
        if "no pair shows" in why or "No card fits" in why:
            return list(table.legal_moves()) == [move]
        if "better kept" in why or "keep that card" in why:
            return len(list(table.legal_moves())) > 1
        return hint.why_code == "deal" or not table.game.knows_stock(table)
    pile, onto = table.up[move.source], table.up[move.target]
    card, left = pile[-move.count], pile[: -move.count]
    home = move.target in table.game.foundations
    turned = sum(map(len, table.down)) - sum(map(len, after.down))
    claims = {
        "A king goes alone": rank_of(card) == KING,
        "make 13": rank_of(card) + sum(map(rank_of, onto[-1:])) == KING,
        "Clears a peak": after.runs > table.runs,
        "Turns two cards up": turned == 2,
        "in a row can be played": any(isinstance(step, Move) for step in after.legal_moves()),
        "Keeps the streak going": bool(table.steps) and isinstance(table.steps[-1], Move),
        "Starts a streak": not table.steps or isinstance(table.steps[-1], Deal),
        "Completes a run": after.runs > table.runs,
        "Turns a card up": after.down != table.down,
        "Unties a knot": sum(map(knots, after.up)) < sum(map(knots, table.up)),
        "Empties a column": not after.up[move.source] and bool(onto),
        "Builds in suit": top_run_length(onto + pile[-move.count :][:1]) > 1,
        "Builds down": bool(onto),
        "Fills an empty column": not onto,
        "Builds up the foundation": home,
        "back from its foundation": move.source in table.game.foundations,
        "no other card needs it": home,
        "which can go to its foundation": bool(left) and is_next_home(table, left[-1]),
        "Uncovers the": bool(left),
        # These promise only a later gain, so the move must have none of its own.
        "Makes way to": (after.runs, after.down) == (table.runs, table.down),
        reasons.TIDY.sentence: (after.runs, after.down) == (table.runs, table.down),
    }
    named = re.search(r"(with|Uncovers|The|Brings)(?: the)? (\d*\w[♠♥♦♣])", why)
    if named and parse_card(named[2]) != (left[-1] if named[1] == "Uncovers" else card):
        return False
    said = [holds for words, holds in claims.items() if words in why]
    return bool(said) and all(said)


@each_game
def test_hints_end_without_a_circle_and_say_what_is_so(name):
    whys = set()
    for number in range(3):
        turns = played(name, number)[:-1]
        for table, hint in turns:
            assert is_true(table, hint), (number, table.move_count, hint)
            whys.add(hint.why)
        for (_, hint), (_, following) in pairwise(turns):
            if hint.why_code == "fills_for_deal":
                assert following.why_code in ("fills_for_deal", "deal")
    assert ("A king goes alone." if name == "pyramid" else "Turns a card up.") in whys


# Hints are the same on every machine. But for spider-1, the plainer ones miss each floor.
@pytest.mark.parametrize(
    ("name", "deals", "floor"),
    [
        ("spider-1", 20, 18),
        ("spider-2", 3, 2),
        ("spider-4", 3, 1),
        ("scorpion", 60, 5),
        ("wasp", 30, 13),
        ("klondike-1", 10, 8),
        ("klondike-3", 8, 2),
    ],
)
def test_hints_alone_win_their_share(name, deals, floor):
    assert sum(played(name, number)[-1][0].won for number in range(deals)) >= floor


@each_game
def test_shuffling_the_unseen_cards_never_changes_a_view_or_a_hint(name):
    rng = Random(name)
    for turn, (table, hint) in enumerate(played(name, 0)):
        stock = b"" if table.game.knows_stock(table) else table.stock
        unseen = list(b"".join([*table.down, stock]))
        rng.shuffle(unseen)
        *down, stock = (bytes(unseen.pop() for _ in pile) for pile in (*table.down, stock))
        twin = table.copy()
        twin.down, twin.stock = tuple(down), stock or table.stock
        assert View.of(twin) == View.of(table)
        # A hint is given nothing but the view, so a sample shows that it depends on no more.
        if turn % 8 == 0 and not table.is_open:
            assert hint_in_sight(twin) == hint


def test_no_move_is_wasted_before_a_deal():
    table = board("spider-1", "KS..2S \n AS \n KS QS JS", stock="TS..AS")
    assert [hint.move for hint in follow(table, hint_for)].index(Deal()) == 7


@pytest.mark.parametrize("name", ["scorpion", "spider-4", "klondike-3"])
def test_a_hint_that_was_undone_from_a_dead_end_is_not_given_again(name):
    checked = 0
    for number in range(8):
        table = played(name, number)[-1][0].copy()
        if table.won or not table.steps or not isinstance(last := table.steps[-1], Move):
            continue
        table.play(Undo())
        if (again := hint_for(table)).winnable is None:
            assert again.move != last
            assert again.move or again.why_code == "go_back"
            checked += 1
        if checked == 2:
            break
    assert checked == 2
