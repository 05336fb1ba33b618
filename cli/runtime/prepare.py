"""Do a first start's slow work now, as when building an image: `python -m cli.runtime.prepare`."""

from cli.runtime.programs import postgres_program, valkey_program
from engine import GAMES, hints, solvers

if __name__ == "__main__":
    postgres_program("postgres")
    valkey_program()
    for game in GAMES.values():
        solvers.load(game)
        hints.load(game)
