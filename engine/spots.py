"""Where a tap sends a card."""

from itertools import groupby

from engine.cards import top_run_length
from engine.play import Move
from engine.rules import Role
from engine.table import Table


def best_spots(table: Table) -> list[Move]:
    """One legal move for each group that can move, by pile and then by count.

    A foundation comes first, then a column in suit, a column off suit, an empty column and a
    cell. A tie goes to the longest run made, then to the left.
    """
    moves = (move for move in table.legal_moves() if isinstance(move, Move))
    return [
        max(spots, key=lambda move: _merit(table, move))
        for _, spots in groupby(moves, key=lambda move: (move.source, move.count))
    ]


def _merit(table: Table, move: Move) -> tuple[bool, int, bool, bool]:
    onto, card = table.up[move.target], table.up[move.source][-move.count]
    run_joined = top_run_length(onto) if onto and onto[-1] == card + 1 else 0
    role = table.role_of(move.target)
    return role is Role.FOUNDATION, run_joined, bool(onto), role is Role.COLUMN
