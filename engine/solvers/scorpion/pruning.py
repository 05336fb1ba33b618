"""What the search may skip without losing a win. docs/exact-searches.md argues each rule."""

from engine.cards import ACE, KING, RUN_LENGTH
from engine.solvers.compiled import compiled, lowest
from engine.solvers.exact.frontier import Bytes
from engine.solvers.scorpion.board import BOARD_BYTES, COLUMNS, FLOOR, SUIT_STRIDE, SUPPORT_MASK
from engine.solvers.scorpion.survey import KINGS, Columns, Survey, size

# The rules, as flags, so that tests can try each against the search with none.
STUCK_CARDS, SAFE_MOVES, IDLE_PARKING = RULES = (1, 2, 4)
ALL_RULES = sum(RULES)

BELOW_KING = (1 << (RUN_LENGTH - 1)) - 1
EVERY_CARD = -1


@compiled
def ever_freed(
    board: Bytes, seen: Survey, columns: Columns, any_card_fills: bool, held: int
) -> tuple[int, int]:
    """The cards that could leave what they lie on while the `held` ones stay, if no move ever
    got in the way of another; and how many waves of moves that takes.
    """
    loose = seen.cards & ~seen.joined
    bare = seen.tops | seen.stocked
    space = size(seen.bottoms) < COLUMNS
    freed = waves = 0
    while freed != loose:
        if space and any_card_fills:
            return EVERY_CARD, waves
        waiting = loose & ~freed
        face_up = bare | ~seen.hidden
        ready = waiting & face_up & (bare >> 1 | (KINGS if space else 0))
        for king in range(KING, BOARD_BYTES, SUIT_STRIDE):
            ace = king - RUN_LENGTH + 1
            if bare >> ace & 1 and not waiting >> ace & BELOW_KING:
                ready |= waiting & face_up & 1 << king
        ready &= ~held
        before = freed
        while ready:
            card = lowest(ready)
            ready &= ready - 1
            if seen.knotted >> card & 1 and not _between(columns, card) & before:
                continue
            freed |= 1 << card
            support = board[card] & SUPPORT_MASK
            if support < FLOOR:
                bare |= 1 << support
        if freed == before:
            break
        space |= freed & seen.bottoms != 0
        waves += 1
    return freed, waves


@compiled
def urgent_cards(seen: Survey, columns: Columns, spaces: int) -> int:
    """The cards whose move to an empty column cannot be put off.

    Once the stock is used, such a move can wait until the very next one depends on it.
    """
    if seen.stocked:
        return seen.cards
    urgent = 0
    untied = seen.knotted & ~seen.hidden & seen.tops >> 1
    while untied:
        urgent |= _between(columns, lowest(untied))
        untied &= untied - 1
    if spaces > 1:
        return urgent | ~seen.joined

    awaited = (seen.cards & ~seen.hidden & ~seen.joined & ~seen.knotted & ~KINGS) << 1
    wanted = awaited | seen.hidden & seen.tops >> 1
    for ace in range(ACE, BOARD_BYTES, SUIT_STRIDE):
        if seen.joined >> ace & BELOW_KING == BELOW_KING:
            wanted |= 1 << ace
    wanted &= ~seen.tops
    while wanted:
        urgent |= 1 << columns.above[lowest(wanted)]
        wanted &= wanted - 1
    return urgent


@compiled
def _between(columns: Columns, knotted: int) -> int:
    """The cards above a knotted card, up to and including its parent."""
    return int(columns.pile[knotted + 1] & ~columns.pile[knotted])


@compiled
def is_safe(board: Bytes, seen: Survey, columns: Columns, any_card_fills: bool, card: int) -> bool:
    """Whether the card can join its parent now at no loss, once the stock is used.

    The only harm would be to a move that carries the parent on top of the card.
    """
    movers = ever_freed(board, seen, columns, any_card_fills, 1 << card)[0] & ~KINGS
    under_parent = columns.pile[card + 1]
    while under_parent & movers:
        carrier = lowest(under_parent & movers)
        movers ^= 1 << carrier
        under_parent |= columns.pile[carrier + 1]
        if under_parent >> card & 1:
            return False
    return True
