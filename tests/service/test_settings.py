import pytest

from service.settings import BadSetting, Settings, key_urls, load_settings


def loaded(**values):
    return load_settings({f"WINNABLE_{name}": value for name, value in values.items()})


def test_settings_are_read_as_people_type_them():
    assert loaded(
        GAMES=" Wasp, spider-1,wasp,", DAYS_BACK=" 3\r", RATE_LIMITS="OFF", TIMEZONE=""
    ) == Settings(games=("wasp", "spider-1"), days_back=3, rate_limits="off")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GAMES", "canfield"),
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
        ("WEBHOOK_SECRET", "whsec_hunter2" + "A" * 24 + "="),
        ("TRUSTED_PROXIES", "none, 10.0.0.1"),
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


def test_a_webhook_secret_needs_24_bytes():
    assert loaded(WEBHOOK_URL="https://hooks.example", WEBHOOK_SECRET="whsec_" + "A" * 32)
    with pytest.raises(BadSetting, match="24"):
        loaded(WEBHOOK_URL="https://hooks.example", WEBHOOK_SECRET="whsec_" + "A" * 31 + "=")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("WINNABLE_DATABSE_URL", "DATABASE_URL"),
        ("WINNABLE_DATABASE_URI", "DATABASE_URL"),
        ("WINNABLE_DATABASE", "DATABASE_URL"),
        ("WINABLE_DATABASE_URL", "DATABASE_URL"),
        ("winnable_redis_url", "REDIS_URL"),
        ("WINNABLE__REDIS_URL", "REDIS_URL"),
        ("WINNABLE_TIME_ZONE", "TIMEZONE"),
        ("WINNABLE_GAME", "GAMES"),
        ("WINNABLE_HODL", "HOLD"),
    ],
)
def test_a_near_miss_stops_the_start_and_names_both(typed, meant):
    with pytest.raises(BadSetting, match=f"^{typed}: .* WINNABLE_{meant}\\?$") as bad:
        load_settings({typed: "hunter2"})
    assert "hunter2" not in str(bad.value)


def test_other_names_pass_such_as_those_that_kubernetes_adds():
    services = ["", "REDIS_", "DATABASE_", "POOLER_", "WEBHOOK_", "METRICS_"]
    endings = ["PORT", "SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_8000_TCP_ADDR"]
    names = [f"WINNABLE_{service}{ending}" for service in services for ending in endings]
    names += ["WINNABLE_VERSION", "WINNABLE_HOST", "WINNABLE_URL", "DATABASE_URL", "PG_DATA_DIR"]
    assert load_settings(dict.fromkeys(names, "tcp://10.0.0.11:6379")) == Settings()


def test_any_issuer_may_have_a_key_url_and_a_lone_one_needs_none():
    def urls(issuers, **more):
        return key_urls(loaded(JWT_ISSUER=issuers, JWT_AUDIENCE="game", **more))

    first, second = "https://a.example/keys?p=one,two&via=https", "https://b.example/keys"
    assert urls("https://a.example") == {}
    assert urls("a, b", JWT_JWKS_URL=f"{first}, b={second}") == {"a": first, "b": second}
    for issuers, given, cause in [
        ("a", "", "JWT_ISSUER: 'a' must be a URL"),
        ("a", f"b={second}", "JWT_JWKS_URL: 'b' is not in WINNABLE_JWT_ISSUER"),
        ("a, b", f"{first},{second}", "JWT_JWKS_URL: 'a' has two URLs"),
        ("a", "a.example/keys", "JWT_JWKS_URL: must start with https://"),
    ]:
        with pytest.raises(BadSetting, match=cause):
            urls(issuers, JWT_JWKS_URL=given)
