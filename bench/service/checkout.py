"""Running the project's processes from a checkout: this one, or a release's."""

import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

from bench.service.plays import GAME
from cli.runtime.children import end, spawn
from cli.runtime.processes import shared_environment
from service.settings import PREFIX, Settings

API, BARE = "cli.runtime.api", "bench.service.bare"
# Every player sends one line at one quick pace, and must rank all the same.
SETTINGS = {"hold": "too_fast", "games": GAME.name, "rate_limits": "off", "min_ms_per_move": "0"}


@dataclass(frozen=True)
class Checkout:
    folder: Path
    # The `bin` of its virtual environment.
    programs: Path

    def winnable(self, stores: Settings, *arguments: str) -> None:
        with _environment(stores, {}) as environment:
            command = [self.programs / "winnable", *arguments]
            subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)

    @contextmanager
    def serving(
        self, stores: Settings, logs: Path, module: str, probe: str, **settings: str
    ) -> Iterator[str]:
        """One API process, which logs to a file. Gives its URL."""
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            _environment(stores, settings) as environment,
            (logs / f"{module}.log").open("wb") as log,
        ):
            command = [self.programs / "python", "-m", module, str(listener.fileno())]
            process = spawn(
                command, cwd=self.folder, env=environment, pass_fds=[listener.fileno()], stderr=log
            )
            try:
                url = f"http://127.0.0.1:{listener.getsockname()[1]}"
                # Closed, so that a process that fails to start refuses the request.
                listener.close()
                urlopen(url + probe, timeout=60).close()
                yield url
            finally:
                end([process], signal.SIGTERM, 30)


OURS = Checkout(Path(__file__).parents[2], Path(sys.executable).parent)


def check_out(commit: str, folder: Path) -> Checkout:
    """A commit of this repository, with the packages that it locked, on this same Python."""
    subprocess.run(["git", "clone", "-q", "--no-checkout", OURS.folder, folder], check=True)
    subprocess.run(["git", "checkout", "-q", "--detach", commit], cwd=folder, check=True)
    sync = ["uv", "sync", "-q", "--frozen", "--python", sys.executable]
    subprocess.run(sync, cwd=folder, check=True)
    return Checkout(folder, folder / ".venv" / "bin")


@contextmanager
def _environment(stores: Settings, settings: dict[str, str]) -> Iterator[dict[str, str]]:
    with shared_environment(stores) as environment:
        named = {PREFIX + name.upper(): value for name, value in (SETTINGS | settings).items()}
        yield environment | named
