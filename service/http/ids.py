"""Ids are opaque to clients, so text that is no id simply names nothing."""

from uuid import UUID

# Never a real id, which is random; not the nil UUID either, which a client may well send.
NOTHING = UUID(int=1)


def parse_id(text: str) -> UUID:
    try:
        return UUID(text.strip())
    except ValueError:
        return NOTHING
