"""The games, by name. Each family has one file here."""

from collections.abc import Iterable

from engine.errors import UnknownGame
from engine.games.freecell import FreeCell
from engine.games.klondike import Klondike, KlondikeDrawThree
from engine.games.scorpion import Scorpion, Wasp
from engine.games.spider import Spider
from engine.rules import Game

GAMES: dict[str, Game] = {
    game.name: game
    for game in (
        Spider("spider-1", "Spider, one suit", "SSSSSSSS"),
        Spider("spider-2", "Spider, two suits", "SHSHSHSH"),
        Spider("spider-4", "Spider, four suits", "SHDCSHDC"),
        Scorpion("scorpion", "Scorpion", "SHDC"),
        Wasp("wasp", "Wasp", "SHDC"),
        Klondike("klondike-1", "Klondike, draw one", "SHDC"),
        KlondikeDrawThree("klondike-3", "Klondike, draw three", "SHDC"),
        FreeCell("freecell", "FreeCell", "SHDC"),
    )
}
# A user may add to GAMES.
_BUILT_IN = tuple(GAMES.values())


def game_named(name: str) -> Game:
    """The name may be in any case, and have spaces around it."""
    if game := GAMES.get(name) or GAMES.get(name.strip().lower()):
        return game
    raise UnknownGame(f"No game is called {name[:64]!r}: try {', '.join(GAMES)}.")


def built_in_twin(game: Game) -> Game | None:
    """The built-in game with the same rules and cards. A user's subclass has none."""
    same = (own for own in _BUILT_IN if (type(own), own.suits) == (type(game), game.suits))
    return next(same, None)


def most_alike(game: Game, names: Iterable[str]) -> str:
    """Which of the named games a variant should borrow tuned figures from.

    That is the game itself, else the one with the nearest class, and then number of suits.
    """

    def likeness(name: str) -> tuple[bool, int, int]:
        other = GAMES.get(name, game)
        shared_classes = set(type(game).__mro__) & set(type(other).__mro__)
        return name == game.name, len(shared_classes), -abs(_suit_count(game) - _suit_count(other))

    return max(names, key=likeness)


def _suit_count(game: Game) -> int:
    return len(set(game.suits))
