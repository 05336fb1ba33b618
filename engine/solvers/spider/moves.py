"""Expanding a position: its moves are candidates for the next step, its deal for the next stage."""

from engine.cards import RANK_MASK
from engine.solvers.compiled import compiled
from engine.solvers.spider.columns import SLOTS, dealt_on, is_empty, put_on, taken_from
from engine.solvers.spider.evaluation import cost_after, network_cost, sum_columns
from engine.solvers.spider.shortlist import NO_CUTOFF, Candidate, add
from engine.solvers.spider.state import Search
from engine.solvers.spider.trail import DEAL, pack_move

_NO_SLOT = -1


@compiled
def extend_trail(search: Search, parent: int, move: int) -> int:
    progress = search.progress[0]
    entry = search.trail[progress.trail_size]
    entry.parent, entry.move = parent, move
    progress.trail_size += 1
    return int(progress.trail_size - 1)


@compiled
def offer_moves(search: Search, position: Candidate, entry: int) -> None:
    """`entry` is the position's place in the trail."""
    columns, evaluator, progress = search.columns, search.evaluator, search.progress[0]
    stage, slots, move_count = progress.stage, position.columns, position.move_count + 1
    own_cost = sum_columns(evaluator, columns, slots, stage, search.inputs)
    own_cost += move_count * search.plan.move_cost

    # One bit for each rank that lies on top, and for each empty slot that is worth moving to.
    top_ranks = spaces = occupied = 0
    for slot in range(SLOTS):
        if not is_empty(slots[slot]):
            top_ranks |= 1 << (columns.all[slots[slot]].top & RANK_MASK)
            occupied += 1
        elif stage or not spaces:
            spaces |= 1 << slot

    for source in range(SLOTS):
        run = columns.all[slots[source]]
        rank = run.top & RANK_MASK
        # A run can move only to an empty slot, or to a top card one rank above one of its cards.
        # Those ranks are `length` bits in a row, starting one above the rank of its top card.
        if not run.length or not (spaces or top_ranks >> rank + 1 & (1 << run.length) - 1):
            continue
        for target in range(SLOTS):
            fewest = most = (columns.all[slots[target]].top & RANK_MASK) - rank
            if spaces >> target & 1:
                fewest = 1 if search.plan.every_move else run.length
                # With no deal to come, it makes no difference which slot a column stands in.
                most = run.length - (not stage and is_empty(run.below))
            elif not 0 < most <= run.length:
                continue
            for count in range(fewest, most + 1):
                old = slots[source], slots[target]
                left = taken_from(columns, old[0], count)
                grown = put_on(columns, old[1], run.top, count, stage)
                move = pack_move(source, target, count)
                if is_empty(left) and is_empty(grown) and occupied == len(old) and not stage:
                    progress.win = extend_trail(search, entry, move)
                    progress.to_beat = move_count
                    return

                cost = own_cost + cost_after(
                    evaluator, columns, stage, search.inputs, old, (left, grown)
                )
                if cost < search.moved.tally[0].cutoff:
                    child = add(search.moved, cost)
                    for slot in range(SLOTS):
                        child.columns[slot] = slots[slot]
                    child.columns[source], child.columns[target] = left, grown
                    child.parent, child.move, child.move_count = entry, move, move_count


@compiled
def offer_deal(search: Search, position: Candidate, entry: int) -> None:
    """Fill any empty columns first: as steps of their own, such moves would never make the beam."""
    columns, evaluator, progress = search.columns, search.evaluator, search.progress[0]
    stage, slots = progress.stage - 1, search.filled[0].columns
    for slot in range(SLOTS):
        slots[slot] = position.columns[slot]
    fill_count = 0
    for slot in range(SLOTS):
        if is_empty(slots[slot]):
            if not _fill(search, slot, fill_count):
                return
            fill_count += 1
    for slot in range(SLOTS):
        if is_empty(slots[slot]):
            return
        slots[slot] = dealt_on(columns, slots[slot], evaluator.stock)

    move_count = position.move_count + fill_count + 1
    unchanged = slots[0], slots[0]
    cost = sum_columns(evaluator, columns, slots, stage, search.inputs)
    cost += network_cost(evaluator, stage, search.inputs, unchanged, unchanged)
    cost += move_count * search.plan.move_cost
    if cost < search.dealt.tally[0].cutoff:
        for index in range(fill_count):
            entry = extend_trail(search, entry, search.fills[index])
        child = add(search.dealt, cost)
        for slot in range(SLOTS):
            child.columns[slot] = slots[slot]
        child.parent, child.move, child.move_count = entry, DEAL, move_count
        if cost < progress.best_dealt_cost:
            progress.best_dealt_cost, progress.idle_steps = cost, 0


@compiled
def _fill(search: Search, target: int, fill_count: int) -> bool:
    """Move to the empty column whatever leaves the cheapest position, if anything can go."""
    columns, evaluator, stage = search.columns, search.evaluator, search.progress[0].stage
    slots = search.filled[0].columns
    least, best, best_count, best_left, best_grown = NO_CUTOFF, _NO_SLOT, 0, 0, 0
    sum_columns(evaluator, columns, slots, stage, search.inputs)
    for source in range(SLOTS):
        run = columns.all[slots[source]]
        count = run.length - is_empty(run.below)
        if count <= 0:
            continue
        old = slots[source], slots[target]
        left = taken_from(columns, old[0], count)
        grown = put_on(columns, old[1], run.top, count, stage)
        cost = cost_after(evaluator, columns, stage, search.inputs, old, (left, grown))
        if cost < least:
            least, best, best_count, best_left, best_grown = cost, source, count, left, grown
    if best == _NO_SLOT:
        return False
    slots[best], slots[target] = best_left, best_grown
    search.fills[fill_count] = pack_move(best, target, best_count)
    return True
