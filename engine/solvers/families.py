"""Finding and loading the searches of a game. numba is imported only when one is first needed."""

from importlib import import_module
from typing import Literal, Protocol, cast

from filelock import FileLock

from engine.games.spider import Spider
from engine.play import Step
from engine.rules import Game
from engine.solvers.budget import Budget
from engine.solvers.cache import cache_folder
from engine.table import Table

Verdict = Literal["won", "lost", "unknown"]
# The verdict, the moves of a win, and the work counted on the way to it.
Outcome = tuple[Verdict, list[Step], int]


class Family(Protocol):
    """What a package of searches offers."""

    DIFFICULTY_CUTS: dict[str, tuple[int, int, int, int]]

    def load(self) -> None: ...

    def search(self, table: Table, budget: Budget) -> Outcome: ...

    def shorten(self, table: Table, moves: list[Step], budget: Budget) -> list[Step]: ...


_loaded: set[str] = set()


def family_name(game: Game) -> str:
    return "spider" if isinstance(game, Spider) else "scorpion"


def imported(name: str) -> Family:
    return cast(Family, import_module(f"engine.solvers.{name}"))


def loaded(name: str) -> Family:
    """The family, ready to run. One thread or process compiles it while the others wait."""
    family = imported(name)
    if name not in _loaded:
        with FileLock(cache_folder(name) / "compiling.lock"):
            family.load()
        _loaded.add(name)
    return family
