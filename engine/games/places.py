"""Games whose cards lie in overlapping rows, one to a place, and are won by clearing them."""

from functools import cached_property
from typing import ClassVar

from engine.cards import card_name
from engine.errors import BadLayout
from engine.position import Position
from engine.rules import Game

PLACES = 28
WASTE = 28


class PlacesGame(Game):
    """The places are its columns, numbered row by row from the top."""

    # How many places each row has.
    rows: ClassVar[tuple[int, ...]]
    # For each place outside the last row: it lies under this place and the one after.
    under: ClassVar[tuple[int, ...]]
    deal_size = 1

    @cached_property
    def row_places(self) -> tuple[range, ...]:
        ends = [sum(self.rows[: row + 1]) for row in range(len(self.rows))]
        return tuple(range(end - size, end) for end, size in zip(ends, self.rows, strict=True))

    def covering(self, pile: int) -> tuple[int, ...]:
        """The places that overlap this pile."""
        return (self.under[pile], self.under[pile] + 1) if pile < len(self.under) else ()

    def is_covered(self, position: Position, pile: int) -> bool:
        if not (places := self.covering(pile)):
            return False
        (left, right), up, down = places, position.up, position.down
        return bool(up[left] or up[right] or down[left] or down[right])

    def check_layout(self, down: list[bytes], up: list[bytes], stock: bytes) -> None:
        cards = [down[place] + up[place] for place in range(PLACES)]
        for place, its_cards in enumerate(cards):
            if len(its_cards) > 1:
                raise BadLayout(f"columns[{place}] has {len(its_cards)} cards: a place holds one.")
            for above in self.covering(place):
                if cards[above] and not its_cards:
                    raise BadLayout(
                        f"columns[{place}] is empty, though {card_name(cards[above][0])}"
                        f" in columns[{above}] still covers it."
                    )
