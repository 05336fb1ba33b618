"""The import, in this process. `tests/cli/test_import.py` runs the command."""

import asyncio
import io
import json

import pytest

from service.importing.importing import LINES_AT_ONCE, import_players
from service.importing.lines import BadLine, LineReader
from service.players.names import BlockedWords
from service.players.players import Players
from service.players.sign_in import issuers_of
from service.settings import Settings
from service.stores.database import one_connection
from tests.service.site import NOON, SIGN_IN, TODAY


def read(content):
    players = Players(None, BlockedWords(), None)
    reader = LineReader(players, issuers_of(Settings(**SIGN_IN)), TODAY)
    return reader.read(io.StringIO(content.decode(errors="surrogateescape")))


def run_import(site, lines):
    content = "\n".join(map(json.dumps, lines)).encode()
    return import_players(site.database.url, site.backend.leaderboards, read(content), print, NOON)


async def name_of(site, who):
    return (await site.get("/v1/me", who))["name"]


STREAK = b'{"subject": "s", "streaks": [{"game": "%s", "from": "2020-01-01", "to": "%s"}]}'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"[1]", "Expected `object`"),
        (b'{"name": "Ada"}', "missing required field `subject`"),
        (b'{"subject": " "}', "not a blank - at `$.subject`"),
        (b'{"subject": "b"},', "one JSON object a line"),
        (b'{"subject": "b", "name": "Zo\xeb"}', "not UTF-8"),
        (b'{"subject": "c", "name": "\\u001b[2J"}', "U+001B"),
        (b'{"subject": "d", "issuer": "x"}', "WINNABLE_JWT_ISSUER"),
        (STREAK % (b"chess", b"2020-01-02"), "$.streaks[0].game"),
        (STREAK % (b"wasp", b"9999-01-01"), "still to come"),
        (
            STREAK % (b"wasp", b"01/02/2020"),
            "year-month-day, such as 2026-12-25 - at `$.streaks[0]",
        ),
        pytest.param(b"x" * 2_000_000, "over 1,000,000 characters", id="long"),
    ],
)
def test_a_bad_line_is_told_its_cause(line, cause):
    _, bad = read(b'{"subject": "a"}\n' + line)
    assert bad.line == 2
    assert cause in bad.cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"subject,name\r\nu-1,Ada\r\nu-2,Bo\r\n", "looks like CSV. Write one JSON object a line"),
        (b'\xef\xbb\xbf"subject";"name"\n"u-1";"Ada"\n', "looks like CSV"),
        (b"subject\nu-1\n", "looks like CSV"),
        (b'[\n  {"subject": "a"},\n  {"subject": "b"}\n]', "one JSON array. Write one JSON object"),
        pytest.param(json.dumps([{"subject": "a"}] * 99_999).encode(), "JSON array", id="long"),
        (b'{\n  "subject": "a"\n}', "spread over several lines"),
        ('{"subject": "a"}\n{"subject": "b"}\n'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_in_another_form_is_told_so_once(content, cause):
    bad, *more = read(content)
    assert isinstance(bad, BadLine)
    assert cause in bad.cause
    assert not more


async def test_a_subject_is_trimmed_and_an_empty_name_is_a_friendly_one(site):
    await run_import(site, [{"subject": "u-1 ", "name": "Ada"}])
    assert await name_of(site, await site.member("u-1")) == "Ada"
    nameless = [{"subject": "u-2", "name": ""}, {"subject": "u-3", "name": " "}]
    assert await run_import(site, nameless) == {"players": 2}
    for line in nameless:
        assert len((await name_of(site, await site.member(line["subject"]))).split()) == 3
    assert await site.count("players") == 3


async def test_those_who_came_first_get_their_name_unless_one_was_chosen(site):
    subjects = ("random", "chose", "kept", "renamed", "nameless")
    players = random, chose, kept, renamed, _ = [await site.member(s) for s in subjects]
    await site.win(random)
    await site.in_redis(TODAY)
    await site.board()
    await site.ask("PATCH", "/v1/me", chose, name="Mine")
    await site.ask("PATCH", "/v1/me", kept, name=await name_of(site, kept))
    await site.moderation.rename(renamed.uuid, None)
    before = [await name_of(site, who) for who in players]

    lines = [{"subject": subject, "name": "Old"} for subject in subjects[:-1]]
    done = await run_import(site, [*lines, {"subject": "nameless"}])
    assert done == {"already_here": 5, "named": 1}
    assert [await name_of(site, who) for who in players] == ["Old", *before[1:]]
    assert (await site.board())["items"][0]["player"]["name"] == "Old"


async def test_nobody_waits_for_an_import_that_is_under_way(site):
    lines = [{"subject": n, "name": f"Old {n}"} for n in range(2 * LINES_AT_ONCE + 1)]
    lines[LINES_AT_ONCE]["streaks"] = [{"game": "wasp", "from": "2020-01-01", "to": "2020-01-02"}]
    in_the_way = await site.member(str(LINES_AT_ONCE))
    async with one_connection(site.database.url) as connection, connection.transaction():
        await connection.execute("SELECT FROM players WHERE id = $1 FOR UPDATE", in_the_way.uuid)
        importing = asyncio.create_task(run_import(site, lines))
        await site.until_blocked()
        stored, still_to_come = await site.member("0"), await site.member(str(len(lines) - 1))
        assert await name_of(site, stored) == "Old 0"
        await site.win(still_to_come)
    assert await importing == {
        "players": len(lines) - 2,
        "already_here": 2,
        "named": 2,
        "streaks": 1,
    }
    assert await name_of(site, still_to_come) == lines[-1]["name"]
