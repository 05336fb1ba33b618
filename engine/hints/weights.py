"""The lookaheads' weights for each game. `bench.hint_tuning` finds them."""

from functools import cache
from pathlib import Path

from msgspec import json

from engine.games import built_in_twin
from engine.rules import Game

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


def weights_of(game: Game) -> dict[str, int]:
    return all_weights()[(built_in_twin(game) or game).name]


@cache
def all_weights() -> dict[str, dict[str, int]]:
    return json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, dict[str, int]])
