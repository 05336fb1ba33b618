"""`winnable review`."""

import click

from cli.drawing import draw_moves, draw_table, spell_move
from cli.plays import duration, json_option, load_play, print_json, refusals_explained
from engine import Table, replay, start_of
from engine.review import REVIEW_SECONDS, Review
from engine.review import review as review_table


@click.command()
@click.argument("path", metavar="PLAY")
@click.option(
    "--seconds",
    default=REVIEW_SECONDS,
    show_default=True,
    callback=duration,
    help="The longest that the searches may take in all.",
)
@json_option
def review(path: str, seconds: float, as_json: bool) -> None:
    """Find the last point of the file PLAY (- for standard input) from which it could be won."""
    with refusals_explained():
        play = load_play(path)
        table = replay(start_of(play), play.moves)
    found = review_table(table, seconds)
    if as_json:
        print_json(found)
        return
    last = replay(start_of(play), table.steps[: found.last_winnable or 0])
    click.echo(_verdict(table, last, found))
    if found.line:
        click.echo()
        draw_table(last, f"The table after {last.move_count} moves, and the win from there")
        click.echo()
        draw_moves(last, found.line)


def _verdict(table: Table, last: Table, found: Review) -> str:
    if table.won:
        return f"The game is won, in {table.move_count} moves."
    if found.last_winnable is None:
        return "No win exists, even at the start." if found.proven else "No win was found at all."
    if last.move_count == table.move_count:
        return "The game can still be won."
    move = f"{last.move_count + 1} ({spell_move(last, table.steps[last.move_count])})"
    if found.proven:
        return f"Move {move} lost the game: no win exists after it."
    return f"No win was found after move {move}, though one may exist."
