"""Each of Pyramid's pruning rules, against a search that tries every move of the real rules."""

from functools import cache
from itertools import combinations
from math import inf
from random import Random

import pytest

from engine import GAMES, Deal, Move, Table, deal, replay
from engine.cards import KING, rank_of
from engine.games.places import PLACES, WASTE
from engine.games.pyramid import DISCARD, NEXT_CARD
from engine.solvers import Stop, find_par, grade, load, solve
from engine.solvers.budget import Budget
from engine.solvers.pyramid.best_first import PyramidSearch
from engine.solvers.pyramid.card_sets import HOPELESS, fewest_moves, read

PYRAMID = GAMES["pyramid"]
PLENTY = 60


def small_table(random):
    """A few rows of a few ranks, with the other cards shared between the waste and the stock."""
    cards = [card for card in PYRAMID.deck if rank_of(card) == KING][: random.randrange(4)]
    for low in random.sample(range(1, 7), 3):
        pairs = random.choice([1, 2, 2, 3])
        for rank in (low, KING - low):
            cards += [card for card in PYRAMID.deck if rank_of(card) == rank][:pairs]
    random.shuffle(cards)
    placed = 10 if len(cards) > 15 else 6 if len(cards) > 8 else 3
    up = [bytes([card]) for card in cards[:placed]] + [b""] * (DISCARD + 1 - placed)
    talon, in_waste = bytes(cards[placed:]), random.randrange(3)
    up[WASTE] = talon[:in_waste]
    return Table(PYRAMID, [b""] * len(up), up, talon[in_waste:], random.randrange(3))


def steps_of(table):
    shown = [n for n, up in enumerate(table.up) if up and not PYRAMID.is_covered(table, n)]
    for source, target in combinations([*shown, DISCARD], 2):
        if not PYRAMID.move_refusal(table, source, target, table.up[source][-1:]):
            yield Move(source, target, 1)
    if not PYRAMID.deal_refusal(table):
        yield Deal()


@cache
def shortest(piles, turns):
    """With no pruning at all. It is infinite for a lost table."""
    table = Table(PYRAMID, *piles, turns)
    onward = (after(table, step) for step in steps_of(table))
    return 0 if table.won else 1 + min(onward, default=inf)


def after(table, step):
    table.play(step)
    piles, turns = table.piles, table.tally
    table.take_back()
    return shortest(piles, turns)


def length(table):
    return shortest(table.piles, table.tally)


@pytest.fixture(scope="module")
def tables():
    load(PYRAMID)
    tables = [small_table(Random(seed)) for seed in range(150)]
    assert 30 < sum(length(table) < inf for table in tables) < 120
    return tables


def test_the_shortest_win_is_that_of_a_search_of_every_move(tables):
    """So no step is lost by taking cards only as they first show, or by dropping later arrivals."""
    for table in tables:
        search = PyramidSearch(read(table), shortest=True, most_nodes=50_000)
        if length(table) == inf:
            assert search.run(Budget(PLENTY)) == "lost"
        else:
            assert search.run(Budget(PLENTY)) == "won"
            assert replay(table.copy(), moves := search.moves(table)).won
            assert len(moves) == length(table)


def test_leaving_out_the_talons_kings_and_later_passes_changes_no_verdict(tables):
    for table in tables:
        assert solve(table, PLENTY).verdict == ("won" if length(table) < inf else "lost")


def test_the_bound_is_never_over_the_shortest_win_and_hopeless_tables_are_lost(tables):
    bounds = [fewest_moves(*read(table)[:2]) for table in tables]
    assert sum(bound >= HOPELESS for bound in bounds) > 10
    assert all(bound <= length(table) for bound, table in zip(bounds, tables, strict=True))


def test_taking_an_uncovered_king_at_once_never_costs_a_move(tables):
    kings = [
        (table, step)
        for table in tables
        for step in steps_of(table)
        if isinstance(step, Move) and step.source < PLACES and step.target == DISCARD
    ]
    assert len(kings) > 20
    assert all(1 + after(table, step) == length(table) for table, step in kings)


def test_a_pass_more_in_hand_is_never_worse(tables):
    pairs = [(shortest(t.piles, t.tally - 1), length(t)) for t in tables if t.tally]
    assert any(more < fewer for more, fewer in pairs)
    assert all(more <= fewer for more, fewer in pairs)


def test_a_card_is_no_better_taken_from_the_waste_than_from_the_stock(tables):
    pairs = [
        (table, step)
        for table in tables
        for step in steps_of(table)
        if isinstance(step, Move) and step.source < PLACES and step.target == NEXT_CARD
    ]
    assert len(pairs) > 20
    for table, step in pairs:
        dealt = replay(table.copy(), [Deal()])
        assert after(table, step) == after(dealt, Move(step.source, WASTE, 1))


def test_only_a_finished_search_claims_the_best():
    table = deal(PYRAMID, "1")
    first, best = solve(table, PLENTY), solve(table, PLENTY, shorten=PLENTY)
    assert (first.best, best.best) == (False, True)
    assert len(best.moves) < len(first.moves)
    stop = Stop()
    stop.set()
    assert find_par(table, first.moves, PLENTY, stop).best is False


@pytest.mark.parametrize("game", ["pyramid", "tripeaks"])
def test_each_level_holds_about_a_fifth_of_the_deals_that_can_be_won(game):
    tables = [deal(GAMES[game], f"fifths-{seed}") for seed in range(120)]
    levels = [grade(table, 0) for table in tables if solve(table, PLENTY).verdict == "won"]
    assert all(0.08 < levels.count(level) / len(levels) < 0.33 for level in range(1, 6))
