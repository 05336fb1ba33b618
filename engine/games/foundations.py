"""What Klondike and FreeCell share: columns in alternating colours, and four foundations."""

from functools import cached_property

from engine.cards import KING, RUNS, SUITS, card_name, is_red, rank_of
from engine.errors import BadLayout, Reason
from engine.games.columns import ColumnGame
from engine.position import Position
from engine.rules import Role

FOUNDATIONS = (Role.FOUNDATION,) * len(SUITS)
# On Python 3.11, finding these in their enum would be most of the work of checking a move.
_COLUMN, _WASTE, _CELL = Role.COLUMN, Role.WASTE, Role.CELL


def goes_on(card: int, beneath: int) -> bool:
    """One rank lower, and of the other colour."""
    return rank_of(card) + 1 == rank_of(beneath) and is_red(card) != is_red(beneath)


class FoundationGame(ColumnGame):
    lines_differ = True
    runs_in_words = "foundations are full"
    score_in_words = (
        "You start with 500 points. Each move costs 1 and each full foundation earns 100."
        " Undo gives the point back, but the clock keeps running."
    )

    def follows(self, card: int, beneath: int) -> bool:
        return goes_on(card, beneath)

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

    def move_refusal(
        self, position: Position, source: int, target: int, group: bytes
    ) -> Reason | None:
        role, onto = self.roles[target], position.up[target]
        if role is _WASTE:
            return Reason.WRONG_PILE
        if len(group) > 1 and not (role is self.roles[source] is _COLUMN):
            return Reason.ONE_CARD_ONLY
        if role is _COLUMN:
            return self.refusal(group, onto)
        if role is _CELL:
            return Reason.DOES_NOT_FIT if onto else None
        return None if self._when_full[target].startswith(onto + group) else Reason.DOES_NOT_FIT

    def runs(self, position: Position) -> int:
        return sum(len(position.up[pile]) == KING for pile in self.foundations)

    def is_won(self, position: Position) -> bool:
        return len(position.up[self.foundations[0]]) == KING and super().is_won(position)

    def check_layout(self, down: list[bytes], up: list[bytes], stock: bytes) -> None:
        for index, pile in enumerate(self.foundations):
            for card, wanted in zip(up[pile], self._when_full[pile], strict=False):
                if card != wanted:
                    raise BadLayout(
                        f"In foundations[{index}], {card_name(card)} lies where"
                        f" {card_name(wanted)} belongs: a foundation goes up in suit from the ace."
                    )
            if len(up[pile]) > KING:
                raise BadLayout(f"In foundations[{index}], a card lies on the king.")

    @cached_property
    def _when_full(self) -> dict[int, bytes]:
        """Each foundation's cards from ace to king, by its pile number."""
        runs = (RUNS[SUITS.index(suit)][::-1] for suit in self.suits)
        return dict(zip(self.foundations, runs, strict=True))
