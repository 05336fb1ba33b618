"""What a player can see, and what a move would do to it."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import RUN_LENGTH, RUNS
from engine.hints.undone import turning_points
from engine.play import Step
from engine.rules import Game
from engine.table import Piles, Table

# Neither is a card, nor one rank above any.
FACE_DOWN, TURNED_UP = b"\x80", b"\x40"

# Each column from the bottom, with a FACE_DOWN for each card that cannot be seen. In a position
# that is only imagined, TURNED_UP is a card that would have turned: it stays, and takes nothing.
Columns = tuple[bytes, ...]
# A move's source, target and count. The lookahead makes thousands, and a tuple is quickest.
MoveTuple = tuple[int, int, int]


class View(Struct, frozen=True):
    """The table with every hidden card left out, so that a hint made from it cannot peek."""

    game: Game
    columns: Columns
    stock_size: int
    # The foundations, then the waste or the cells. `piles` has them under their numbers.
    other_piles: tuple[bytes, ...] = ()
    # The stock in dealing order, once the play's own moves have shown it. Until then, empty.
    seen_stock: bytes = b""
    # The steps that were played from this table and undone, with the tables where the player
    # then turned back.
    undone: tuple[tuple[Step, "View"], ...] = ()
    # Those of them that led to a dead end. `visible_hint` fills this in when it asks a game for
    # another hint.
    dead_ends: frozenset[Step] = frozenset()

    @classmethod
    def of(cls, table: Table) -> Self:
        undone = tuple(
            (step, cls._of_piles(table.game, last.after, last.stock_was_seen))
            for step, last in turning_points(table)
        )
        return replace(cls._of_piles(table.game, table.piles, table.stock_was_seen), undone=undone)

    @classmethod
    def _of_piles(cls, game: Game, piles: Piles, stock_was_seen: bool) -> Self:
        count = len(piles.up) - len(game.other_piles)
        return cls(
            game=game,
            columns=tuple(FACE_DOWN * len(piles.down[n]) + piles.up[n] for n in range(count)),
            stock_size=len(piles.stock),
            other_piles=piles.up[count:],
            seen_stock=piles.stock if stock_was_seen else b"",
        )

    @property
    def piles(self) -> tuple[bytes, ...]:
        """Every pile, by its number."""
        return self.columns + self.other_piles

    def as_table(self) -> Table:
        """A table to ask for legal moves. Each card that cannot be seen is a FACE_DOWN."""
        down = [FACE_DOWN * column.count(FACE_DOWN) for column in self.columns]
        up = [*map(face_up, self.columns), *self.other_piles]
        return Table(self.game, down, up, self.seen_stock or FACE_DOWN * self.stock_size)

    @property
    def knows_stock(self) -> bool:
        return len(self.seen_stock) == self.stock_size

    @property
    def won(self) -> bool:
        home = sum(len(self.piles[pile]) for pile in self.game.foundations)
        return not self.stock_size and sum(map(len, self.piles)) == home

    @property
    def is_open(self) -> bool:
        return not self.stock_size and not any(FACE_DOWN in column for column in self.columns)


def face_up(column: bytes) -> bytes:
    return column.lstrip(FACE_DOWN + TURNED_UP)


def after_move(columns: Columns, move: MoveTuple) -> Columns:
    source, target, count = move
    after = list(columns)
    after[source] = _settled(columns[source][:-count])
    after[target] = _settled(columns[target] + columns[source][-count:])
    return tuple(after)


def _settled(column: bytes) -> bytes:
    while column.endswith(RUNS):
        column = column[:-RUN_LENGTH]
    return column[:-1] + TURNED_UP if column.endswith(FACE_DOWN) else column
