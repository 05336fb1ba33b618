"""Days, ISO weeks, months and all time, as they are written in a URL."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from service.problems import invalid

DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
WEEK = "[0-9]{4}-W[0-9]{2}"
MONTH = "[0-9]{4}-[0-9]{2}"

DayText = Annotated[
    str, Meta(pattern=f"^{DAY}$", description="Only this date.", examples=["2026-12-25"])
]
MonthText = Annotated[
    str, Meta(pattern=f"^{MONTH}$", description="Only dailies of this month.", examples=["2026-12"])
]


class Period(Struct, frozen=True):
    name: str
    first: date
    last: date

    @property
    def is_day(self) -> bool:
        return self.first == self.last


ALL_TIME = Period("all-time", date.min, date.max)


def parse_day(text: str, path: str = "day") -> date:
    if re.fullmatch(DAY, text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    raise invalid("Expected a date such as 2026-12-25", path)


def parse_month(text: str | None) -> Period:
    """No month is no filter."""
    if text is None:
        return ALL_TIME
    if re.fullmatch(MONTH, text):
        with suppress(ValueError):
            return _month(text)
    raise invalid("Expected a month such as 2026-12", "month")


# Nearly all requests ask for the same few.
@lru_cache(maxsize=64)
def parse_period(text: str, today: date) -> Period:
    if text == "today":
        text = today.isoformat()
    if text == ALL_TIME.name:
        return ALL_TIME
    with suppress(ValueError):
        if re.fullmatch(DAY, text):
            return Period(text, date.fromisoformat(text), date.fromisoformat(text))
        if re.fullmatch(WEEK, text):
            return Period(text, date.fromisoformat(f"{text}-1"), date.fromisoformat(f"{text}-7"))
        if re.fullmatch(MONTH, text):
            return _month(text)
    raise invalid("Expected today, 2026-12-25, 2026-W52, 2026-12 or all-time", "period")


def _month(text: str) -> Period:
    first = date.fromisoformat(f"{text}-01")
    return Period(text, first, first.replace(day=monthrange(first.year, first.month)[1]))
