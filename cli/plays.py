"""Plays in and out of the command line, and the exit status of a refused one."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
import msgspec

from engine import BadTime, IllegalMove, Malformed, NotWon, Play, PlayError, TooLarge, read_play

NOT_A_WIN = 1
UNREADABLE = 2
# The longest play, widely indented, takes about a tenth of this.
MOST_BYTES = 16 << 20

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def duration(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not 0 <= seconds < math.inf:
        raise click.BadParameter(f"{seconds} is not a number of seconds from 0 up.")
    return seconds


def load_play(path: str) -> Play:
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Malformed(f"Cannot read {path!r}: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise TooLarge(f"{path!r} is over {MOST_BYTES >> 20} MiB, which is more than any play.")
    return read_play(data)


def print_json(value: Any) -> None:
    click.echo(msgspec.json.encode(value).decode())


def exit_status(error: PlayError) -> int:
    return NOT_A_WIN if isinstance(error, IllegalMove | NotWon | BadTime) else UNREADABLE


class _Refused(click.ClickException):
    def __init__(self, error: PlayError) -> None:
        super().__init__(str(error))
        vars(self)["exit_code"] = exit_status(error)


@contextmanager
def refusals_explained() -> Iterator[None]:
    try:
        yield
    except PlayError as error:
        raise _Refused(error) from None
