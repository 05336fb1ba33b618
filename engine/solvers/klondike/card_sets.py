"""A set of cards is one integer, with a bit for each card.

Each rank has four bits, aces lowest. *Twins*, the two cards of one rank and colour, are
neighbours. The colours change places from each rank to the next, so the pair of twins that a
card can lie on, its *parents*, is always exactly one rank's width above its own pair.
"""

from engine.cards import KING, RUNS, is_red, rank_of, suit_of
from engine.solvers.compiled import compiled

CARD_COUNT = 52
# Shifting left by this goes from a pair of twins to its parents.
RANK = 4
DECK = (1 << CARD_COUNT) - 1
ACES = 0b1111
KINGS = ACES << RANK * (KING - 1)
# The lower bit of each pair of twins, and the lower pair of each rank.
FIRST_TWINS = 0x5555555555555555
FIRST_PAIRS = 0x3333333333333333
# The lower half of each byte, and the lowest bit of each byte.
_HALF_BYTES = 0x0F0F0F0F0F0F0F0F
_BYTES = 0x0101010101010101


def _number(card: int) -> int:
    pair = (rank_of(card) + is_red(card)) % 2
    # Spades and hearts are the first twins, diamonds and clubs the second.
    return RANK * (rank_of(card) - 1) + 2 * pair + suit_of(card) // 2


# From the engine's card to the number of its bit, and back.
NUMBER_OF = {card: _number(card) for run in RUNS for card in run}
CARD_AT = sorted(NUMBER_OF, key=_number)


def set_of(cards: bytes) -> int:
    return sum(1 << NUMBER_OF[card] for card in cards)


@compiled
def size(cards: int) -> int:
    """Add up the bits in twos, fours and bytes. The compiler makes one instruction of it."""
    cards -= cards >> 1 & FIRST_TWINS
    cards = (cards & FIRST_PAIRS) + (cards >> 2 & FIRST_PAIRS)
    return (cards + (cards >> 4) & _HALF_BYTES) * _BYTES >> 56 & 0xFF


@compiled
def twins_of(cards: int) -> int:
    return (cards & FIRST_TWINS) << 1 | cards >> 1 & FIRST_TWINS


@compiled
def other_colour(cards: int) -> int:
    """Swap the two pairs of each rank. One rank's shift from there stays in the card's suit."""
    return (cards & FIRST_PAIRS) << 2 | cards >> 2 & FIRST_PAIRS


@compiled
def next_home(home: int) -> int:
    """The card that each foundation takes next."""
    return (other_colour(home) << RANK | ACES) & ~home & DECK


@compiled
def pair_counts(cards: int) -> int:
    """In the two bits of each pair of twins: how many of the two are in the set."""
    return (cards & FIRST_TWINS) + (cards >> 1 & FIRST_TWINS)


@compiled
def whole_pairs(cards: int) -> int:
    """Both twins, wherever either bit of their pair is set."""
    return cards | twins_of(cards)
