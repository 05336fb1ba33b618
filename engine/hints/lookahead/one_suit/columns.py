"""A column of one-suit Spider as one number, and a table as a row of them.

Each face-up run is a byte, with the top run lowest: the rank of its *head*, which is its highest
card, and then that of its *tail*. The highest byte counts the face-down cards. One that would turn
up stays blank, so a column with face-down cards and no run has just had one turned.
"""

from engine.cards import ACE, KING, RANK_MASK, top_run_length
from engine.solvers.compiled import compiled
from engine.solvers.exact.frontier import Numbers

COLUMNS = 10
# Spider's own opening never leads past these.
MOST_RUNS = 7
MOST_FACE_DOWN = 5

RUN_BITS = 8
_RANK_BITS = 4
_RUN_MASK = (1 << RUN_BITS) - 1
_FACE_DOWN_SHIFT = MOST_RUNS * RUN_BITS
_RUNS_MASK = (1 << _FACE_DOWN_SHIFT) - 1
_FINISHED = KING << _RANK_BITS | ACE


def pack(down: bytes, up: bytes) -> int | None:
    """None if the column has too many runs or face-down cards."""
    column = len(down) << _FACE_DOWN_SHIFT
    for shift in range(0, _FACE_DOWN_SHIFT, RUN_BITS):
        if not up:
            break
        length = top_run_length(up)
        column |= ((up[-length] & RANK_MASK) << _RANK_BITS | up[-1] & RANK_MASK) << shift
        up = up[:-length]
    return None if up or len(down) > MOST_FACE_DOWN else column


@compiled
def runs_of(column: int) -> int:
    return column & _RUNS_MASK


@compiled
def face_down(column: int) -> int:
    return column >> _FACE_DOWN_SHIFT


@compiled
def head_of(column: int) -> int:
    """Of the top run, or 0 if there is none."""
    return column >> _RANK_BITS & RANK_MASK


@compiled
def tail_of(column: int) -> int:
    return column & RANK_MASK


@compiled
def ranks_of(column: int) -> int:
    """One bit for each rank in the top run."""
    return (2 << head_of(column)) - (1 << tail_of(column)) & ~1


@compiled
def has_turned(column: int) -> bool:
    return column != 0 and not runs_of(column)


@compiled(inline=False)
def play(table: Numbers, source: int, target: int, count: int) -> None:
    tail, onto = tail_of(table[source]), table[target]
    head = tail + count - 1
    table[source] = (
        _beneath(table[source]) if head == head_of(table[source]) else table[source] + count
    )
    onto = onto - count if onto else head << _RANK_BITS | tail
    table[target] = _beneath(onto) if onto & _RUN_MASK == _FINISHED else onto


@compiled
def _beneath(column: int) -> int:
    return column & ~_RUNS_MASK | runs_of(column) >> RUN_BITS


@compiled
def run_to_split(table: Numbers) -> int:
    """The column whose top card fills an empty one for a deal, or -1 if no run has two cards."""
    best, longest = -1, RANK_MASK
    for place in range(COLUMNS):
        head = head_of(table[place])
        # Of two runs that are as long, the higher.
        length = (head - tail_of(table[place])) << _RANK_BITS | head
        if length > longest:
            best, longest = place, length
    return best


@compiled
def sort(table: Numbers) -> None:
    for place in range(1, COLUMNS):
        column, gap = table[place], place
        while gap and table[gap - 1] > column:
            table[gap] = table[gap - 1]
            gap -= 1
        table[gap] = column
