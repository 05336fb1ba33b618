"""Games that users write themselves, against the release's `Game` or as variants of ours."""

import pytest

from engine import GAMES, Game, Reason, deal, verify_win
from engine.cards import rank_of
from engine.games.scorpion import Scorpion
from engine.games.spider import Spider
from engine.hints import View, visible_hint
from engine.hints.solved import solver_hint
from engine.solvers import difficulty, shorten, solve
from tests.engine.boards import board, position

PLENTY = 60
KNOT = "KS..4S 2S 3S AS"


class AnySuit(Game):
    """It states just what the release asked for: Wasp, but building in any suit."""

    opening = ((3, 4),) * 4 + ((0, 7),) * 3
    stock_size = 3
    deal_size = 3
    deals_to_empty_columns = True

    def movable(self, face_up):
        return len(face_up)

    def refusal(self, group, onto):
        return Reason.DOES_NOT_FIT if onto and rank_of(onto[-1]) != rank_of(group[0]) + 1 else None


class TwoDecks(AnySuit):
    opening = ((4, 6),) * 10
    stock_size = deal_size = 4


class Lenient(Scorpion):
    def fills_empty_column(self, card):
        return True


class Strict(Scorpion):
    def refusal(self, group, onto):
        return Reason.NOT_A_RUN if len(group) > 3 else super().refusal(group, onto)


class Wide(Scorpion):
    opening = ((2, 4),) * 7 + ((0, 7),)
    solver = Scorpion.solver


class Relaxed(Spider):
    deals_to_empty_columns = True


class OneAtATime(Spider):
    def refusal(self, group, onto):
        return Reason.NOT_A_RUN if len(group) > 1 else super().refusal(group, onto)


class Spiderette(Spider):
    opening = tuple((column, 1) for column in range(7))
    stock_size, deal_size = 24, 7


ANY_SUIT = AnySuit("any-suit", "Any suit", "SHDC")
VARIANTS = [
    ANY_SUIT,
    TwoDecks("two-decks", "Two decks", "SHDCSHDC"),
    Lenient("lenient", "Lenient", "SHDC"),
    Strict("strict", "Strict", "SHDC"),
    Wide("wide", "Wide", "SHDC"),
    Relaxed("relaxed", "Relaxed", "SHSHSHSH"),
    OneAtATime("one-at-a-time", "One at a time", "SSSSSSSS"),
    Spiderette("spiderette", "Spiderette", "SSSS"),
]
each_variant = pytest.mark.parametrize("game", VARIANTS, ids=lambda game: game.name)


@each_variant
def test_a_variant_is_never_called_lost_and_its_wins_replay(game):
    for seed in range(6):
        table = deal(game, str(seed))
        solution = solve(table, 0.1, shorten=0.01)
        assert solution.verdict in ("won", "unknown")
        assert difficulty(game, solution.work) in range(1, 6)
        if solution.verdict == "won":
            verify_win(table, solution.moves)


@each_variant
def test_a_variant_gets_legal_hints_that_end(game):
    seen = set()
    for seed in range(3):
        table = deal(game, str(seed))
        while move := visible_hint(View.of(table)).move:
            table.play(move)
            assert position(table) not in seen
            seen.add(position(table))
    assert len(seen) > 6


def test_a_game_that_names_no_solver_keeps_the_wins_that_replay():
    table = board(ANY_SUIT, "KS..9S \n 8S..5S \n 4S..AS")
    solution = solve(table, PLENTY)
    assert (solution.verdict, len(shorten(table, solution.moves, 1))) == ("won", 2)
    assert solver_hint(table, PLENTY).winnable


def test_a_variant_of_spider_borrows_the_beam():
    assert solve(deal(Relaxed("relaxed", "Relaxed", "SSSSSSSS"), "a"), PLENTY).verdict == "won"


@pytest.mark.parametrize("game", [ANY_SUIT, Lenient("lenient", "Lenient", "SHDC")])
def test_a_table_that_only_scorpions_rules_would_lose_is_unknown(game):
    assert solve(board(GAMES["scorpion"], KNOT), PLENTY).verdict == "lost"
    assert solve(board(game, KNOT), PLENTY).verdict == "unknown"
    hint = solver_hint(board(game, KNOT), PLENTY)
    assert hint.winnable is None


def test_a_win_that_the_variant_forbids_is_unknown():
    table = board(Strict("strict", "Strict", "SHDC"), "KS..8S \n 7S..AS")
    assert solve(table, PLENTY).verdict == "unknown"
    assert solver_hint(table, PLENTY).winnable is None
