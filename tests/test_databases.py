"""No test may see what the one before it did to the database."""

import pytest

from tests.cli.commands import fetch

ADD_ROW = (
    "INSERT INTO outbox (player_id, game, periods) VALUES (gen_random_uuid(), 'wasp', '{}')"
    " RETURNING id"
)


@pytest.fixture
def run_alone(databases, portal):
    """Runs a statement as a test would. Gives the database's URL, and the answer."""

    def run(statement):
        with portal.wrap_async_context_manager(databases.lent()) as url:
            return url, fetch(url, statement)

    return run


def test_a_database_with_new_rows_is_emptied_and_lent_again(run_alone):
    url, first_id = run_alone(ADD_ROW)
    assert run_alone("SELECT pg_relation_size('outbox')") == (url, 0)
    assert run_alone(ADD_ROW) == (url, first_id)


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE wins ADD CHECK (time_ms > 0)",
        "DROP INDEX wins_by_day",
        "UPDATE moves_dropped_to SET sequence = 1",
    ],
)
def test_one_with_any_other_change_is_not(run_alone, change):
    assert run_alone(change)[0] != run_alone("SELECT 1")[0]
