"""Turning a search's steps, which name cards, into moves, which name piles."""

from engine.cards import SUIT_SHIFT
from engine.play import Move, Step
from engine.solvers.freecell import board as b
from engine.table import Table

FIRST_FOUNDATION = b.COLUMNS
FIRST_CELL = FIRST_FOUNDATION + 4


class Line:
    """It follows the cards without asking the rules, which is several times quicker."""

    def __init__(self, table: Table) -> None:
        self.moves: list[Step] = []
        self.steps: list[int] = []
        self._piles = table.up.copy()
        self._pile_of = {card: pile for pile, cards in enumerate(table.up) for card in cards}

    def play(self, step: int) -> Move:
        piles, card, onto = self._piles, step & b.CARD_MASK, step >> b.ONTO_SHIFT
        if onto == b.HOME:
            target = FIRST_FOUNDATION + (card >> SUIT_SHIFT)
        elif onto == b.FLOOR:
            target = piles.index(b"")
        elif onto == b.CELL:
            target = piles.index(b"", FIRST_CELL)
        else:
            target = self._pile_of[onto]
        source = self._pile_of[card]
        place = piles[source].index(card)
        piles[source], group = piles[source][:place], piles[source][place:]
        piles[target] += group
        for moved in group:
            self._pile_of[moved] = target
        move = Move(source, target, len(group))
        self.moves.append(move)
        self.steps.append(step)
        return move

    def send_home(self, heights: bytes) -> None:
        """Build the foundations up to these heights, the lowest free card first."""
        piles = self._piles
        waiting = sorted(
            (rank, suit << SUIT_SHIFT | rank)
            for suit, height in enumerate(heights)
            for rank in range(len(piles[FIRST_FOUNDATION + suit]) + 1, height + 1)
        )
        while waiting:
            for index, (rank, card) in enumerate(waiting):
                foundation = piles[FIRST_FOUNDATION + (card >> SUIT_SHIFT)]
                if piles[self._pile_of[card]][-1] == card and len(foundation) == rank - 1:
                    self.play(b.HOME << b.ONTO_SHIFT | card)
                    del waiting[index]
                    break
            else:
                raise ValueError("The cards cannot reach their foundations.")
