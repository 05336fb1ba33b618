"""What the lookahead must know about a family of games."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.hints.view import Columns, MoveTuple, View


class Strategy(NamedTuple):
    # The moves worth looking at.
    moves: Callable[[View, Columns], Iterator[MoveTuple]]
    # How untidy a column is: what a good player would pay to be rid of it.
    cost: Callable[[View, bytes], int]
    # The cards in a column that lie beneath the one card that they need.
    knots: Callable[[bytes], int]
