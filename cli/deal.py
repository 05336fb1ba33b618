"""`winnable deal`."""

import click

import engine
from cli.plays import json_option, print_json, refusals_explained


@click.command(epilog=f"Games: {', '.join(engine.GAMES)}.")
@click.argument("game")
@click.argument("seed")
@json_option
def deal(game: str, seed: str, as_json: bool) -> None:
    """Show the table that SEED deals in GAME. The JSON form is a play with no moves."""
    with refusals_explained():
        table = engine.deal(engine.game_named(game), seed)
    if as_json:
        layout = engine.layout_of(table)
        print_json(
            {"game": table.game.name, "rules": engine.RULES_VERSION, "seed": seed, "layout": layout}
        )
    else:
        from cli.drawing import draw_table

        draw_table(table, f"{table.game.title}, seed {seed}")
