"""Examples for the API reference."""

from service.dailies.examples import DAY
from service.figures.shapes import DayFigures

EXAMPLES = [
    DayFigures(DAY, started=1200, won=450, new_players=300, back_next_day=120, back_next_week=None)
]
