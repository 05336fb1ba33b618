from typing import Annotated

from msgspec import Meta, Struct


class Report(Struct, frozen=True, omit_defaults=True):
    """Give one of the two."""

    win: Annotated[str, Meta(description="A win's id.")] | None = None
    player: Annotated[str, Meta(description="A player's id, to report their name.")] | None = None
