"""Examples for the API reference."""

from service.calendar_changes.shapes import CalendarChange, CalendarDay
from service.dailies.examples import DAILY

EXAMPLES = [
    CalendarChange(difficulty=1, reason="An easy one for the holiday"),
    CalendarDay(
        game=DAILY.game,
        day=DAILY.day,
        difficulty=DAILY.difficulty,
        par=DAILY.par,
        opened=False,
        can_change=True,
        pending=True,
        problem=None,
        wanted_difficulty=1,
        chosen=None,
        warning=None,
    ),
]
