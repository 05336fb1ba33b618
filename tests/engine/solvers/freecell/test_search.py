from collections import Counter
from random import Random

import numpy as np
import pytest

from engine import Move, Table, deal, replay, solvers
from engine.solvers.budget import Budget, Stop
from engine.solvers.freecell import board as b
from engine.solvers.freecell import evaluation
from engine.solvers.freecell.best_first import FreeCellSearch
from engine.solvers.freecell.weights import FOR_GREEDY
from tests.engine.solvers.freecell.tables import FREECELL, cramped, reordered, unordered, wandered

FOREVER = float("inf")


@pytest.fixture(scope="module", autouse=True)
def loaded():
    solvers.load(FREECELL)


def searched(table, work=100_000, **options):
    search = FreeCellSearch(table, FOR_GREEDY[0], **options)
    return search.run(Budget(FOREVER), work), search


def after_each_move(table):
    for move in list(table.legal_moves()):
        after = Table(table.game, table.down, table.up, table.stock)
        after.play(move)
        yield move, after


def along_wins(seeds):
    """Positions of every kind: from full columns to several empty ones and long runs."""
    for seed in seeds:
        table = deal(FREECELL, f"test-{seed}")
        for move in solvers.solve(table, 60).moves[:-8]:
            table.play(move)
            yield table


def test_the_search_makes_exactly_the_moves_that_the_rules_allow():
    long_moves = 0
    for table in along_wins(range(8)):
        # The root and one position tried.
        _, search = searched(table, work=2, safe_moves=False, memory_bytes=1_000_000)
        moves = dict(after_each_move(table))
        assert {board.tobytes() for board in search.boards} == set(
            map(b.pack, [table, *moves.values()])
        )
        long_moves += sum(move.count > 2 for move in moves)
    assert long_moves > 50


def test_an_unpruned_loss_meets_every_position_that_the_rules_reach():
    compared = 0
    for seed in range(150):
        table = cramped(seed)
        verdict, search = searched(table, work=1_000, safe_moves=False)
        if verdict != "lost":
            continue
        seen, waiting = {unordered(table)}, [table]
        while waiting:
            for _, after in after_each_move(waiting.pop()):
                if unordered(after) not in seen:
                    seen.add(unordered(after))
                    waiting.append(after)
        assert len(search.boards) == len(seen)
        compared += 1
    assert compared >= 10


def test_safe_moves_never_change_the_verdict():
    verdicts = Counter()
    for table in [*map(cramped, range(1_500)), *(wandered(seed, 6) for seed in range(60))]:
        unpruned, _ = searched(table, 20_000, safe_moves=False, memory_bytes=3_000_000)
        if unpruned != "unknown":
            assert searched(table, FOREVER)[0] == unpruned
            verdicts[unpruned] += 1
    assert min(verdicts["won"], verdicts["lost"]) > 100


def test_a_move_is_two_way_exactly_when_a_legal_move_plays_it_back():
    kinds = Counter()
    for table in along_wins([8, 9]):
        board = np.frombuffer(b.pack(table), np.uint8)
        for move, after in after_each_move(table):
            card = table.up[move.source][-move.count]
            step = b.pack(after)[card] << b.ONTO_SHIFT | card
            back = Move(move.target, move.source, move.count) in after.legal_moves()
            assert b.is_two_way(board.astype(int), step) == back
            kinds[back] += 1
    assert min(kinds[True], kinds[False]) > 100


def test_no_move_lowers_the_fewest_moves_aside_by_more_than_it_costs(monkeypatch):
    # The evaluation runs uncompiled here.
    monkeypatch.setattr(evaluation, "lowest", lambda bits: (bits & -bits).bit_length() - 1)

    def fewest(table):
        board = list(b.pack(table))
        return evaluation.assess(board, [0] * b.BOARD_BYTES, FOR_GREEDY[0])[1]

    gains = Counter()
    for table in along_wins([10]):
        for move, after in after_each_move(table):
            gains[move.target in FREECELL.foundations, fewest(table) - fewest(after)] += 1
    assert max(gain for home, gain in gains if home) == 0
    assert max(gain for home, gain in gains if not home) == 1


def test_deal_11982_is_proven_lost_and_its_neighbours_are_won():
    verdicts = [solvers.solve(deal(FREECELL, str(n)), 60).verdict for n in (11981, 11982, 11983)]
    assert verdicts == ["won", "lost", "won"]


@pytest.mark.parametrize("number", ["103094", "106969"])
def test_a_beam_wins_deals_that_trap_the_greedy_search(number):
    table = deal(FREECELL, number)
    solution = solvers.solve(table, 60)
    assert solution.verdict == "won"
    assert searched(table, solution.work)[0] == "unknown"


def test_the_order_of_columns_and_cells_changes_neither_work_nor_length():
    for seed in range(20):
        table = wandered(seed, 3)
        one, other = (solvers.solve(t, 60) for t in (table, reordered(table, Random(seed))))
        assert (one.verdict, one.work) == (other.verdict, other.work)
        assert len(one.moves) == len(other.moves)


def test_shortening_gains_and_ends_by_itself():
    tables = [deal(FREECELL, f"test-{seed}") for seed in range(3)]
    first = [solvers.solve(table, 60).moves for table in tables]
    short = [solvers.shorten(t, moves, FOREVER) for t, moves in zip(tables, first, strict=True)]
    assert all(replay(table, moves).won for table, moves in zip(tables, short, strict=True))
    assert sum(map(len, short)) < 0.9 * sum(map(len, first))


def test_a_table_that_finishes_itself_needs_no_move_aside():
    table = deal(FREECELL, "1")
    replay(table, solvers.solve(table, 60).moves[:-3])
    assert len(solvers.solve(table, 60, shorten=60).moves) == 3


def test_a_stopped_search_is_unknown_and_never_lost():
    stop = Stop()
    stop.set()
    assert solvers.solve(deal(FREECELL, "11982"), 60, stop=stop).verdict == "unknown"
