from datetime import date
from typing import Annotated

from msgspec import Meta, Struct

from service.dailies.periods import MonthText
from service.http.paging import Paging

Level = Annotated[int, Meta(ge=1, le=5)]


class CalendarDay(Struct, frozen=True):
    """`difficulty` and `par` are null while the day has no deal."""

    game: str
    day: date
    difficulty: int | None
    par: int | None
    opened: bool
    can_change: bool
    pending: Annotated[bool, Meta(description="A change waits for a worker to win its deal.")]
    problem: Annotated[str | None, Meta(description="Why the last change failed.")]
    wanted_difficulty: Annotated[int | None, Meta(description="Of the change, or the weekday.")]
    chosen: Annotated[str | None, Meta(description="`difficulty` or `seed`, if staff chose it.")]
    warning: str | None


class CalendarQuery(Paging, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=200, description="Items on a page.")] = 200
    month: MonthText | None = None
    game: Annotated[str, Meta(description="Only this game.")] | None = None


class CalendarChange(Struct, frozen=True, omit_defaults=True):
    """Give a `difficulty` or a `seed`."""

    difficulty: Level | None = None
    seed: (
        Annotated[str, Meta(description="Whoever guesses it can solve the deal early.")] | None
    ) = None
    reason: Annotated[str, Meta(description="For the log.")] | None = None
