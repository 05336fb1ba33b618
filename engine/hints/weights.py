"""The lookaheads' weights for each game. `bench.hint_tuning` finds them."""

from functools import cache
from pathlib import Path

from msgspec import json

from engine.games import GAMES
from engine.rules import Game

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


def tuned_as(game: Game) -> str | None:
    """The built-in game with the same rules and cards. A user's subclass has none."""
    tuned = (GAMES[name] for name in all_weights())
    same = (own for own in tuned if (type(own), own.suits) == (type(game), game.suits))
    return next((own.name for own in same), None)


def weights_of(game: Game) -> dict[str, int]:
    return all_weights()[tuned_as(game) or game.name]


@cache
def all_weights() -> dict[str, dict[str, int]]:
    return json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, dict[str, int]])
