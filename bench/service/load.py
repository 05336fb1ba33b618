"""Sending requests with wrk."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import msgspec

CONNECTIONS = 32
SECONDS = 3
ROUNDS = 5
FINAL_TIME = b"$"


class Sent(msgspec.Struct):
    requests: int
    seconds: float
    median: float
    p90: float
    p99: float
    slowest: float
    # With an error status, and with no answer at all.
    refused: int
    broken: int
    # Counted only where the answers are read.
    wins: int
    unranked: int

    @property
    def failures(self) -> int:
        return self.refused + self.broken

    @property
    def rate(self) -> float:
        """Of the requests that were not refused."""
        return (self.requests - self.refused) / self.seconds


@dataclass
class Load:
    """Sends `lines` in turn, as `load.lua` reads them. Each run takes up where the last ended."""

    url: str
    lines: list[str]
    body: bytes = b""
    connections: int = CONNECTIONS
    pause_ms: int = 0
    may_be_refused: bool = False
    reads_answers: bool = False

    async def run(self, seconds: int = SECONDS) -> Sent:
        with TemporaryDirectory() as folder:
            options = f"-t1 -c{self.connections} -d{seconds}s --timeout 30s".split()
            script = Path(__file__).with_name("load.lua")
            given = *self._files(folder), self.pause_ms, int(self.reads_answers)
            arguments = *options, "-s", script, self.url, "--", *given
            wrk = await asyncio.create_subprocess_exec(
                "wrk", *map(str, arguments), stdout=asyncio.subprocess.PIPE
            )
            output, _ = await wrk.communicate()
        sent = msgspec.json.decode(output.splitlines()[-1], type=Sent)
        assert self.may_be_refused or not sent.failures, (
            f"{sent.failures} requests to {self.lines[0]} failed"
        )
        if FINAL_TIME in self.body:
            # A win sent twice would be a retry, which costs less.
            used = sent.requests + self.connections + 1
            assert used < len(self.lines), "The benchmark ran out of new wins."
            del self.lines[:used]
        return sent

    def _files(self, folder: str) -> tuple[Path, Path]:
        lines, body = Path(folder, "lines"), Path(folder, "body")
        lines.write_text("\n".join(self.lines))
        body.write_bytes(self.body)
        return lines, body


async def rates(loads: Iterable[Load]) -> list[float]:
    """Requests a second: the median of rounds in which the loads take turns, after a warm-up."""
    loads = list(loads)
    for load in loads:
        await load.run(1)
    rounds = [[(await load.run()).rate for load in loads] for _ in range(ROUNDS)]
    return [median(turns) for turns in zip(*rounds, strict=True)]
