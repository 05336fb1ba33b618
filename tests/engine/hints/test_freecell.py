import re
from collections import Counter
from random import Random

import pytest

from engine import deal, solvers
from engine.cards import RUNS, parse_card
from engine.games.foundations import goes_on
from engine.hints import View, visible_hint
from engine.hints.freecell import explain
from engine.hints.solved import solver_hint
from engine.solvers.freecell import steady
from tests.engine.hints.following import follow, hint_for
from tests.engine.solvers.freecell.tables import FREECELL, cramped, reordered, unordered, wandered

AMPLE_SECONDS = 60


def follow_hints(table):
    """Play to the win, with the columns and cells in a new order for each hint.

    Give the number of hints that came before the win was promised.
    """
    random, seen, promises = Random(0), set(), []
    while not table.won:
        assert unordered(table) not in seen
        seen.add(unordered(table))
        table = reordered(table, random)
        hint = solver_hint(table, AMPLE_SECONDS)
        assert hint.basis == "solver"
        promises.append(hint.winnable)
        table.play(hint.move)
    unpromised = promises.index(True)
    assert promises == [None] * unpromised + [True] * (len(promises) - unpromised)
    return unpromised


@pytest.mark.parametrize("seed", ["1", "test-1", "test-2", "test-3", "tuning-31"])
def test_hints_win_and_never_come_back_to_a_table(seed):
    assert follow_hints(deal(FREECELL, seed)) == 0


@pytest.mark.parametrize("seed", ["617", "106969"])
def test_a_hard_deal_is_won_too_and_promised_on_the_way(seed):
    assert follow_hints(deal(FREECELL, seed)) > 0


@pytest.mark.parametrize("following_work", [steady.FOLLOWING_WORK, 10_000_000])
def test_a_win_that_later_hints_lose_sight_of_is_not_promised(monkeypatch, following_work):
    monkeypatch.setattr(steady, "FOLLOWING_WORK", following_work)
    hints = list(follow(deal(FREECELL, "measured-581"), hint_for))
    assert [hint.winnable for hint in hints] == [None] * 3
    assert hints[-1].why_code == "unsure"


@pytest.mark.parametrize("listing_work", [steady.LISTING_WORK, 1])
def test_so_do_the_hints_for_tables_that_the_quick_searches_miss(monkeypatch, listing_work):
    monkeypatch.setattr(steady, "quick_searches", lambda table: [])
    monkeypatch.setattr(steady, "LISTING_WORK", min(listing_work, 3_000))
    monkeypatch.setattr(steady, "FOLLOWING_WORK", 0)
    for seed in range(3):
        follow_hints(deal(FREECELL, f"test-{seed}"))


def test_a_hint_says_lost_exactly_when_the_solver_does():
    verdicts = Counter()
    for table in map(cramped, range(60)):
        verdict = solvers.solve(table, AMPLE_SECONDS).verdict
        hint = solver_hint(table, AMPLE_SECONDS)
        assert (hint.winnable is False) == (verdict == "lost")
        assert (
            (hint.move is None) == (hint.why == "This deal cannot be won.") == (verdict == "lost")
        )
        verdicts[verdict] += 1
    assert verdicts.keys() == {"won", "lost"}


def test_a_hint_that_the_clock_cuts_short_offers_no_other_move():
    hint = solver_hint(deal(FREECELL, "1"), 0)
    assert (hint.move, hint.winnable, hint.why_code) == (None, None, "unsure")


def test_without_the_solver_only_an_unneeded_card_goes_home():
    offered = 0
    for table in (wandered(seed, 12) for seed in range(200)):
        if move := visible_hint(View.of(table)).move:
            card = table.up[move.source][-1]
            assert move.target in FREECELL.foundations
            assert not could_hold(table, card)
            offered += 1
    assert offered > 10


def could_hold(table, card):
    in_play = b"".join(table.up[:8] + table.up[12:])
    return [other for other in in_play if goes_on(other, card) and other % 16 > 1]


def test_each_reason_is_true_of_its_move():
    said = set()
    for seed in range(25):
        table = deal(FREECELL, f"test-{seed}")
        plan = solvers.solve(table, AMPLE_SECONDS).moves
        for made, move in enumerate(plan):
            why = explain(table, plan[made:]).sentence
            wording = re.sub(r"\w+[♠♥♦♣]", "X", why)
            cards = map(parse_card, re.findall(r"\w+[♠♥♦♣]", why))
            claims = claims_about(table, plan[made : made + 5])
            assert claims[wording](*cards), (seed, made, why)
            said.add(wording)
            table.play(move)
    assert said == claims.keys()


def claims_about(table, plan):
    move = plan[0]
    card, left = table.up[move.source][-move.count], table.up[move.source][: -move.count]
    home = move.target in FREECELL.foundations
    next_home = [run[::-1][len(table.up[8 + suit]) :][:1] for suit, run in enumerate(RUNS)]
    later, landings, emptied = table.copy(), [], False
    for step in plan:
        if step.target < 8:
            landings.append((later.up[step.source][-step.count], later.up[step.target][-1:]))
        later.play(step)
        emptied |= not later.up[move.source]
    soon_home = b"".join(later.up[8:12] + next_home)

    def lands(lifted, onto):
        return (lifted, bytes([onto])) in landings

    return {
        "The X can go to its foundation: no other card needs it.": lambda x: (
            home and x == card and not could_hold(table, x)
        ),
        "Builds up the foundation with the X.": lambda x: home and x == card,
        "Frees a cell.": lambda: move.source >= 12 > move.target,
        "Empties a column.": lambda: (
            move.source < 8 and not left and (move.target >= 8 or table.up[move.target])
        ),
        "Uncovers the X, which can go to its foundation.": lambda x: (
            x == left[-1] and bytes([x]) in next_home
        ),
        "Digs towards the X, for its foundation.": lambda x: x in left and x in soon_home,
        "Uncovers the X, to take the X.": lambda x, y: x == left[-1] and lands(y, x),
        "Frees the X, to go on the X.": lambda x, y: x == left[-1] and lands(x, y),
        "Makes a place for the X.": lambda x: lands(x, card),
        "Makes way to empty a column.": lambda: emptied,
        "Uncovers the X.": lambda x: x == left[-1],
    }
