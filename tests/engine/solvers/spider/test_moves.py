"""One step of the beam, held against the engine."""

from functools import cache, partial
from random import Random

import pytest

from engine import Deal, Move, replay
from engine.cards import top_run_length
from engine.solvers.spider.beam import advance, begin
from engine.solvers.spider.evaluation import weights_named
from engine.solvers.spider.state import Plan
from engine.solvers.spider.trail import NO_PARENT, moves_to, unpack_move
from tests.engine.boards import board, scattered

GAMES = ("spider-1", "spider-2", "spider-4")
# With free moves, a position's cost does not depend on the way to it.
ROOMY = Plan(width=64, move_cost=0, most_per_shape=64, patience=9, last_patience=9)


def tables(seed):
    rng = Random(seed)
    for _ in range(300):
        table = scattered(
            rng.choice(GAMES),
            rng,
            runs=rng.randint(3, 8),
            cuts=rng.randint(6, 60),
            spaces=rng.choice([0, 0, 1, 2, 8]),
            deals=rng.randint(0, 2),
            hidden=rng.choice([0, 3]),
        )
        if not table.won:
            yield table


def expanded(table, plan=ROOMY):
    search = begin(table, weights_named(table.game.name), plan)
    advance(search, 1)
    return search


def candidates(search, shortlist):
    """Each candidate's moves, its columns as the engine would hold them, and its cost."""
    column = cache(partial(unpacked, search.columns.all))
    for index in range(shortlist.tally["size"][0]):
        position = shortlist.positions[index]
        moves = [*moves_to(search.trail, position["parent"]), unpack_move(int(position["move"]))]
        yield moves, list(map(column, position["columns"].tolist())), shortlist.costs[index]


def unpacked(columns, number):
    down = up = b""
    while length := int(columns[number]["length"]):
        top = int(columns[number]["top"])
        run = bytes(range(top + length - 1, top - 1, -1))
        down, up = (run + down, up) if columns[number]["face_down"] else (down, run + up)
        number = columns[number]["below"]
    return down, up


def columns_after(table, moves):
    after = replay(table.copy(), moves)
    return list(zip(after.down, after.up, strict=True))


def outcomes(table, moves):
    """Where the moves lead. Once the stock is used, the order of the columns means nothing."""
    arranged = tuple if table.stock else lambda columns: tuple(sorted(columns))
    found = {arranged(columns_after(table, [move])) for move in moves}
    return found - {arranged(columns_after(table, []))}


def splits_into_a_space(table, move):
    return not table.up[move.target] and move.count < top_run_length(table.up[move.source])


@pytest.mark.parametrize("every_move", [True, False])
def test_the_only_moves_left_out_are_splits_into_a_space(every_move):
    compared = 0
    for table in tables(1):
        search = expanded(table, ROOMY._replace(every_move=every_move))
        if search.progress["win"][0] != NO_PARENT:
            continue
        offered = [moves[0] for moves, _, _ in candidates(search, search.moved)]
        legal = [move for move in table.legal_moves() if isinstance(move, Move)]
        wanted = [move for move in legal if every_move or not splits_into_a_space(table, move)]
        assert set(offered) <= set(wanted)
        assert outcomes(table, offered) == outcomes(table, wanted)
        compared += len(offered)
    assert compared > 2000


def test_the_packed_board_follows_the_engine():
    filled_before_a_deal = 0
    for table in tables(2):
        search = expanded(table, ROOMY._replace(every_move=True))
        for shortlist in (search.moved, search.dealt):
            for moves, columns, _ in candidates(search, shortlist):
                assert columns == columns_after(table, moves)
                filled_before_a_deal += len(moves) > 1
    assert filled_before_a_deal > 20


def test_a_legal_deal_is_always_offered():
    dealable = [table for table in tables(3) if Deal() in table.legal_moves()]
    assert len(dealable) > 20
    for table in dealable:
        search = expanded(table)
        assert [moves for moves, _, _ in candidates(search, search.dealt)] == [[Deal()]]


def test_a_cost_does_not_depend_on_the_order_of_the_moves():
    met_twice = 0
    for table in list(tables(4))[:60]:
        search = expanded(table)
        size = int(search.moved.tally["size"][0])
        advance(search, min(size, 8))
        costs = {}
        for _, columns, cost in candidates(search, search.moved):
            met_twice += tuple(columns) in costs
            assert costs.setdefault(tuple(columns), cost) == cost
    assert met_twice > 100


def test_a_run_that_a_move_uncovers_is_cleared():
    table = board("spider-2", "KS..AS 5H..AH \n KH..6H")
    search = expanded(table)
    assert moves_to(search.trail, search.progress["win"][0]) == [Move(0, 1, 5)]


def test_no_deal_is_offered_with_too_few_cards_to_fill_the_columns():
    table = board("spider-1", "KS \n QS \n JS", stock="TS..AS")
    assert expanded(table).dealt.tally["size"][0] == 0
