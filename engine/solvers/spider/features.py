"""What the evaluation sees of a column: a list of numbered facts, each with learned weights.

A run's head is its highest card, and its tail is its lowest, which lies on top. Each kind of
feature is a small table. A feature's number is the start of its table plus its place in that
table, counted row by row: `HEAD + near * RANK_ROOM + rank` is the cell HEAD[near][rank].
"""

from collections import Counter
from itertools import accumulate
from math import prod

import numpy as np

from engine.cards import RANK_MASK, RUN_LENGTH, SUIT_SHIFT, SUITS
from engine.solvers.compiled import compiled
from engine.solvers.spider.columns import STAGES, Array, Columns

# How a card or a run's head lies on the card beneath. A break is told by the gap in rank.
IN_SUIT, OFF_SUIT, BREAK = range(3)
FITS = 3
ON_FLOOR = IN_SUIT
WIDEST_GAP = 4
GAPS = 2 * WIDEST_GAP + 1

# Counts above these are not told apart. Depth is the number of runs on top of a run.
NEAR, DEPTHS = 4, 7
MOST_DOWN, MOST_BREAKS, MOST_RUNS, MOST_STACKED = 5, 6, 15, 4
# Training hardly meets runs that lie deeper than this, or under more than MOST_DOWN hidden cards.
DEEPEST = 32
MOST_SURPLUS, MOST_WAIT = 2, 2
SURPLUSES = 2 * MOST_SURPLUS + 1
# The size of a table's side that is indexed by a rank, by a card, or by a yes or no.
RANK_ROOM = RUN_LENGTH + 1
CARD_ROOM = len(SUITS) << SUIT_SHIFT
YES_NO = 2

# The sides of each table, in the order of the names below.
_SHAPES = (
    (NEAR, RANK_ROOM),  # HEAD
    (NEAR, RANK_ROOM),  # TAIL
    (DEPTHS, YES_NO, YES_NO, GAPS + 1),  # LINK
    (FITS, YES_NO, RANK_ROOM),  # RESTING
    (MOST_WAIT + 1, YES_NO, RANK_ROOM),  # LENGTH
    (FITS, YES_NO, SURPLUSES, SURPLUSES),  # SURPLUS
    (NEAR, FITS, FITS),  # COMING
    (NEAR, YES_NO, YES_NO),  # BURIED
    (NEAR, FITS, FITS),  # NEXT_CARD
    (NEAR, FITS, FITS),  # LATER_CARD
    (MOST_DOWN + 1, MOST_BREAKS + 1),  # OBSTACLES
    (MOST_RUNS + 1,),  # RUNS
    (MOST_STACKED + 1, RANK_ROOM),  # STACK
    (NEAR, RANK_ROOM),  # NEXT_RANK
)
(
    # Of each run: the ranks at its two ends, by depth;
    HEAD,
    TAIL,
    # the card that it lies on, by depth and by its own rank;
    LINK,
    RESTING,
    # its length, and how soon its suit can be finished;
    LENGTH,
    # whether the table has enough cards to take it, and whether the next deal brings any;
    SURPLUS,
    COMING,
    # whether its own neighbours in suit lie on top of it;
    BURIED,
    # how the next two cards dealt to this slot would lie on it.
    NEXT_CARD,
    LATER_CARD,
    # Of the column: its face-down cards and breaks, its runs,
    OBSTACLES,
    RUNS,
    # the mixed-suit sequence on top, and the rank about to be dealt on it.
    STACK,
    NEXT_RANK,
    FEATURES,
) = accumulate(map(prod, _SHAPES), initial=0)

# A claim is a fact about one card: that a run's head wants to lie on it, or that it ends a run and
# so is on offer. Claims are numbered on from the features, by kind and then by card.
_CLAIM_SHAPES = (
    (DEPTHS, FITS, YES_NO),  # WANTED
    (DEPTHS, YES_NO),  # OFFERED
    (FITS,),  # NEXT_WANTED
    (FITS,),  # NEXT_OFFERED
)
WANTED, OFFERED, NEXT_WANTED, NEXT_OFFERED, CLAIMS = accumulate(map(prod, _CLAIM_SHAPES), initial=0)

MOST_FEATURES = (len(_SHAPES) + len(_CLAIM_SHAPES)) * (DEEPEST + 1)

# What the stock says about a card at one stage.
OUTLOOK = np.dtype(
    [
        # How many more cards could take it than there are cards like it: in suit, and in any.
        ("surplus", np.int8),
        # The deals still needed before all thirteen cards of its suit are on the table.
        ("wait", np.int8),
        # How well the next deal's best card would take it, and would lie on it.
        ("parent_coming", np.int8),
        ("child_coming", np.int8),
    ]
)


def outlook_of(stock: Array, on_table: bytes, stage: int) -> Array:
    """Each card's outlook at each stage, from the cards on the table at this one."""
    copies: Array = np.zeros((STAGES, CARD_ROOM), np.int64)
    for card, count in Counter(on_table).items():
        copies[: stage + 1, card] = count
    coming = np.zeros_like(copies)
    for ending in range(1, stage + 1):
        coming[ending] = np.bincount(stock[ending], minlength=CARD_ROOM)
        copies[:ending] += coming[ending]
    copies, coming = (cards.reshape(STAGES, len(SUITS), -1) for cards in (copies, coming))

    def surplus(cards: Array) -> Array:
        spare: Array = np.roll(cards, -1, axis=-1) - cards
        return np.asarray(spare.clip(-MOST_SURPLUS, MOST_SURPLUS) + MOST_SURPLUS)

    def best_fit(cards: Array) -> Array:
        return np.where(cards, IN_SUIT, np.where(cards.any(1, keepdims=True), OFF_SUIT, BREAK))

    lacking = copies[..., 1:RANK_ROOM].min(-1, keepdims=True) == 0
    outlook = np.empty(copies.shape, OUTLOOK)
    outlook["surplus"] = surplus(copies) * SURPLUSES + surplus(copies.sum(1, keepdims=True))
    outlook["wait"] = lacking.cumsum(0).clip(max=MOST_WAIT)
    outlook["parent_coming"] = best_fit(np.roll(coming, -1, axis=-1))
    outlook["child_coming"] = best_fit(np.roll(coming, 1, axis=-1))
    return outlook.reshape(STAGES, CARD_ROOM)


@compiled
def fit(card: int, beneath: int) -> int:
    if beneath == card + 1:
        return IN_SUIT
    # The low bits of the difference between two cards are the difference of their ranks.
    return OFF_SUIT if (beneath - card) & RANK_MASK == 1 else BREAK


@compiled
def _claim(kind: int, card: int) -> int:
    return FEATURES + kind * CARD_ROOM + card


@compiled
def _append(out: Array, listed: int, feature: int) -> int:
    out[listed] = feature
    return listed + 1


@compiled
def list_features(
    columns: Columns, column: int, stock: Array, outlook: Array, out: Array
) -> tuple[int, int]:
    """Write the column's features to `out`. Returns their number, and the runs too deep to see."""
    run = columns.all[column]
    stage, slot = run.stage, run.slot
    next_card = stock[stage, slot]
    later_card = stock[max(stage - 1, 0), slot]
    listed = depth = down = breaks = stacked = stack_head = cards_above = 0

    while run.length and down < MOST_DOWN and depth < DEEPEST:
        base = columns.all[run.below]
        head = run.top + run.length - 1
        rank, near = head & RANK_MASK, min(depth, NEAR - 1)
        resting, gap, same_suit = ON_FLOOR, GAPS, False
        if base.length:
            resting = max(fit(head, base.top), OFF_SUIT)
            gap = WIDEST_GAP + max(-WIDEST_GAP, min((base.top & RANK_MASK) - rank, WIDEST_GAP))
            # XOR leaves the suit bits at 0 when the suits are equal.
            same_suit = (base.top ^ head) >> SUIT_SHIFT == 0
        link = (min(depth, DEPTHS - 1) * YES_NO + base.face_down) * YES_NO + same_suit
        of_head, of_tail = outlook[stage, head], outlook[stage, run.top]
        # `cards_above` has a bit for each card higher in the column. This tests the head's parent.
        buried = (near * YES_NO + (cards_above >> head + 1 & 1)) * YES_NO
        wanted = (min(depth, DEPTHS - 1) * FITS + resting) * YES_NO + base.face_down
        of_run = (
            HEAD + near * RANK_ROOM + rank,
            TAIL + near * RANK_ROOM + (run.top & RANK_MASK),
            LINK + link * (GAPS + 1) + gap,
            RESTING + (resting * YES_NO + base.face_down) * RANK_ROOM + rank,
            LENGTH + (of_head.wait * YES_NO + (depth > 0)) * RANK_ROOM + run.length,
            SURPLUS + (resting * YES_NO + (depth > 0)) * SURPLUSES * SURPLUSES + of_head.surplus,
            COMING + (near * FITS + of_head.parent_coming) * FITS + of_tail.child_coming,
            # The last term is 1 if the tail's child lies higher in the column.
            BURIED + buried + (cards_above >> run.top - 1 & 1),
            _claim(WANTED + wanted, head + 1),
            _claim(OFFERED + min(depth, DEPTHS - 1) * YES_NO + run.face_down, run.top),
        )
        for feature in of_run:
            listed = _append(out, listed, feature)
        if depth < NEAR - 1 and stage:
            landing = (depth * FITS + fit(next_card, run.top)) * FITS
            coming = outlook[stage, next_card].parent_coming
            listed = _append(out, listed, NEXT_CARD + landing + coming)
            if stage > 1:
                landing = (depth * FITS + fit(later_card, run.top)) * FITS
                listed = _append(out, listed, LATER_CARD + landing + fit(later_card, next_card))

        if not (breaks or run.face_down):
            stacked, stack_head = stacked + 1, rank
        breaks += resting == BREAK and not base.face_down
        down += run.face_down
        # A run's cards have consecutive numbers, so they are `length` bits in a row from `top`.
        cards_above |= ((1 << run.length) - 1) << run.top
        depth += 1
        run = base

    of_column = (
        OBSTACLES + min(down, MOST_DOWN) * (MOST_BREAKS + 1) + min(breaks, MOST_BREAKS),
        RUNS + min(depth, MOST_RUNS),
        STACK + min(stacked, MOST_STACKED) * RANK_ROOM + stack_head,
        NEXT_RANK + min(depth, NEAR - 1) * RANK_ROOM + (next_card & RANK_MASK),
    )
    for feature in of_column:
        listed = _append(out, listed, feature)
    if stage:
        landing = fit(next_card, columns.all[column].top)
        listed = _append(out, listed, _claim(NEXT_WANTED + landing, next_card + 1))
        listed = _append(out, listed, _claim(NEXT_OFFERED + landing, next_card))
    unseen = 0
    while run.length:
        run, unseen = columns.all[run.below], unseen + 1
    return listed, unseen
