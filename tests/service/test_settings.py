import pytest

from service.settings import BadSetting, Settings, load_settings


def loaded(**values):
    return load_settings({f"WINNABLE_{name}": value for name, value in values.items()})


def test_settings_are_read_as_people_type_them():
    assert loaded(
        GAMES=" Wasp, spider-1,wasp,", DAYS_BACK=" 3\r", RATE_LIMITS="OFF", TIMEZONE=""
    ) == Settings(games=("wasp", "spider-1"), days_back=3, rate_limits="off")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GAMES", "pyramid"),
        ("GAMES", ","),
        ("TIMEZONE", "Mars/Olympus"),
        ("TIMEZONE", "Europe"),
        ("GRACE_SECONDS", "1h"),
        ("DAYS_AHEAD", "-1"),
        ("RATE_LIMITS", "maybe"),
        ("CORS_ORIGINS", "game.example"),
        ("TRUSTED_PROXIES", "nginx"),
        ("DATABASE_URL", "mysql://me:hunter2@db/x"),
        ("REDIS_URL", "redis://:hunter2/@cache"),
        ("JWT_SECRET", "hunter2"),
        ("WEBHOOK_SECRET", "hunter2"),
        ("WEBHOOK_SECRET", "whsec_hunter2!"),
        ("WEBHOOK_URL", "hooks.example/hunter2"),
        ("DIFFICULTY", "1,2,3"),
        ("DIFFICULTY", "1,2,3,4,5,6,1"),
        ("HOLD", "reported"),
        ("HOLD", "chess:copied"),
        ("BLOCKED_NAMES", "no-such-file"),
        ("KEEP_ALIVE_SECONDS", "0"),
    ],
)
def test_a_bad_value_is_named_and_no_secret_is_quoted(name, value):
    with pytest.raises(BadSetting, match=f"^WINNABLE_{name}: ") as bad:
        loaded(**{name: value})
    assert "hunter2" not in str(bad.value)


def test_the_weekdays_levels_may_repeat():
    assert loaded(DIFFICULTY="1, 2,2,3,4,5,3").difficulty == (1, 2, 2, 3, 4, 5, 3)


def test_a_key_source_needs_an_issuer_and_an_audience():
    with pytest.raises(BadSetting, match="WINNABLE_JWT_AUDIENCE"):
        loaded(JWT_SECRET="s" * 32, JWT_ISSUER="me")
