from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from bench.solvers.untrained import untrained_weights
from engine import GAMES, Table, deal, replay, verify_win
from engine.solvers import Stop, difficulty, spider
from engine.solvers.budget import Budget
from engine.solvers.spider import widening
from engine.solvers.spider.beam import begin, finish
from engine.solvers.spider.evaluation import weights_named
from engine.solvers.spider.state import Plan
from tests.engine.boards import board, scattered

SPIDERS = ("spider-1", "spider-2", "spider-4")
PLENTY = 30
NARROW = Plan(width=16, move_cost=20, most_per_shape=1, patience=6, last_patience=20)


class StopAfter(Stop):
    """Stops a search at its so-manyth look at the clock, however fast the machine is."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    def is_set(self):
        self.looks -= 1
        return self.looks < 0


def searched(table):
    return widening.search(table, Budget(PLENTY))


def win_of(table):
    verdict, moves, _ = searched(table)
    assert verdict == "won"
    verify_win(table.copy(), moves)
    return moves


@pytest.mark.parametrize("game", SPIDERS)
def test_deals_are_won_and_spread_over_the_difficulties(game):
    levels = []
    for seed in range(100):
        table = deal(GAMES[game], f"test-{seed}")
        verdict, moves, work = searched(table)
        assert verdict == "won"
        verify_win(table, moves)
        levels.append(difficulty(table.game, work))
    assert all(8 <= levels.count(level) <= 32 for level in range(1, 6))


def test_moves_and_work_are_the_same_in_every_run_and_thread():
    tables = [deal(GAMES["spider-4"], f"test-{seed}") for seed in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(searched, tables)) == list(map(searched, tables))


def test_training_wins_deals_that_the_rules_of_thumb_lose():
    def wins(weights):
        tables = (deal(GAMES["spider-4"], f"test-{seed}") for seed in range(40))
        return sum(bool(finish(begin(table, weights, NARROW), Budget(PLENTY))) for table in tables)

    assert wins(weights_named("spider-4")) >= wins(untrained_weights()) + 15


@pytest.mark.parametrize("game", SPIDERS)
def test_a_game_is_won_from_any_point_of_a_win(game):
    table = deal(GAMES[game], "test-0")
    moves = win_of(table)
    for made in range(3, len(moves), 11):
        win_of(replay(table.copy(), moves[:made]))


@pytest.mark.parametrize("game", SPIDERS)
def test_any_layout_gets_a_true_win_or_none(game):
    rng = Random(game)
    wins = 0
    for _ in range(60):
        runs = rng.randint(1, 8)
        table = scattered(
            game,
            rng,
            runs=runs,
            cuts=rng.randint(1, 103),
            spaces=rng.randint(0, 9),
            deals=rng.randint(0, min(runs, 5)),
            hidden=rng.choice([0, 4, 104]),
        )
        if table.won:
            continue
        verdict, moves, _ = widening.search(table, Budget(PLENTY, StopAfter(20)))
        assert verdict != "lost"
        if verdict == "won":
            verify_win(table, moves)
            wins += 1
    assert wins >= 20


@pytest.mark.parametrize("hidden", [0, 103], ids=["face up", "face down"])
def test_a_column_may_hold_the_whole_deck_with_no_two_cards_in_a_run(hidden):
    cards = bytes(range(1, 14)) * 8
    blank = [b""] * 9
    win_of(Table(GAMES["spider-1"], [cards[:hidden], *blank], [cards[hidden:], *blank], b""))


def test_a_face_up_card_on_its_face_down_twin_can_move():
    table = board("spider-1", "9S | 9S \n KS..TS \n KS..TS \n 8S..AS \n 8S..AS")
    assert len(win_of(table)) == 4


def test_a_search_with_nowhere_to_go_ends_by_itself():
    stuck = board("spider-1", "\n".join(f"{rank}S" for rank in "A3579JKA35"))
    stop = StopAfter(50)
    assert widening.search(stuck, Budget(PLENTY, stop))[:2] == ("unknown", [])
    assert stop.looks > 0


def test_a_stop_ends_a_search_that_is_under_way():
    table = deal(GAMES["spider-4"], "test-0")
    search = begin(table, weights_named("spider-4"), NARROW._replace(width=2000, most_per_shape=8))
    assert finish(search, Budget(PLENTY, StopAfter(2))) is None
    assert 0 < search.progress["work"][0] < 10_000
    # It was only cut off: given time, the same search goes on to a win.
    verify_win(table, finish(search, Budget(PLENTY)))


@pytest.mark.parametrize("game", SPIDERS)
def test_shortening_gives_a_shorter_win(game):
    table = deal(GAMES[game], "test-1")
    moves = win_of(table)
    shorter = spider.shorten(table.copy(), moves, Budget(PLENTY, StopAfter(100)))
    verify_win(table, shorter)
    assert len(shorter) < len(moves)


@pytest.mark.parametrize("looks", [0, 1, 5, 30])
@pytest.mark.parametrize("made", [0, 60, -12, -1])
def test_shortening_never_lengthens_wherever_it_starts_and_stops(made, looks):
    table = deal(GAMES["spider-2"], "test-2")
    moves = win_of(table)
    replay(table, moves[:made])
    shorter = spider.shorten(table.copy(), moves[made:], Budget(PLENTY, StopAfter(looks)))
    verify_win(table, shorter)
    assert len(shorter) <= len(moves[made:])
