"""What a game states about itself. The table plays everything that the games share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from engine.errors import BadLayout, Reason

if TYPE_CHECKING:
    from engine.table import Table

RULES_VERSION = 1
OPENING_SCORE = 500
RUN_BONUS = 100

SCORING = (
    "You start with 500 points. Each move or deal costs 1 and each run earns 100."
    " Undo gives the point back, but the clock keeps running."
)


class Role(StrEnum):
    """What a pile is for."""

    COLUMN = "column"
    FOUNDATION = "foundation"
    WASTE = "waste"
    CELL = "cell"


class Guide(NamedTuple):
    """A game's rules and tips, in words for players."""

    how_to_play: list[str]
    tips: list[str]


@dataclass(frozen=True, eq=False)
class Game(ABC):
    """The defaults are those of a game of columns alone, in which a finished run leaves the table.

    Piles are numbered: the columns from 0, and then `other_piles` in their order.
    """

    name: str
    title: str
    # One ace-to-king block for each letter.
    suits: str

    # Each column's face-down and face-up cards at the start.
    opening: ClassVar[tuple[tuple[int, int], ...]]
    other_piles: ClassVar[tuple[Role, ...]] = ()
    stock_size: ClassVar[int]
    # How many cards leave the stock in one deal.
    deal_size: ClassVar[int]
    deals_to_empty_columns: ClassVar[bool]
    # Whether an empty column takes any card, and not only a king.
    any_card_fills: ClassVar[bool] = False

    # The modules that solve the game and give its hints. They are imported when first needed.
    solver: ClassVar[str | None] = "engine.solvers.scorpion"
    hints: ClassVar[str | None] = "engine.hints.scorpion"
    # Whether New Game deals a solved deal, and not a free shuffle, when the player has no wish.
    winnable_by_default: ClassVar[bool] = True

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        """The role of each pile, by its number."""
        return (Role.COLUMN,) * len(self.opening) + self.other_piles

    def piles_of(self, role: Role) -> tuple[int, ...]:
        """The numbers of the piles that have this role."""
        return tuple(pile for pile, its_role in enumerate(self.roles) if its_role is role)

    @cached_property
    def foundations(self) -> tuple[int, ...]:
        """The foundations' pile numbers, in the order of `suits`."""
        return self.piles_of(Role.FOUNDATION)

    @property
    def runs_to_win(self) -> int:
        return len(self.suits)

    @property
    def names_own_solver(self) -> bool:
        """Only a class that names its solver itself is ever called lost.

        An inherited solver was written for other rules, so it may miss a move that wins. Its
        wins are still good, because each one is replayed.
        """
        return vars(type(self)).get("solver") is not None

    @property
    def guide(self) -> Guide:
        return Guide(how_to_play=[SCORING], tips=[])

    @abstractmethod
    def movable(self, face_up: bytes) -> int:
        """The most cards that can leave this column together."""

    @abstractmethod
    def refusal(self, group: bytes, onto: bytes) -> Reason | None:
        """Why the group may not land on a column with these face-up cards."""

    def move_refusal(self, table: Table, source: int, target: int, group: bytes) -> Reason | None:
        """Why the group may not go from one pile to another. This rule sees the whole table."""
        return self.refusal(group, table.up[target])

    def deal_refusal(self, table: Table) -> Reason | None:
        if not table.stock:
            return Reason.STOCK_EMPTY
        if not (self.deals_to_empty_columns or all(table.up)):
            return Reason.EMPTY_COLUMN
        return None

    def after_deal(self, table: Table) -> tuple[list[bytes], bytes]:
        """The face-up cards and the stock after a deal: one card on each column from the left."""
        up, dealt = table.up.copy(), table.stock[: self.deal_size]
        for column in range(len(dealt)):
            up[column] += dealt[column : column + 1]
        return up, table.stock[self.deal_size :]

    def numbered_deal(self, seed: str) -> list[int] | None:
        """The cards, column by column, if this seed names a deal that is not the usual shuffle."""
        return None

    def check_layout(self, down: list[bytes], up: list[bytes], stock: bytes) -> None:
        """Raise `BadLayout` for piles that the game never has. The deck is checked elsewhere."""
        part_of_a_deal = stock and (not self.deal_size or len(stock) % self.deal_size)
        if part_of_a_deal or len(stock) > self.stock_size:
            raise BadLayout(
                f"The stock has {len(stock)} cards, but must hold whole deals of {self.deal_size},"
                f" and at most {self.stock_size} cards."
            )
