"""Which tables, functions and types in the database are ours.

A studio may keep its own beside them. So each migration is watched, and what it adds is listed in
the table `own_objects`. Those are closed to other roles, and a restore replaces only those.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from service.stores.database import Connection


class NoSchema(Exception):
    pass


class SchemaObject(NamedTuple):
    # `relation` (a table, view or sequence), `function` or `type`.
    kind: str
    name: str


# `keyword` and `identity` name the object in a DROP statement.
_IN_SCHEMA = """(
    SELECT * FROM (
        SELECT 'relation' AS kind, relname::text AS name, relnamespace AS schema, relowner AS owner,
            CASE relkind WHEN 'S' THEN 'SEQUENCE' WHEN 'v' THEN 'VIEW'
                WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'TABLE' END AS keyword,
            oid::regclass::text AS identity, relacl AS grants
        FROM pg_class WHERE relkind IN ('r', 'p', 'f', 'v', 'm', 'S')
        UNION ALL
        SELECT 'function', proname, pronamespace, proowner, 'ROUTINE', oid::regprocedure::text,
            coalesce(proacl, acldefault('f', proowner))
        FROM pg_proc
        UNION ALL
        SELECT 'type', typname, typnamespace, typowner, 'TYPE', oid::regtype::text, NULL
        FROM pg_type
        WHERE typtype IN ('d', 'e', 'r')
            OR typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c')
    ) everywhere
    WHERE schema = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
) in_schema"""

# Version 0.1 kept no list, so its objects are named here.
_MAKE_LIST = """
DO $$ BEGIN
    IF to_regclass(quote_ident(current_schema()) || '.own_objects') IS NULL THEN
        CREATE TABLE own_objects (kind text, name text, PRIMARY KEY (kind, name));
        INSERT INTO own_objects VALUES ('relation', 'own_objects');
        IF to_regclass(quote_ident(current_schema()) || '.migrations') IS NOT NULL
            AND to_regclass(quote_ident(current_schema()) || '.dailies') IS NOT NULL
        THEN
            INSERT INTO own_objects
            SELECT 'relation', unnest('{migrations, deals, solver_work, days, dailies, players,
                tokens, deleted_subjects, wins, moderation_log, standings, outbox, deals_id_seq,
                wins_sequence_seq, moderation_log_id_seq, outbox_id_seq}'::text[])
            UNION ALL
            SELECT 'function', unnest(
                '{periods_of, packed, packed_absence, change_of, restand, record_win}'::text[])
            UNION ALL
            SELECT 'type', 'change';
        END IF;
    END IF;
END $$;
"""

# Postgres lets everyone call a new function, and Supabase grants every new table to the roles of
# its public API. A grant that an operator made to some other role is left alone.
CLOSE_TO_OTHER_ROLES = f"""{_MAKE_LIST}
DO $$ DECLARE open record; BEGIN
    FOR open IN
        SELECT DISTINCT identity,
            CASE WHEN keyword IN ('ROUTINE', 'SEQUENCE') THEN keyword ELSE 'TABLE' END AS keyword,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM {_IN_SCHEMA} JOIN own_objects USING (kind, name), aclexplode(grants)
        WHERE grantee <> owner AND pg_has_role(owner, 'USAGE') AND (
            grantee = 0 OR grantee IN (SELECT (aclexplode(defaclacl)).grantee FROM pg_default_acl))
    LOOP
        EXECUTE format(
            'REVOKE ALL ON %s %s FROM %s CASCADE', open.keyword, open.identity, open.role);
    END LOOP;
END $$;
"""

# Tables go before sequences, since a table's own sequence cannot be dropped without it.
DROP_ALL = f"""{_MAKE_LIST}
DO $$ DECLARE statement text; BEGIN
    FOREACH statement IN ARRAY ARRAY(
        SELECT format('DROP %s IF EXISTS %s CASCADE', keyword, identity)
        FROM {_IN_SCHEMA} JOIN own_objects USING (kind, name)
        ORDER BY keyword = 'SEQUENCE')
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
"""


async def schema_of(connection: Connection) -> str:
    """The schema that holds our tables: the first that exists in the `search_path`."""
    [(schema, path)] = await connection.fetch(
        "SELECT current_schema(), current_setting('search_path')"
    )
    if schema is None:
        raise NoSchema(f"this role can use no schema of the search_path {path}: create it first.")
    return str(schema)


async def in_schema(connection: Connection) -> set[SchemaObject]:
    """Everything in our schema, whoever made it."""
    rows = await connection.fetch(f"SELECT kind, name FROM {_IN_SCHEMA}")
    return {SchemaObject(**row) for row in rows}


@asynccontextmanager
async def recording(connection: Connection) -> AsyncIterator[None]:
    """List what the block adds to the schema as ours, and strike out what it drops."""
    await connection.execute(_MAKE_LIST)
    before = await in_schema(connection)
    yield
    after = await in_schema(connection)
    await connection.executemany(
        "INSERT INTO own_objects VALUES ($1, $2) ON CONFLICT DO NOTHING", after - before
    )
    await connection.executemany(
        "DELETE FROM own_objects WHERE kind = $1 AND name = $2", before - after
    )
