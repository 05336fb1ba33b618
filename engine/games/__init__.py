"""The five games, by name."""

from engine.errors import UnknownGame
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
    )
}


def game_named(name: str) -> Game:
    try:
        return GAMES[name]
    except KeyError:
        raise UnknownGame(f"No game is called {name[:64]!r}: try {', '.join(GAMES)}.") from None
