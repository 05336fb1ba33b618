"""Whole games by hints alone: they end, waste no move, and each reason is true."""

import re
from importlib import import_module
from itertools import pairwise

import pytest

from bench.hints import unordered
from engine import GAMES, Deal, Move, Undo, deal, replay
from engine.cards import parse_card, top_run_length
from engine.hints import View, reasons, visible_hint
from engine.hints.foundations import is_next_home
from engine.hints.simple.scorpion import knots
from engine.hints.solved import solver_hint
from tests.engine.boards import board


def hint_for(table):
    return solver_hint(table, 1) if table.is_open else visible_hint(View.of(table))


def follow(table):
    """Each hint that has a move, with the table before it. It fails on a circle."""
    seen, played = set(), []
    while (hint := hint_for(table)).move:
        assert unordered(table) not in seen
        seen.add(unordered(table))
        played.append((table.copy(), hint))
        table.play(hint.move)
    return played


def is_true(table, hint):
    move, why, after = hint.move, hint.why, replay(table.copy(), [hint.move])
    if isinstance(move, Deal):
        named = re.search(r"reach the (\S+)\.", why)
        if named:
            return parse_card(named[1]) in table.stock + table.up[-1]
        return why == reasons.DEAL or not table.stock_was_seen
    pile, onto = table.up[move.source], table.up[move.target]
    card, left = pile[-move.count], pile[: -move.count]
    claims = {
        "Completes a run": after.runs > table.runs,
        "Turns a card up": after.down != table.down,
        "Unties a knot": sum(map(knots, after.up)) < sum(map(knots, table.up)),
        "Empties a column": not after.up[move.source] and bool(onto),
        "Builds in suit": top_run_length(onto + pile[-move.count :][:1]) > 1,
        "Builds down": bool(onto),
        "Fills an empty column": not onto,
        "Builds up the foundation": move.target in table.game.foundations,
        "no other card needs it": move.target in table.game.foundations,
        "which can go to its foundation": bool(left) and is_next_home(table, left[-1]),
    }
    named = re.search(r"(with|Uncovers|The)(?: the)? (\d*\w[♠♥♦♣])", why)
    if named and parse_card(named[2]) != (left[-1] if named[1] == "Uncovers" else card):
        return False
    return all(holds for words, holds in claims.items() if words in why)


@pytest.mark.parametrize("name", [name for name in GAMES if name != "freecell"])
def test_hints_end_without_a_circle_and_say_what_is_so(name):
    whys = set()
    for seed in ("19", "20"):
        played = follow(deal(GAMES[name], seed))
        for table, hint in played:
            assert is_true(table, hint), (seed, table.move_count, hint)
            whys.add(hint.why)
        for (_, hint), (_, following) in pairwise(played):
            if hint.why == reasons.FILL:
                assert following.why in (reasons.FILL, reasons.DEAL)
    assert "Turns a card up." in whys


@pytest.mark.parametrize("name", [name for name in GAMES if name != "freecell"])
def test_a_built_in_game_gets_its_lookaheads_hints(name):
    simple = import_module(GAMES[name].hints)
    lookahead, table, differ = import_module(simple.LOOKAHEAD), deal(GAMES[name], "20"), False
    while not differ:
        view = View.of(table)
        hint = visible_hint(view)
        assert hint == lookahead.hint(view)
        differ = hint != simple.visible_hint(view)
        table.play(hint.move)


def test_no_move_is_wasted_before_a_deal():
    table = board("spider-1", "KS..2S \n AS \n KS QS JS", stock="TS..AS")
    assert [hint.move for _, hint in follow(table)].index(Deal()) == 7


@pytest.mark.parametrize("name", ["scorpion", "spider-4", "klondike-3"])
def test_a_hint_that_was_undone_from_a_dead_end_is_not_given_again(name):
    checked = 0
    for seed in range(8):
        table = deal(GAMES[name], f"undo-{seed}")
        played = follow(table)
        if table.won or not played or not isinstance(last := played[-1][1].move, Move):
            continue
        table.play(Undo())
        if (again := hint_for(table)).winnable is None:
            assert again.move != last
            assert again.move or again.why == reasons.GO_BACK
            checked += 1
        if checked == 2:
            break
    assert checked == 2
