"""A first call to the operator's own servers, so that a wrong URL gets a plain message."""

import asyncio
import ssl

import asyncpg
import click
import redis

from cli.runtime.errors import CannotRun
from service.settings import Settings
from service.stores.database import one_connection
from service.stores.database_url import DatabaseUrl
from service.stores.redis_link import tls_options

PING_SECONDS = 2


def check_postgres(settings: Settings) -> None:
    assert settings.database_url
    try:
        is_proxied = asyncio.run(_is_proxied(settings.database_url))
    except (ValueError, OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise CannotRun(
            f"Cannot connect to Postgres at WINNABLE_DATABASE_URL: {_postgres_cause(error)}"
        ) from None
    if is_proxied and settings.pooler == "off":
        _warn("leads to a pooler or proxy. If it pools transactions, set WINNABLE_POOLER=on.")
    options = DatabaseUrl(settings.database_url).options
    if options.get("channel_binding") == "require" and options.get("sslmode") != "verify-full":
        _warn(
            "asks for channel binding, which the driver lacks. To be sure of the server,"
            " set sslmode=verify-full."
        )


async def _is_proxied(url: str) -> bool:
    """A pooler greets each client with a made-up process id."""
    async with one_connection(url) as connection:
        process_id: int = await connection.fetchval("SELECT pg_backend_pid()")
        return process_id != connection.get_server_pid()


def _warn(news: str) -> None:
    click.echo(f"WINNABLE_DATABASE_URL {news}", err=True)


def _postgres_cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is refused ({error.verify_message.rstrip('.')}). The URL needs the"
            " host name that is on the certificate, and sslrootcert must be the provider's CA"
            " file, or `system` for a public CA."
        )
    if isinstance(error, FileNotFoundError | ssl.SSLError):
        return f"{error}. Check its host, and the files that sslrootcert, sslcert and sslkey name."
    if isinstance(error, asyncpg.ClientConfigurationError) and "ssl" in str(error).lower():
        return str(error)
    if "unsupported startup parameter" in str(error):
        return (
            f"{error}. A pooler takes no settings from the URL: give them to the role, as in"
            " `ALTER ROLE winnable SET search_path = winnable`."
        )
    return _cause(error)


def redis_fault(url: str) -> str | None:
    """Why Redis cannot be used just now. The service runs without it, but not with a bad URL."""
    try:
        with redis.Redis.from_url(
            url,
            socket_timeout=PING_SECONDS,
            socket_connect_timeout=PING_SECONDS,
            **tls_options(url),
        ) as client:
            client.ping()
    except (ValueError, TypeError):
        raise CannotRun(f"WINNABLE_REDIS_URL: {_MALFORMED}") from None
    except redis.RedisError as error:
        return _cause(error)
    return None


_MALFORMED = "the URL is malformed; check its options, and percent-encode any symbols in a password"


def _cause(error: Exception) -> str:
    # A parser's message quotes the URL, and so perhaps a piece of the password.
    if isinstance(error, ValueError) and not isinstance(error, OSError):
        return _MALFORMED
    return str(error) or "no answer in time"
