"""Spider: runs of one suit move, and land on any card one rank higher."""

from engine.cards import RANK_MASK, RUNS, top_run_length
from engine.errors import Reason
from engine.rules import Game

_GROUPS = frozenset(
    run[start:end] for run in RUNS for end in range(len(run) + 1) for start in range(end)
)


class Spider(Game):
    opening = ((5, 1),) * 4 + ((4, 1),) * 6
    stock_size = 50
    deal_size = 10
    deals_to_empty_columns = False

    def movable(self, face_up: bytes) -> int:
        return top_run_length(face_up)

    def refusal(self, group: bytes, onto: bytes) -> Reason | None:
        if group not in _GROUPS:
            return Reason.NOT_A_RUN
        if onto and (onto[-1] - group[0]) & RANK_MASK != 1:
            return Reason.DOES_NOT_FIT
        return None
