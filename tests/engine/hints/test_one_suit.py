"""One-suit Spider's own search: its packed tables, its network, and the training of that."""

from collections import deque
from random import Random

import numpy as np
import pytest

from bench.hint_training import Learner, features_of, play_out
from engine import GAMES, deal, replay
from engine.hints import View
from engine.hints.lookahead.one_suit import columns, features, search
from engine.hints.lookahead.one_suit.network import ONE, UNITS, log_odds, stored_network
from tests.engine.boards import board
from tests.engine.hints.following import follow, hint_in_sight, played


@pytest.fixture(autouse=True)
def uncompiled_features(monkeypatch):
    """Plain Python is quicker than compiling them again, and checks each index."""
    monkeypatch.setattr("bench.hint_training._list_features", features.list_features)


def packed(table):
    return np.array(list(map(columns.pack, table.down, table.up)))


def tables_in_play():
    return [table for table, _ in played("spider-1", 0) if not table.is_open]


def test_a_packed_move_does_what_the_game_does():
    finished = 0
    for table in tables_in_play():
        blind = View.of(table).as_table()
        for move in (step for step in table.legal_moves() if hasattr(step, "source")):
            row, after = packed(table), replay(blind.copy(), [move])
            columns.play(row, move.source, move.target, move.count)
            for column, down, up, was_down in zip(
                row, after.down, after.up, blind.down, strict=True
            ):
                turned = down != was_down
                assert columns.has_turned(column) == turned
                assert column == (columns.pack(was_down, b"") if turned else columns.pack(down, up))
            finished += after.runs > blind.runs
    assert finished


def test_the_network_plays_by_the_odds_that_it_is_trained_on():
    network = stored_network()
    assert network.inputs.shape == (features.FEATURES, UNITS)
    learner, sums = Learner(network), np.empty(UNITS, np.int32)
    for table in tables_in_play()[::10]:
        found = features_of(packed(table), View.of(table))
        odds = log_odds(network, found, len(found), sums) / ONE
        assert learner.chance(found) == pytest.approx(1 / (1 + np.exp(-odds)), abs=0.001)


def test_the_order_of_the_columns_does_not_change_the_plan():
    network = stored_network()
    for table in tables_in_play()[::4]:
        mirrored = table.without_history()
        mirrored.down, mirrored.up = table.down[::-1], table.up[::-1]
        one, other = (search.best_stop(View.of(each), network) for each in (table, mirrored))
        assert one.tables.tolist() == other.tables.tolist()


def test_a_run_is_finished_from_parts_of_others():
    idle = "\n".join(["KS"] * 6)
    table = board("spider-1", f"5S | KS..9S \n 5S | TS..5S \n 5S | 6S..AS \n KS \n {idle}")
    whys = [hint.why_code for hint in follow(table)]
    assert whys[:2] == ["prepares_run", "completes_run"]


@pytest.mark.parametrize("column", ["2S 2S 2S 2S 2S 2S | 8S", "2S | 3S 3S 3S 4S 4S 4S 4S 8S"])
def test_a_column_too_deep_for_the_network_still_gets_a_hint(column):
    table = board("spider-1", f"{column} \n 9S")
    assert not search.knows(View.of(table))
    assert hint_in_sight(table).move in table.legal_moves()


def test_training_moves_the_odds_towards_what_happened():
    learner = Learner(stored_network())
    examples = play_out(deal(GAMES["spider-1"], "test-1"), learner, deque(), Random(0))
    assert len(examples) > 10
    assert all(0 <= chance <= 1 for _, chance in examples)
    lost = [(found, 0.0) for found, _ in examples[:10]]
    before = [learner.chance(found) for found, _ in lost]
    for _ in range(20):
        learner.learn(lost, 0.01)
    assert all(learner.chance(found) < was for (found, _), was in zip(lost, before, strict=True))


def test_a_dead_end_is_tidied_before_the_hints_give_up():
    table = board("spider-1", "\n".join(["2S | KS 9S", "2S | KS TS", *["KS KS"] * 8]))
    table.down = (*table.down[:2], *[b""] * 8)
    assert [hint.why_code for hint in follow(table)] == ["builds_in_suit", "stuck"]
