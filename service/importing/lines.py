"""Reading a file of players, one JSON object a line."""

from collections.abc import Iterator
from datetime import date
from itertools import count
from typing import Annotated, NamedTuple, TextIO

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from service.me.shapes import CreditedDays
from service.me.streaks import check_credit
from service.players.players import Players
from service.players.sign_in import Issuer
from service.problems import Problem, invalid

LONGEST_LINE = 1_000_000
MOST_STREAKS = 10_000


class Line(Struct, frozen=True, forbid_unknown_fields=True):
    subject: Annotated[str, Meta(min_length=1)] | int
    issuer: str | None = None
    name: str | None = None
    streaks: Annotated[list[CreditedDays], Meta(max_length=MOST_STREAKS)] | None = None


class Newcomer(NamedTuple):
    line: int
    subject_hashes: list[bytes]
    name: str
    streaks: str


class BadLine(NamedTuple):
    line: int
    cause: str


class LineReader:
    def __init__(self, players: Players, issuers: dict[str, Issuer], today: date) -> None:
        self._players = players
        self._issuers = issuers
        self._today = today

    def read(self, file: TextIO) -> Iterator[Newcomer | BadLine]:
        """The file is opened so that bytes which are not UTF-8 come as lone surrogates."""
        for number in count(1):
            if not (text := file.readline(LONGEST_LINE)):
                return
            if len(text) == LONGEST_LINE and not text.endswith("\n"):
                yield BadLine(
                    number, f"It is over {LONGEST_LINE:,} characters, so the rest is unread"
                )
                return
            # Files that were joined end to end have a byte-order mark at each joint.
            if text := text.lstrip("\ufeff").strip():
                try:
                    yield self._newcomer(number, text)
                except UnicodeError:
                    yield BadLine(number, "It is not UTF-8 text: save the file as UTF-8")
                except RecursionError:
                    yield BadLine(number, "It is nested too deeply")
                except (msgspec.DecodeError, Problem) as error:
                    yield BadLine(number, str(error)[:300])

    def _newcomer(self, number: int, text: str) -> Newcomer:
        line = msgspec.json.decode(text.encode(), type=Line)
        issuer = self._issuers.get(line.issuer or next(iter(self._issuers)))
        if issuer is None:
            raise invalid("Expected one of WINNABLE_JWT_ISSUER", "$.issuer")
        streaks = [replace(days, game=days.game.strip().lower()) for days in line.streaks or ()]
        for index, days in enumerate(streaks):
            check_credit(days, self._today, f"$.streaks[{index}]")
        players = self._players
        return Newcomer(
            line=number,
            subject_hashes=issuer.hashes_of(str(line.subject)),
            name=players.friendly_name() if line.name is None else players.clean_name(line.name),
            streaks=msgspec.json.encode(streaks).decode(),
        )
