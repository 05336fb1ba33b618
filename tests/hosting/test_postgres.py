"""The service on a managed Postgres: its URLs, its pooler, its grants and its backups."""

import asyncio
import subprocess

import asyncpg
import pytest
from click.testing import CliRunner

from cli.backup import backup
from cli.runtime import CannotRun, dumps
from cli.runtime.programs import postgres_program
from cli.runtime.reach import check_postgres
from service.settings import Settings
from service.stores.database_url import DatabaseUrl
from service.stores.migrations import MigrationError, migrate, migrations
from tests.cli.commands import environment_with
from tests.service.site import TODAY

LATER = {
    "9999_later.sql": """
        create unlogged table if not exists later (id serial, secret text);
        CREATE MATERIALIZED VIEW later_seeds AS SELECT seed FROM deals;
        CREATE TYPE mood AS ENUM ('calm');
        CREATE DOMAIN short AS text;
        CREATE SEQUENCE tickets;""",
    "functions/later.sql": """
        CREATE OR REPLACE FUNCTION twice(n int) RETURNS int RETURN 2 * n;
        CREATE OR REPLACE FUNCTION twice(m mood, d deals) RETURNS text RETURN m::text;
        CREATE OR REPLACE PROCEDURE rest() LANGUAGE sql AS 'SELECT 1';""",
}
OPEN_TO_ANON = """SELECT ARRAY(
    SELECT relname::text FROM pg_class WHERE relowner = 'studio'::regrole AND CASE
        WHEN relkind = 'S' THEN has_sequence_privilege('anon', oid, 'USAGE, SELECT, UPDATE')
        ELSE has_table_privilege('anon', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE') END
    UNION ALL
    SELECT proname FROM pg_proc
    WHERE proowner = 'studio'::regrole AND has_function_privilege('anon', oid, 'EXECUTE'))"""


def check(url, **settings):
    check_postgres(Settings(database_url=url, **settings))


def as_released(database):
    """Leave the database as version 0.1 would, which kept no list of its objects."""
    released = {name: migrations()[name] for name in ("0001_tables.sql", "0002_standings.sql")}
    asyncio.run(migrate(database.url(), released))
    database.ask("DROP TABLE own_objects")
    for kind in ("TABLES", "SEQUENCES", "FUNCTIONS"):
        for name in database.ask(OWNED[kind]):
            database.ask(f"GRANT ALL ON {kind[:-1]} {name} TO anon")


OWNED = {
    "TABLES": "SELECT array_agg(tablename) FROM pg_tables WHERE tableowner = 'studio'",
    "SEQUENCES": "SELECT array_agg(sequencename) FROM pg_sequences WHERE sequenceowner = 'studio'",
    "FUNCTIONS": "SELECT array_agg(proname) FROM pg_proc WHERE proowner = 'studio'::regrole",
}


@pytest.mark.parametrize(
    "query",
    [
        "sslmode=require&channel_binding=require&connect_timeout=15&keepalives=1&supa=base",
        "sslrootcert=system&options=-c%20search_path%3Dgames",
        "sslmode=verify-full&search_path=games",
    ],
)
async def test_a_providers_url_serves_and_backs_up(query, rented, open_site, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(rented.folder / "server.crt"))
    site = await open_site(database_url=rented.url(query))
    assert (await site.win(await site.guest()))["rank"] == 1
    assert rented.ask(f"SELECT count(*) FROM {'games' if 'games' in query else 'public'}.wins") == 1
    await asyncio.to_thread(dumps.dump, rented.url(query), tmp_path / "backup")


def test_a_url_that_cannot_work_says_why(rented, pooler_port, capsys):
    verified = f"sslmode=verify-full&sslrootcert={rented.folder}/server.crt"
    check(rented.url(verified))
    assert capsys.readouterr().err == ""
    for url, cause in {
        rented.url(verified, host="127.0.0.1"): "certificate is refused.*mismatch",
        rented.url("sslrootcert=system"): "certificate is refused.*self.signed",
        rented.url("sslmode=verify-full&sslrootcert=/absent"): "files that sslrootcert",
        rented.url("sslmode=strict"): "`sslmode` parameter must be one of",
        rented.url("connect_timeout=soon"): "malformed",
        rented.url("search_path=games", port=pooler_port): "ALTER ROLE",
    }.items():
        with pytest.raises(CannotRun, match=cause):
            check(url)
    with pytest.raises(MigrationError, match="no schema of the search_path absent"):
        asyncio.run(migrate(rented.url("search_path=absent")))

    check(rented.url("channel_binding=require"))
    assert "set sslmode=verify-full" in capsys.readouterr().err
    check(rented.url(port=pooler_port))
    assert "set WINNABLE_POOLER=on" in capsys.readouterr().err


async def test_everything_works_through_a_pooler(rented, pooler_port, open_site):
    pooled = {"database_url": rented.url(port=pooler_port), "pooler": "on"}
    await asyncio.gather(*(migrate(pooled["database_url"]) for _ in range(3)))
    sites = [await open_site(**pooled) for _ in range(2)]

    async def play(site):
        player = await site.guest()
        await site.win(player)
        await site.get("/v1/me/export", player)
        return player

    players = await asyncio.gather(*(play(site) for site in sites * 5))
    site = sites[0]
    assert (await site.link(await site.member("ada"), players[0])).status_code == 200
    await site.backend.redis.client.flushdb()
    await site.in_redis(TODAY)
    assert len(await site.order()) == len(players)


def test_other_roles_get_nothing_of_ours_and_keep_what_is_theirs(rented):
    as_released(rented)
    rented.ask("CREATE TABLE studios_own ()")
    rented.ask("GRANT SELECT ON wins TO analyst")
    assert {"deals", "tokens", "record_win"} < set(rented.ask(OPEN_TO_ANON))

    asyncio.run(migrate(rented.url(), migrations() | LATER))
    assert rented.ask(OPEN_TO_ANON) == ["studios_own"]
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        rented.ask("SELECT seed FROM deals", "anon")
    assert rented.ask("SELECT count(*) FROM wins", "analyst") == 0


def test_a_backup_restores_over_whatever_later_migrations_add(rented, pooler_port, tmp_path):
    asyncio.run(migrate(rented.url(), migrations() | LATER))
    rented.ask("INSERT INTO later (secret) VALUES ('saved')")
    rented.ask("CREATE TABLE studios_own AS SELECT 1 AS n")
    rented.ask("CREATE VIEW studios_view AS SELECT n, secret FROM later, studios_own")
    dumps.dump(rented.url(), tmp_path / "backup")
    rented.ask("UPDATE later SET secret = 'changed'")
    rented.ask("UPDATE studios_own SET n = 2")

    pooled = rented.url(port=pooler_port)
    dumps.load(pooled, tmp_path / "backup", replace=False)
    assert rented.ask("SELECT secret || twice(n) FROM studios_view") == "saved4"
    assert sorted(rented.ask(OPEN_TO_ANON)) == ["studios_own", "studios_view"]
    assert asyncio.run(migrate(pooled, migrations() | LATER)) == []


def test_a_released_backup_of_a_whole_database_moves_to_another_schema(rent, tmp_path):
    old, new, file = rent(), rent(), tmp_path / "backup"
    as_released(old)
    old.ask("INSERT INTO players (name, created_at) VALUES ('public.wins', now())")
    server = [f"--host={old.folder}", f"--port={old.port}", "--username=admin"]
    dump = [postgres_program("pg_dump"), *server, "--format=custom", f"--file={file}", old.name]
    subprocess.run(dump, check=True)

    url = new.url("search_path=games")
    asyncio.run(migrate(url, migrations() | LATER))
    new.ask("CREATE TABLE games.providers_own ()", "admin")
    dumps.load(url, file, replace=False)
    assert new.ask(OPEN_TO_ANON) == []
    assert asyncio.run(migrate(url, migrations() | LATER)) == [*migrations() | LATER][2:]
    assert new.ask("SELECT name FROM games.players") == "public.wins"


def test_a_backup_through_a_pooler_is_refused(tmp_path):
    result = CliRunner().invoke(backup, [str(tmp_path / "x")], env=environment_with(pooler="on"))
    assert (result.exit_code, "direct or session-mode URL" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("url", "address", "password"),
    [
        ("postgresql://me:a%40b:c@db:5433/w", "postgresql://me@db:5433/w", "a@b:c"),
        (
            "postgres://me:x@one,two/w?sslmode=require",
            "postgres://me@one,two/w?sslmode=require",
            "x",
        ),
        (
            "postgresql:///w?host=/run&password=x%26&user=me",
            "postgresql:///w?host=/run&user=me",
            "x&",
        ),
        ("postgresql://me@db:5433/w", "postgresql://me@db:5433/w", None),
    ],
)
def test_a_password_stays_off_the_command_line(url, address, password):
    assert DatabaseUrl(url).for_libpq() == (address, {"PGPASSWORD": password} if password else {})
