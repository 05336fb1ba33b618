"""What the search may skip without losing a win. docs/exact-searches.md argues each rule.

Sets of cards are bit masks: `survey` explains how to read them.
"""

from engine.cards import ACE, KING, RUN_LENGTH
from engine.solvers.compiled import compiled, lowest
from engine.solvers.exact.frontier import Bytes
from engine.solvers.scorpion.board import BOARD_BYTES, COLUMNS, FLOOR, SUIT_STRIDE, SUPPORT_MASK
from engine.solvers.scorpion.survey import KINGS, CardSets, Stacking, size

# The rules, as flags, so that tests can try each against the search with none.
STUCK_CARDS, SAFE_MOVES, IDLE_PARKING = RULES = (1, 2, 4)
ALL_RULES = sum(RULES)

# Twelve bits. `cards >> ace & BELOW_KING` is the ace to the queen of one suit.
BELOW_KING = (1 << (RUN_LENGTH - 1)) - 1
# All bits set.
EVERY_CARD = -1


@compiled
def ever_freed(
    board: Bytes, sets: CardSets, stacking: Stacking, any_card_fills: bool, held: int
) -> tuple[int, int]:
    """The cards that could leave what they lie on while the `held` ones stay, if no move ever
    got in the way of another; and how many waves of moves that takes.
    """
    loose = sets.cards & ~sets.joined
    # The cards that nothing covers, or that will be dealt on top.
    bare = sets.tops | sets.stocked
    space = size(sets.bottoms) < COLUMNS
    freed = waves = 0
    while freed != loose:
        if space and any_card_fills:
            return EVERY_CARD, waves
        waiting = loose & ~freed
        face_up = bare | ~sets.hidden
        # A card can go once its parent is bare, and a king once a column is empty.
        ready = waiting & face_up & (bare >> 1 | (KINGS if space else 0))
        for king in range(KING, BOARD_BYTES, SUIT_STRIDE):
            ace = king - RUN_LENGTH + 1
            # A king also leaves with its finished run: the ace is bare, and the rest have joined.
            if bare >> ace & 1 and not waiting >> ace & BELOW_KING:
                ready |= waiting & face_up & 1 << king
        ready &= ~held
        before = freed
        while ready:
            card = lowest(ready)
            ready &= ready - 1
            # A knotted card must wait until a card between it and its parent has gone.
            if sets.knotted >> card & 1 and not _between(stacking, card) & before:
                continue
            freed |= 1 << card
            support = board[card] & SUPPORT_MASK
            if support < FLOOR:
                bare |= 1 << support
        if freed == before:
            break
        # Freeing the bottom card of a column empties it.
        space |= freed & sets.bottoms != 0
        waves += 1
    return freed, waves


@compiled
def urgent_cards(sets: CardSets, stacking: Stacking, spaces: int) -> int:
    """The cards whose move to an empty column cannot be put off.

    Once the stock is used, such a move can wait until the very next one depends on it.
    """
    if sets.stocked:
        return sets.cards
    urgent = 0
    # Knotted face-up cards whose parent is on top. Parking a card between the two unties them.
    untied = sets.knotted & ~sets.hidden & sets.tops >> 1
    while untied:
        urgent |= _between(stacking, lowest(untied))
        untied &= untied - 1
    if spaces > 1:
        return urgent | ~sets.joined

    # The parents of the loose cards that could move at once.
    awaited = (sets.cards & ~sets.hidden & ~sets.joined & ~sets.knotted & ~KINGS) << 1
    # Also the face-down cards that could move as soon as they turn up.
    wanted = awaited | sets.hidden & sets.tops >> 1
    for ace in range(ACE, BOARD_BYTES, SUIT_STRIDE):
        # A finished run is waiting for its ace to be uncovered.
        if sets.joined >> ace & BELOW_KING == BELOW_KING:
            wanted |= 1 << ace
    # What is urgent is the card that lies on each of these.
    wanted &= ~sets.tops
    while wanted:
        urgent |= 1 << stacking.above[lowest(wanted)]
        wanted &= wanted - 1
    return urgent


@compiled
def _between(stacking: Stacking, knotted: int) -> int:
    """The cards above a knotted card, up to and including its parent."""
    return int(stacking.pile[knotted + 1] & ~stacking.pile[knotted])


@compiled
def is_safe(
    board: Bytes, sets: CardSets, stacking: Stacking, any_card_fills: bool, card: int
) -> bool:
    """Whether the card can join its parent now at no loss, once the stock is used.

    The only harm would be to a move that carries the parent on top of the card.
    """
    movers = ever_freed(board, sets, stacking, any_card_fills, 1 << card)[0] & ~KINGS
    # Moving a card beneath the parent carries it onto that card's own parent, and so onto all that
    # lies beneath that. Follow every such chain, and see whether it reaches the waiting card.
    under_parent = stacking.pile[card + 1]
    while under_parent & movers:
        carrier = lowest(under_parent & movers)
        movers ^= 1 << carrier
        under_parent |= stacking.pile[carrier + 1]
        if under_parent >> card & 1:
            return False
    return True
