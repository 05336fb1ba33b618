from random import Random

import pytest

from engine import GAMES, Deal, Table, deal
from engine.hints import View, reasons, visible_hint
from engine.hints.klondike.explanations import SEE_STOCK

each_game = pytest.mark.parametrize("game", ["klondike-1", "klondike-3"])


def hint_for(table):
    return visible_hint(View.of(table))


def follow(table):
    """Play the hints to their end. Yields each before it is played, and fails on a circle."""
    seen = set()
    while True:
        columns = sorted(zip(table.down[:7], table.up[:7], strict=True))
        key = (*columns, *table.up[7:], table.stock, table.stock_was_seen)
        assert key not in seen
        seen.add(key)
        yield (hint := hint_for(table))
        if hint.move is None:
            return
        table.play(hint.move)


@each_game
def test_hints_win_or_end_when_a_pass_of_the_stock_offers_nothing(game):
    endings = set()
    for seed in range(6):
        table = deal(GAMES[game], str(seed))
        *_, last = follow(table)
        endings.add(last.why)
        for _ in range(30 if Deal() in table.legal_moves() else 0):
            assert not any(getattr(move, "source", None) == 11 for move in table.legal_moves())
            table.play(Deal())
        if len(endings) > 1:
            break
    assert endings == {reasons.WON, reasons.STUCK}


@each_game
def test_shuffling_the_unseen_cards_never_changes_a_hint(game):
    rng, table = Random(game), deal(GAMES[game], "peek")
    for hint in follow(table):
        stock = b"" if table.stock_was_seen else table.stock
        unseen = list(b"".join([*table.down, stock]))
        rng.shuffle(unseen)
        *down, stock = (bytes(unseen.pop() for _ in pile) for pile in (*table.down, stock))
        twin = table.copy()
        twin.down, twin.stock = tuple(down), stock or table.stock
        assert hint_for(twin) == hint


@each_game
def test_only_the_plays_own_moves_make_the_stock_known(game):
    table = deal(GAMES[game], "0")
    next(hint for hint in follow(table) if hint.why.startswith("Deal, to reach the"))
    assert hint_for(Table(table.game, table.down, table.up, table.stock)).why == SEE_STOCK
