"""Why a hinted step of Klondike is good, in a sentence for the player."""

from collections.abc import Sequence

from engine.hints.foundations import is_next_home, is_unneeded, spoken
from engine.play import Deal, Move, Step
from engine.rules import Role
from engine.table import Table

SEE_STOCK = "Deal, to see what the stock holds."


def explain(table: Table, plan: Sequence[Step]) -> str:
    """What the plan's first step does, and what it is for. The plan ends when a card turns up."""
    first = plan[0]
    if isinstance(first, Deal):
        return _why_deal(table, plan)
    pile, onto = table.up[first.source], table.up[first.target]
    card, left = pile[-first.count], pile[: -first.count]
    name = spoken(card)
    if _turns_up(table, first):
        return "Turns a card up."
    aim = ", on the way to turning a card up." if _ends_by_turning_up(table, plan) else "."
    if table.role_of(first.target) is Role.FOUNDATION:
        if is_unneeded(table, card):
            return f"The {name} can go to its foundation: no other card needs it."
        return f"Builds up the foundation with the {name}{aim}"
    if table.role_of(first.source) is Role.FOUNDATION:
        return f"Brings the {name} back from its foundation{aim}"
    if not onto:
        return f"Fills an empty column with the {name}{aim}"
    if table.role_of(first.source) is Role.WASTE:
        return f"Builds down with the {name} from the waste{aim}"
    if not left:
        return f"Empties a column{aim}"
    if is_next_home(table, left[-1]):
        return f"Uncovers the {spoken(left[-1])}, which can go to its foundation."
    return f"Uncovers the {spoken(left[-1])}{aim}"


def _why_deal(table: Table, plan: Sequence[Step]) -> str:
    action = "Deal" if table.stock else "Turn the waste over"
    table = table.copy()
    for step in plan:
        if isinstance(step, Move):
            return f"{action}, to reach the {spoken(table.up[step.source][-1])}."
        table.play(step)
    return SEE_STOCK


def _turns_up(table: Table, move: Move) -> bool:
    return move.count == len(table.up[move.source]) and bool(table.down[move.source])


def _ends_by_turning_up(table: Table, plan: Sequence[Step]) -> bool:
    table = table.copy()
    *before, last = plan
    for step in before:
        table.play(step)
    return isinstance(last, Move) and _turns_up(table, last)
