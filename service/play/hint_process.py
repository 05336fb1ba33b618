"""What runs inside the hint processes. It imports no more than they need."""

import os
import signal
from multiprocessing import parent_process
from threading import Thread
from time import monotonic

from engine import GAMES, Game, Step, Table, hints, replay, solvers
from engine.hints import Hint, View, visible_hint
from engine.hints.solved import solver_hint
from engine.review import Review, review

# Requests come first, and the workers (at 5) last.
NICENESS = 2

_solving: set[str] = set()


class NotLoaded(Exception):
    """The game's solver is still being compiled, or read from the cache."""


def begin() -> None:
    os.nice(NICENESS)
    # Ctrl-C reaches the whole process group, and the API ends its hint processes itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_die_with_parent, daemon=True).start()


def start_loading(names: tuple[str, ...], with_lookaheads: bool) -> None:
    """In the background, so that the simple hints are given meanwhile."""
    games = [GAMES[name] for name in names]
    Thread(target=_load, args=(games, with_lookaheads), daemon=True).start()


def from_visible_cards(view: View) -> Hint:
    return visible_hint(view, wait=False)


def from_solver(table: Table, view: View, seconds: float) -> Hint:
    _check_loaded(table.game)
    return solver_hint(table, seconds, view, wait=False)


def reviewed(start: Table, steps: list[Step], seconds: float, until: float) -> Review:
    _check_loaded(start.game)
    return review(replay(start, steps), min(seconds, until - monotonic()))


def _load(games: list[Game], with_lookaheads: bool) -> None:
    # A game that is open from the start has no hints but its solver's.
    for game in sorted(games, key=lambda game: game.stock_size):
        solvers.load(game)
        _solving.add(game.name)
    for game in games if with_lookaheads else ():
        hints.load(game)


def _check_loaded(game: Game) -> None:
    if game.name not in _solving:
        raise NotLoaded


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)
