from random import Random

import pytest

from engine import GAMES, deal, replay, solvers
from engine.review import Review, review
from engine.spots import best_spots

PLENTY = 30


def careless_play(name, seed, length):
    """A few good moves, and then any that a tap would make."""
    random, table = Random(seed), deal(GAMES[name], f"review-{seed}")
    replay(table, solvers.solve(table, 0.5).moves[: random.randrange(12)])
    while table.move_count < length and (legal := list(table.legal_moves())):
        table.play(random.choice(best_spots(table) + legal[-1:]))
    return table


def after(table, made):
    table = table.copy()
    while table.move_count > made:
        table.take_back()
    return table


@pytest.mark.parametrize("name", ["scorpion", "wasp", "klondike-1", "klondike-3", "freecell"])
def test_a_review_agrees_with_solving_every_position(name):
    lost_on_the_way = 0
    for seed in range(200):
        table = careless_play(name, seed, 45)
        if solvers.solve(table, 0.05).verdict != "lost":
            continue
        verdicts = [
            solvers.solve(after(table, n), 0.1).verdict for n in range(table.move_count + 1)
        ]
        if "unknown" in verdicts:
            continue
        found = review(table, PLENTY / 10)
        last = max((made for made, each in enumerate(verdicts) if each == "won"), default=None)
        assert (found.last_winnable, found.proven) == (last, True)
        if last is not None:
            assert replay(after(table, last), found.line).won
            lost_on_the_way += 1
        if lost_on_the_way == 3:
            return
    pytest.fail("Too few of the plays lost a game that could be won.")


@pytest.mark.parametrize("name", GAMES)
def test_the_line_wins_and_nothing_is_proven_of_a_game_that_can_be_won(name):
    tables = (deal(GAMES[name], f"review-{seed}") for seed in range(100))
    table, win = next((t, win) for t in tables if (win := solvers.solve(t, 2).moves))
    found = review(replay(table, win[:10]), 2)
    assert (found.last_winnable, found.proven) == (10, False)
    assert review(replay(table, found.line)) == Review(table.move_count, proven=False, line=[])


def test_a_search_that_runs_out_of_time_proves_nothing():
    table = careless_play("spider-4", 1, 30)
    assert review(table, 0) == Review(last_winnable=None, proven=False, line=[])
