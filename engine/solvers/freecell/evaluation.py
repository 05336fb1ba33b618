"""How far a position looks from the win. It orders the search, and never discards a position."""

from typing import NamedTuple

from engine.cards import KING, RANK_MASK
from engine.solvers.compiled import compiled, lowest
from engine.solvers.exact.frontier import WON, Bytes
from engine.solvers.freecell import board as b


class Weights(NamedTuple):
    """What each of these adds to a position's cost. A run may be a single card."""

    # A card that is not home.
    card: int
    # A run with a card that lies above a lower one of its own suit, and so has to move aside.
    blocking_run: int
    # A run that lies above a lower card of any suit.
    high_run: int
    # A card that does.
    high_card: int
    # A run that lies on a card.
    run: int
    # A run that lies above a card that it could land on.
    knot: int
    # A card above one that its foundation takes next.
    over_next: int
    # A card above one that its foundation takes after that.
    over_second: int
    # Every eight ranks by which cards are higher than the lowest card beneath them.
    overhang: int
    # A cell in use.
    cell: int
    # A pair of cells in use, so that the last cell is the dearest.
    cell_pair: int
    # A column in use.
    column: int
    # Every four ranks by which the columns' bottom cards fall short of a king.
    low_base: int
    # A rank between the highest foundation and the lowest.
    uneven: int
    # Having no empty cell and no empty column.
    no_room: int


@compiled
def survey(board: Bytes, above: Bytes) -> tuple[int, int, int]:
    """Note the card on each card, or 0. Give the covered cards, bottom cards and cards in cells."""
    covered = bottoms = celled = 0
    for card in range(b.BOARD_BYTES):
        above[card] = 0
    for suit in range(0, b.BOARD_BYTES, b.SUIT_STRIDE):
        for card in range(b.next_home(board, suit), suit + KING + 1):
            beneath = board[card]
            above[beneath] = card
            covered |= 1 << beneath
            bottoms |= (beneath == b.FLOOR) << card
            celled |= (beneath == b.CELL) << card
    return covered, bottoms, celled


@compiled
def size(cards: int) -> int:
    count = 0
    while cards:
        # Drops the lowest card.
        cards &= cards - 1
        count += 1
    return count


@compiled
def assess(board: Bytes, above: Bytes, weights: Weights) -> tuple[int, int]:
    """The position's cost, and the fewest moves aside that any win from it needs."""
    _, bottoms, celled = survey(board, above)
    cells, columns = size(celled), size(bottoms)
    if not cells + columns:
        return WON, 0
    cost = cells * (weights.card + weights.cell) + columns * weights.column
    cost += cells * (cells - 1) // 2 * weights.cell_pair
    cost += (cells + columns == b.CELLS + b.COLUMNS) * weights.no_room
    blocking_runs = overhang = low_bases = 0
    while bottoms:
        card = lowest(bottoms)
        bottoms &= bottoms - 1
        low_bases += KING - (card & RANK_MASK)
        # The cards passed on the way up, their lowest rank, and what a card above them costs.
        beneath, lowest_rank, burying = 0, KING, 0
        blocking = False
        while card:
            rank, suit = card & RANK_MASK, card & b.SUIT_MASK
            starts_run = (beneath != 0) & (not b.fits(card, board[card]))
            high = rank > lowest_rank
            # The bits from its suit's first up to its own are the lower cards of its suit.
            blocks = beneath & ((1 << card) - (1 << suit)) != 0
            parent = (card + 1) ^ b.OTHER_COLOUR
            knotted = (beneath >> parent | beneath >> (parent ^ b.TWIN)) & 1
            blocking &= not starts_run
            blocking_runs += blocks & (not blocking)
            blocking |= blocks
            cost += weights.card + burying + high * weights.high_card
            cost += starts_run * (weights.run + high * weights.high_run + knotted * weights.knot)
            lowest_rank = min(lowest_rank, rank)
            overhang += rank - lowest_rank
            turn = rank - board[suit]
            burying += (turn == 1) * weights.over_next + (turn == 2) * weights.over_second
            beneath |= 1 << card
            card = int(above[card])
    most, least = 0, KING
    for suit in range(0, b.BOARD_BYTES, b.SUIT_STRIDE):
        most, least = max(most, board[suit]), min(least, board[suit])
    cost += blocking_runs * weights.blocking_run + (most - least) * weights.uneven
    cost += overhang * weights.overhang // 8 + low_bases * weights.low_base // 4
    return max(cost, WON + 1), blocking_runs
