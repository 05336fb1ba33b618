from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from asyncpg import Record
from msgspec import Meta, Struct, convert

Name = Annotated[str, Meta(description="1 to 32 characters in any script, once trimmed.")]
Token = Annotated[str, Meta(description="A bearer token. It is shown this once.")]


class PublicPlayer(Struct, frozen=True, gc=False):
    id: UUID
    name: str


class Player(PublicPlayer, frozen=True):
    """A player as they see themselves."""

    guest: Annotated[bool, Meta(description="False once known by the operator's own sign-in.")]
    banned: bool
    created_at: datetime

    @classmethod
    def from_row(cls, row: Record) -> Self:
        return convert(row, cls)


class Registration(Struct, frozen=True):
    name: Name | None = None


class NewGuest(PublicPlayer, frozen=True):
    token: Token


class NewToken(Struct, frozen=True):
    token: Token


class KeptToken(Struct, frozen=True):
    token: Annotated[str | None, Meta(description="What the guest cookie holds, if anything.")]
