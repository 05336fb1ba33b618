"""The same searches without what makes them strong: Spider untrained, the others unpruned."""

from functools import partial
from time import monotonic

from bench.solvers.command import Answer
from bench.solvers.untrained import untrained_weights
from engine import GAMES, deal, solvers
from engine.games.spider import Spider
from engine.solvers import spider
from engine.solvers.budget import Budget
from engine.solvers.endgame import search_around
from engine.solvers.scorpion.best_first import ScorpionSearch

_untrained_beam = partial(spider.search, weights=untrained_weights())


def baseline_answer(game: str, seed: object, seconds: float) -> Answer:
    table = deal(GAMES[game], str(seed))
    solvers.load(table.game)
    started = monotonic()
    if isinstance(table.game, Spider):
        verdict, _, work = search_around(_untrained_beam, table, Budget(seconds))
    else:
        search = ScorpionSearch(table, rules=0)
        verdict, work = search.run(Budget(seconds)), search.work
    return Answer(verdict, monotonic() - started, work)
