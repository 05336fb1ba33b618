"""What the hints of Klondike and FreeCell both ask about a card."""

from engine.cards import ACE, PIPS, RANKS, is_red, rank_of, suit_of
from engine.table import Table


def is_next_home(table: Table, card: int) -> bool:
    """Whether its foundation would take the card now."""
    return rank_of(card) == ACE or card - 1 in _home(table)


def is_unneeded(table: Table, card: int) -> bool:
    """The cards that it could hold are home, or are aces, which never need holding."""
    held = [
        lower
        for lower in _home(table)
        if rank_of(lower) == rank_of(card) - 1 and is_red(lower) != is_red(card)
    ]
    return rank_of(card) <= ACE + 1 or len(held) == len(table.game.foundations) // 2


def spoken(card: int) -> str:
    """The card as players write it: 10♥."""
    return RANKS[rank_of(card) - ACE].replace("T", "10") + PIPS[suit_of(card)]


def _home(table: Table) -> bytes:
    return b"".join(table.up[pile] for pile in table.game.foundations)
