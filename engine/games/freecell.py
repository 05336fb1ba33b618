"""FreeCell: every card is face up, and four cells each hold one card out of the way."""

import re
from functools import cached_property

from engine.cards import RANKS, parse_card
from engine.errors import BadLayout, Reason
from engine.games.foundations import FOUNDATIONS, FoundationGame
from engine.position import Position
from engine.rules import Guide, Role

LAST_NUMBERED_DEAL = 2**31 - 1


class FreeCell(FoundationGame):
    opening = ((0, 7),) * 4 + ((0, 6),) * 4
    other_piles = FOUNDATIONS + (Role.CELL,) * 4
    deal_size = 0
    any_card_fills = True

    solver = "engine.solvers.freecell"
    hints = "engine.hints.freecell"
    # Nearly every deal can be won anyway.
    winnable_by_default = False

    @cached_property
    def cells(self) -> tuple[int, ...]:
        """The cells' pile numbers."""
        return self.piles_of(Role.CELL)

    def move_refusal(
        self, position: Position, source: int, target: int, group: bytes
    ) -> Reason | None:
        if source in self.foundations:
            return Reason.WRONG_PILE
        if reason := super().move_refusal(position, source, target, group):
            return reason
        too_long = len(group) > 1 and len(group) > self.room(position, target)
        return Reason.NO_ROOM if too_long else None

    def room(self, position: Position, target: int) -> int:
        """The longest run that could reach this column one card at a time."""
        empty_cells = sum(not position.up[cell] for cell in self.cells)
        empty_columns = position.up[: len(self.opening)].count(b"") - (not position.up[target])
        return (1 + empty_cells) << empty_columns

    def numbered_deal(self, seed: str) -> list[int] | None:
        """The classic deals that FreeCell players know by their numbers."""
        if not re.fullmatch("[1-9][0-9]*", seed) or int(seed) > LAST_NUMBERED_DEAL:
            return None
        deck = [parse_card(rank + suit) for rank in RANKS for suit in "CDHS"]
        state, dealt = int(seed), []
        while deck:
            state = (state * 214013 + 2531011) % 2**31
            place = (state >> 16) % len(deck)
            deck[place], deck[-1] = deck[-1], deck[place]
            dealt.append(deck.pop())
        # They are dealt across the columns, a row at a time.
        columns = len(self.opening)
        return [card for column in range(columns) for card in dealt[column::columns]]

    def check_layout(self, down: list[bytes], up: list[bytes], stock: bytes) -> None:
        super().check_layout(down, up, stock)
        if stock:
            raise BadLayout(f"The stock must be empty: {self.name} has none.")
        for column, hidden in enumerate(down):
            if hidden:
                raise BadLayout(f"columns[{column}].down must be empty: every card is face up.")
        for index, cell in enumerate(self.cells):
            if len(up[cell]) > 1:
                raise BadLayout(f"cells[{index}] has {len(up[cell])} cards, but a cell holds one.")

    @property
    def guide(self) -> Guide:
        return Guide(
            how_to_play=[
                "Build the four foundations from ace up to king, one in each suit."
                " A card on a foundation stays there.",
                "In the columns, put a card on one of the other colour that is one rank higher."
                " Any card can go to an empty column.",
                "Each free cell holds any one card.",
                "A run moves together when there is room to move it card by card: one card, and"
                " one more for each empty cell. Each other empty column doubles that.",
                self.scoring_in_words,
            ],
            tips=[
                "Every card is in view, so plan before you move. Nearly every deal can be won.",
                "Free the aces and twos early.",
                "Keep the cells empty when you can. Each full one shortens the runs you can move.",
                "An empty column is worth more than a cell, for it can hold a whole run.",
            ],
        )
