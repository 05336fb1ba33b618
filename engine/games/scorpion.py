"""Scorpion and Wasp: any face-up card moves with its load, onto the next card of its suit."""

from engine.cards import KING, rank_of
from engine.errors import Reason
from engine.rules import Game


class Scorpion(Game):
    opening = ((3, 4),) * 4 + ((0, 7),) * 3
    stock_size = 3
    deal_size = 3
    deals_to_empty_columns = True

    def movable(self, face_up: bytes) -> int:
        return len(face_up)

    def refusal(self, group: bytes, onto: bytes) -> Reason | None:
        if onto:
            return None if onto[-1] == group[0] + 1 else Reason.DOES_NOT_FIT
        return None if self.fills_empty_column(group[0]) else Reason.KING_ONLY

    def fills_empty_column(self, card: int) -> bool:
        return rank_of(card) == KING


class Wasp(Scorpion):
    def fills_empty_column(self, card: int) -> bool:
        return True
