"""The same searches without what makes them strong: Spider untrained, the others unpruned."""

from functools import partial
from time import monotonic

from bench.solvers.command import Answer
from bench.solvers.untrained import untrained_weights
from engine import GAMES, Table, deal, solvers
from engine.games.freecell import FreeCell
from engine.games.klondike import Klondike
from engine.games.spider import Spider
from engine.solvers.budget import Budget
from engine.solvers.endgame import search_around
from engine.solvers.exact.search import ExactSearch
from engine.solvers.freecell.best_first import FreeCellSearch
from engine.solvers.freecell.weights import FOR_GREEDY
from engine.solvers.klondike.best_first import KlondikeSearch
from engine.solvers.scorpion.best_first import ScorpionSearch
from engine.solvers.spider import widening

_untrained_beam = partial(widening.search, weights=untrained_weights())


def baseline_answer(game: str, seed: object, seconds: float) -> Answer:
    table = deal(GAMES[game], str(seed))
    solvers.load(table.game)
    started = monotonic()
    if isinstance(table.game, Spider):
        verdict, _, work = search_around(_untrained_beam, table, Budget(seconds))
    else:
        search = _unpruned(table)
        verdict, work = search.run(Budget(seconds)), search.work
    return Answer(verdict, monotonic() - started, work)


def _unpruned(table: Table) -> ExactSearch:
    if isinstance(table.game, FreeCell):
        return FreeCellSearch(table, FOR_GREEDY[0], safe_moves=False)
    return (KlondikeSearch if isinstance(table.game, Klondike) else ScorpionSearch)(table, rules=0)
