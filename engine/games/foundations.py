"""What Klondike and FreeCell share: columns in alternating colours, and four foundations."""

from engine.cards import KING, RUNS, SUITS, card_name, is_red, rank_of
from engine.errors import BadLayout, Reason
from engine.rules import Game, Role
from engine.table import Table

FOUNDATIONS = (Role.FOUNDATION,) * len(SUITS)
SCORING = (
    "You start with 500 points. Each move costs 1 and each full foundation earns 100."
    " Undo gives the point back, but the clock keeps running."
)


def goes_on(card: int, beneath: int) -> bool:
    """One rank lower, and of the other colour."""
    return rank_of(card) + 1 == rank_of(beneath) and is_red(card) != is_red(beneath)


class FoundationGame(Game):
    deals_to_empty_columns = True

    def movable(self, face_up: bytes) -> int:
        length = min(1, len(face_up))
        while length < len(face_up) and goes_on(face_up[-length], face_up[-length - 1]):
            length += 1
        return length

    def refusal(self, group: bytes, onto: bytes) -> Reason | None:
        if len(group) > 1 and self.movable(group) < len(group):
            return Reason.NOT_A_RUN
        if onto:
            return None if goes_on(group[0], onto[-1]) else Reason.DOES_NOT_FIT
        return None if self.any_card_fills or rank_of(group[0]) == KING else Reason.KING_ONLY

    def move_refusal(self, table: Table, source: int, target: int, group: bytes) -> Reason | None:
        role, onto = self.roles[target], table.up[target]
        if role is Role.WASTE:
            return Reason.WRONG_PILE
        if len(group) > 1 and not (role is self.roles[source] is Role.COLUMN):
            return Reason.ONE_CARD_ONLY
        if role is Role.COLUMN:
            return self.refusal(group, onto)
        if role is Role.CELL:
            return Reason.DOES_NOT_FIT if onto else None
        return None if self._when_full(target).startswith(onto + group) else Reason.DOES_NOT_FIT

    def check_layout(self, down: list[bytes], up: list[bytes], stock: bytes) -> None:
        for index, pile in enumerate(self.foundations):
            for card, wanted in zip(up[pile], self._when_full(pile), strict=False):
                if card != wanted:
                    raise BadLayout(
                        f"In foundations[{index}], {card_name(card)} lies where"
                        f" {card_name(wanted)} belongs: a foundation goes up in suit from the ace."
                    )
            if len(up[pile]) > KING:
                raise BadLayout(f"In foundations[{index}], a card lies on the king.")

    def _when_full(self, foundation: int) -> bytes:
        suit = self.suits[self.foundations.index(foundation)]
        return RUNS[SUITS.index(suit)][::-1]
