"""What the network is told of a table: a list of numbers, one for each thing that is true of it.

A table is judged either as it stands, or `dealing`: just before a deal covers it.
"""

from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple, Self

import numpy as np

from engine.cards import KING, RANK_MASK, RUN_LENGTH
from engine.hints.lookahead.one_suit import columns as c
from engine.hints.lookahead.one_suit.columns import COLUMNS
from engine.hints.view import View
from engine.solvers.chance import count_bits
from engine.solvers.compiled import compiled
from engine.solvers.exact.frontier import Numbers

# Each kind of feature has a number for every combination of its parts. These are their ranges.
_KINDS = (
    (6, 2),  # STAGE: deals left, dealing.
    (2, 6, 7),  # SHAPE of a column: dealing, face-down cards, runs.
    (2, 3, 13),  # HEAD of a top run: dealing, what it lies on, rank.
    (2, 13),  # TAIL of a top run: dealing, rank.
    (2, 3, 2, 5),  # NEED of a top run: dealing, what it lies on, can move, odds of its parent.
    (2, 5),  # TAKES: dealing, odds of a card that goes on a top run.
    (3, 2, 13),  # BURIED_HEAD: depth, over face-down cards, rank.
    (2, 13),  # BURIED_TAIL: depth, rank.
    (2, 2, 2, 2),  # BURIED_USE: depth, could move, could take a top run, on the floor.
    (5,),  # BURIED_NEED: odds of its parent.
    (2, 3),  # BREAK: over face-down cards, and how high the run above is beside this one.
    (5, 4),  # ROOM: empty columns, cards just turned.
    (15,),  # HIDDEN: face-down cards, in threes.
    (9,),  # CARDS on the table, in thirteens.
    (2, 10),  # NEXT_MOVES: dealing, odds that an unseen card can move.
    (2, 10),  # NEXT_TAKES: dealing, odds that an unseen card takes a top run.
    (2, 8),  # NEXT_FIT: dealing, odds that one unseen card goes on another.
    (2, 3, 2, 5),  # DIGGING a column: dealing, face-down cards, has a king, runs with no place.
    (2, 14),  # RANKS in the top runs, of which all thirteen finish a run: dealing, how many.
)
(
    STAGE, SHAPE, HEAD, TAIL, NEED, TAKES, BURIED_HEAD, BURIED_TAIL, BURIED_USE, BURIED_NEED, BREAK,
    ROOM, HIDDEN, CARDS, NEXT_MOVES, NEXT_TAKES, NEXT_FIT, DIGGING, RANKS, FEATURES,
) = accumulate(map(prod, _KINDS), initial=0)  # fmt: skip
# A table never has more than this many at once.
MOST_FEATURES = COLUMNS * (c.MOST_RUNS + 1) * 5


class Unseen(NamedTuple):
    """What a player knows of the cards that are face down or in the stock."""

    deals_left: int
    cards: int
    # By rank: how many there are, and that as odds from 0 for none to 4 for plenty.
    counts: Numbers
    odds: Numbers
    # The odds, from 0 to 7, that one goes on another.
    fit: int

    @classmethod
    def of(cls, view: View) -> Self:
        counts, cards = [0] * (RANK_MASK + 1), len(view.unseen)
        for card in view.unseen:
            counts[card & RANK_MASK] += 1
        odds = [count and min(1 + count * 2 * RUN_LENGTH // cards * 2 // 3, 4) for count in counts]
        pairs = sum(map(prod, pairwise(counts)))
        return cls(
            deals_left=view.stock_size // COLUMNS,
            cards=cards,
            counts=np.array(counts),
            odds=np.array(odds),
            fit=min(pairs * 80 // cards**2, 7),
        )


@compiled
def list_features(table: Numbers, unseen: Unseen, dealing: int, found: Numbers) -> int:
    """Write them into `found`, with the stage first, and give their number."""
    # Sets of ranks, one bit for each: on top, needed by a top run, and anywhere in a top run.
    offered = wanted = ranks = 0
    for column in table:
        offered |= 1 << c.tail_of(column)
        wanted |= 2 << c.head_of(column) if c.runs_of(column) else 0
        ranks |= c.ranks_of(column)
    found[0] = STAGE + unseen.deals_left * 2 + dealing
    count, odds = 1, unseen.odds
    empty = turned = all_hidden = cards = 0
    for column in table:
        runs, hidden = c.runs_of(column), c.face_down(column)
        all_hidden += hidden
        if not runs:
            empty += not hidden
            turned += hidden > 0
            found[count] = SHAPE + (hidden - 1) * 7
            count += hidden > 0
            continue
        head, tail = c.head_of(runs), c.tail_of(runs)
        runs >>= c.RUN_BITS
        lies_on = dealing * 3 + (2 if runs else min(hidden, 1))
        can_move = offered >> head + 1 & 1
        found[count] = HEAD + lies_on * 13 + head - 1
        found[count + 1] = TAIL + dealing * 13 + tail - 1
        found[count + 2] = NEED + (lies_on * 2 + can_move) * 5 + odds[head + 1]
        found[count + 3] = TAKES + dealing * 5 + odds[tail - 1]
        count += 4
        cards += head - tail + 1
        depth, stuck, has_king, covers = 0, 1 - can_move, head == KING, min(hidden, 1)
        while runs:
            above, head, tail = head, c.head_of(runs), c.tail_of(runs)
            runs >>= c.RUN_BITS
            can_move, deep = offered >> head + 1 & 1, min(depth, 1)
            use = (deep * 2 + can_move) * 2 + (wanted >> tail & 1)
            found[count] = BURIED_HEAD + (min(depth, 2) * 2 + covers) * 13 + head - 1
            found[count + 1] = BURIED_TAIL + deep * 13 + tail - 1
            found[count + 2] = BURIED_USE + use * 2 + (runs | hidden == 0)
            found[count + 3] = BURIED_NEED + odds[head + 1]
            found[count + 4] = BREAK + covers * 3 + (above >= tail) + (above >= head)
            count += 5
            cards += head - tail + 1
            depth += 1
            stuck += 1 - can_move
            has_king |= head == KING
        digging = (dealing * 3 + min(hidden, 2)) * 2 + has_king
        found[count] = SHAPE + (dealing * 6 + hidden) * 7 + min(depth + 1, 6)
        found[count + 1] = DIGGING + digging * 5 + min(stuck, 4)
        count += 2
    moving = taking = 0
    for rank in range(1, KING + 1):
        moving += unseen.counts[rank] * (offered >> rank + 1 & 1)
        taking += unseen.counts[rank] * (wanted >> rank & 1)
    found[count] = ROOM + min(empty, 4) * 4 + min(turned, 3)
    found[count + 1] = HIDDEN + min((all_hidden - turned) // 3, 14)
    found[count + 2] = CARDS + (cards + all_hidden) // RUN_LENGTH
    found[count + 3] = NEXT_MOVES + dealing * 10 + moving * 9 // unseen.cards
    found[count + 4] = NEXT_TAKES + dealing * 10 + taking * 9 // unseen.cards
    found[count + 5] = NEXT_FIT + dealing * 8 + unseen.fit
    found[count + 6] = RANKS + dealing * 14 + count_bits(ranks)
    return count + 7
