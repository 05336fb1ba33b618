"""The beam search: one stage after another, one move a step, keeping the cheapest positions."""

import numpy as np

from engine.play import Step
from engine.solvers.budget import Budget
from engine.solvers.compiled import compiled
from engine.solvers.spider.columns import SLOTS, Array, scramble, with_run
from engine.solvers.spider.evaluation import Weights
from engine.solvers.spider.moves import extend_trail, offer_deal, offer_moves
from engine.solvers.spider.shortlist import NO_CUTOFF, Shortlist, add, clear, rank
from engine.solvers.spider.state import LONGEST_WIN, Plan, Search, new_search
from engine.solvers.spider.trail import DEAL, NO_PARENT, moves_to
from engine.table import Table

# Positions expanded between two looks at the clock: a few milliseconds.
_SLICE = 3000
# More columns, or trail entries, than expanding one position can add.
_HEADROOM = 4096
# An entry of `seen` is a position's key with its move count in these bits.
_MOVE_COUNT_BITS = LONGEST_WIN.bit_length() + 1
_MOVE_COUNT_MASK = (1 << _MOVE_COUNT_BITS) - 1


def begin(table: Table, weights: Weights, plan: Plan, to_beat: int = LONGEST_WIN) -> Search:
    search = new_search(table, weights, plan, min(to_beat, LONGEST_WIN))
    cards = [
        (slot, card, face_down)
        for slot, (down, up) in enumerate(zip(table.down, table.up, strict=True))
        for pile, face_down in ((down, True), (up, False))
        for card in pile
    ]
    _lay_out(search, np.array(cards, np.int64))
    return search


def finish(search: Search, budget: Budget) -> list[Step] | None:
    """Search until the beam dies or time is up, and return the shortest win found."""
    while not budget.spent and advance(search, _SLICE):
        pass
    win = int(search.progress["win"][0])
    return None if win == NO_PARENT else moves_to(search.trail, win)


@compiled(entry=True)
def advance(search: Search, quota: int) -> bool:
    """Expand up to `quota` positions. False once the search is over."""
    progress = search.progress[0]
    for _ in range(quota):
        if progress.expanded == progress.size and not _next_step(search):
            return False
        spare_columns = len(search.columns.all) - search.columns.used[0]
        spare_trail = len(search.trail) - progress.trail_size - search.plan.width
        if min(spare_columns, spare_trail) < _HEADROOM:
            progress.crowded = True
            return False
        position, place = search.beam[progress.expanded], progress.first + progress.expanded
        progress.expanded += 1
        progress.work += 1
        if position.move_count + 1 < progress.to_beat:
            offer_moves(search, position, place)
            if progress.stage:
                offer_deal(search, position, place)
            if progress.win != NO_PARENT and not search.plan.shortest:
                return False
    return True


@compiled
def _next_step(search: Search) -> bool:
    progress, plan = search.progress[0], search.plan
    can_deal = search.dealt.tally[0].size > 0
    progress.idle_steps += 1
    if progress.idle_steps <= (plan.patience if can_deal else plan.last_patience):
        _choose_beam(search, search.moved)
        if progress.size:
            return True
    if not can_deal:
        return False
    progress.stage -= 1
    progress.idle_steps, progress.best_cost, progress.best_dealt_cost = 0, NO_CUTOFF, NO_CUTOFF
    clear(search.moved)
    _choose_beam(search, search.dealt)
    return bool(progress.size)


@compiled
def _choose_beam(search: Search, shortlist: Shortlist) -> None:
    """Keep the cheapest candidates that are new, and only so many of each shape."""
    progress, plan, seen, shapes = search.progress[0], search.plan, search.seen, search.shapes
    progress.size, progress.expanded, progress.first = 0, 0, progress.trail_size
    for index in range(len(shapes)):
        shapes[index] = 0
    progress.crowded |= shortlist.tally[0].cutoff != NO_CUTOFF
    rank(shortlist)
    for place in range(shortlist.tally[0].size):
        if progress.size == plan.width:
            progress.crowded = True
            break
        position = shortlist.positions[shortlist.order[place]]
        key = shape = 0
        for slot in range(SLOTS):
            column = search.columns.all[position.columns[slot]]
            # While a deal is to come, it matters which slot a column stands in.
            key += scramble(column.key + slot) if progress.stage else column.key
            shape += column.shape
        # `seen` remembers one position at each spot, with the fewest moves that reached it.
        # Skip this one if the key's bits match and it was reached as soon before.
        spot = key & len(seen) - 1
        visit = key & ~_MOVE_COUNT_MASK | position.move_count
        if (seen[spot] ^ visit) >> _MOVE_COUNT_BITS == 0 and seen[spot] <= visit:
            continue
        # The length is a power of two, so this keeps the hash within the table.
        shape &= len(shapes) - 1
        if shapes[shape] == plan.most_per_shape:
            continue
        seen[spot] = visit
        shapes[shape] += 1
        search.beam[progress.size] = position
        progress.size += 1
        extend_trail(search, position.parent, position.move)
        cost = shortlist.costs[shortlist.order[place]] - position.move_count * plan.move_cost
        if cost < progress.best_cost and not search.dealt.tally[0].size:
            progress.best_cost, progress.idle_steps = cost, 0
    clear(shortlist)


@compiled(entry=True)
def _lay_out(search: Search, cards: Array) -> None:
    """Offer the first position. A row of `cards` is a slot, a card and whether it is face down."""
    columns, stage = search.columns, search.progress[0].stage
    # It has no cost yet, and whatever follows it must count as progress.
    position = add(search.moved, NO_CUTOFF - 1)
    position.parent, position.move, position.move_count = NO_PARENT, DEAL, 0
    for slot in range(SLOTS):
        position.columns[slot] = stage * SLOTS + slot
    for index in range(len(cards)):
        slot, card, face_down = cards[index, 0], cards[index, 1], cards[index, 2] != 0
        below, length = position.columns[slot], 1
        run = columns.all[below]
        if run.top == card + 1 and not (face_down or run.face_down):
            below, length = run.below, run.length + 1
        position.columns[slot] = with_run(columns, below, card, length, face_down, stage)
