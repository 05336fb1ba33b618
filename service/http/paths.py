"""The parameters that many paths share, as the API reference describes them."""

from typing import Annotated

from msgspec import Meta

from engine import GAMES

GameName = Annotated[
    str, Meta(description=f"One of `/v1/games`, such as {', '.join(GAMES)}.", examples=["wasp"])
]
Day = Annotated[str, Meta(description="A date.", examples=["2026-12-25"])]
DayOrToday = Annotated[str, Meta(description="A date, or `today`.", examples=["2026-12-25"])]
WinId = Annotated[
    str, Meta(description="A win's id.", examples=["0b6f3c1e-52d4-4c7a-9d35-7f1e8a2c4b90"])
]
PlayerId = Annotated[
    str, Meta(description="A player's id.", examples=["5d1c9a40-7e2b-4f68-b3a1-c94e06d7f218"])
]
