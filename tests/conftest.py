"""Real servers for the tests: containers where Docker answers, the embedded ones otherwise."""

import gc
import os
import signal
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import count, cycle

import docker
import pytest
import redis
from anyio.from_thread import start_blocking_portal

from cli.runtime import servers
from cli.runtime.compilers import compiling
from cli.runtime.programs import POSTGRES_VERSION, VALKEY_VERSION
from engine import GAMES
from service.settings import Settings, load_settings
from tests.cli.commands import Serve, environment_with, fetch, run_in_thread
from tests.databases import Databases
from tests.solved import stock

# Both servers come with 16 numbered databases. The tests take those before this one in turn.
LIVE_REDIS_DATABASE = 15
ARCHIVE_DAYS = 2
OBJECTS_BETWEEN_COLLECTIONS = 50_000
# Many tests wait for a server or a timeout, so two processes would leave two cores half idle.
PROCESSES = 3
# The tests of a live server are too long for one process, so their files take turns between two.
LIVE_GROUPS = ("live_1", "live_2")
# Their tests share servers, or deals that have been played.
WHOLE_FOLDERS = ("faults", "hosting", "hints")
# Of groups and folders. Those that wait come early, and short ones last, to fill the gaps.
ORDER = (*LIVE_GROUPS, "hosting", "faults", "cli", "workers", "hints", "upgrade", "solvers")
ORDER += ("client", "service", "web", "tournaments", "engine", "staff")

_numbers = count()

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Or each of the hundreds of processes that the tests start would compile the project's Python.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# No test needs them, and reading them doubles the time that Node.js takes to start.
os.environ.pop("NODE_EXTRA_CA_CERTS", None)
gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def pytest_xdist_auto_num_workers(config):
    """None for a run that names a path."""
    return 0 if config.option.file_or_dir else PROCESSES


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session):
    """A whole run needs every solver, so they are compiled on every core, as at a first start."""
    with compiling(GAMES if session.config.pluginmanager.has_plugin("dsession") else ()):
        return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow fixture go to the same process, and the longest groups go first."""
    live = [item for item in items if {"browser", "live_server"} & set(item.fixturenames)]
    files = dict.fromkeys(item.path for item in live)
    server_of = dict(zip(files, cycle(LIVE_GROUPS)))
    groups = {item: server_of[item.path] for item in live}
    for item in items:
        folder, file = item.path.parent.name, item.path.stem
        group = groups.setdefault(item, folder if folder in WHOLE_FOLDERS else f"{folder}/{file}")
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: turn_of(groups[item], *folders_of(item)))


def folders_of(item):
    """From the innermost outwards."""
    return reversed(item.path.relative_to(item.config.rootpath).parent.parts)


def turn_of(*names):
    return next((ORDER.index(name) for name in names if name in ORDER), len(ORDER))


def pytest_collection_finish():
    """The imports and the tests last the whole run, so no collection need walk them again."""
    gc.freeze()


@dataclass(frozen=True)
class Stores:
    database_url: str
    redis_url: str


def docker_answers():
    try:
        with closing(docker.from_env(timeout=3)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


def start_containers(stack):
    from testcontainers.community.postgres import PostgresContainer
    from testcontainers.community.redis import RedisContainer

    postgres = PostgresContainer(f"postgres:{POSTGRES_VERSION}", driver=None)
    valkey = RedisContainer(f"valkey/valkey:{VALKEY_VERSION}")
    stack.enter_context(postgres)
    stack.enter_context(valkey)
    address = f"{valkey.get_container_host_ip()}:{valkey.get_exposed_port(valkey.port)}"
    return Stores(postgres.get_connection_url(), f"redis://{address}")


@pytest.fixture(scope="session")
def store_servers(tmp_path_factory):
    with ExitStack() as stack:
        if docker_answers():
            yield start_containers(stack)
        else:
            folder = tmp_path_factory.mktemp("stores")
            settings = stack.enter_context(servers(Settings(data_dir=str(folder))))
            # Each test's database would wait for the disk twice. tests/faults has durable servers.
            fetch(settings.database_url, "ALTER SYSTEM SET fsync = off")
            fetch(settings.database_url, "SELECT pg_reload_conf()")
            yield Stores(settings.database_url, settings.redis_url)


@pytest.fixture(scope="session")
def portal():
    """An event loop in a thread of its own, for connections that outlast a test."""
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture(scope="session")
def databases(store_servers, portal):
    with portal.wrap_async_context_manager(Databases(store_servers.database_url).opened()) as all_:
        yield all_


@pytest.fixture
def stores(request, store_servers, databases, portal):
    """A Postgres database with the schema and no rows, and an empty Redis database."""
    redis_url = f"{store_servers.redis_url}?db={next(_numbers) % LIVE_REDIS_DATABASE}"
    with redis.from_url(redis_url) as client:
        client.flushdb()
    lend = databases.blank if request.node.get_closest_marker("unmigrated") else databases.lent
    with portal.wrap_async_context_manager(lend()) as database_url:
        yield Stores(database_url, redis_url)


@pytest.fixture(scope="session")
def live_server(store_servers, databases, portal, tmp_path_factory):
    """A real `winnable serve`, with today's dailies and a short archive of every game."""
    environment = environment_with(
        database_url=portal.call(databases.create, "live"),
        redis_url=f"{store_servers.redis_url}?db={LIVE_REDIS_DATABASE}",
        days_back=ARCHIVE_DAYS,
        days_ahead=1,
        rate_limits="off",
        min_ms_per_move=0,
        # Many tests send one solution, each as a new player.
        hold="too_fast",
    )
    run_in_thread(stock(load_settings(environment)))
    with Serve(environment, tmp_path_factory.mktemp("live"), "--workers", 0) as server:
        server.wait_until_ready()
        yield server
