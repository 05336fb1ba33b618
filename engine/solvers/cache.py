"""Where each package of searches keeps its machine code.

numba notices a change only in a function's own file, and would go on running what it once
inlined from another. So the folder is named after everything that the package is built from.
"""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

_SOLVERS = Path(__file__).parent
_ENGINE = _SOLVERS.parent
_SHARED_FILES = (
    _ENGINE / "cards.py",
    _ENGINE / "rules.py",
    _ENGINE / "games" / "foundations.py",
    _SOLVERS / "compiled.py",
)
# A package is built from the rules and the solver of its own name, and from what is listed here.
_BUILT_ON = {
    "endgame": ["games/spider.py"],
    "hints-lookahead": ["games/scorpion.py", "solvers/scorpion/*"],
}
_HINTS = "hints-"
_KEY_LENGTH = 16


def package_of(module: str) -> str:
    """`spider` for a module of `engine.solvers.spider`, and `hints-x` for `engine.hints.x`."""
    if module.startswith("engine.hints."):
        return _HINTS + module.split(".")[2]
    return module.removeprefix("engine.solvers.").partition(".")[0]


@cache
def cache_folder(package: str) -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("winnable") / "solvers"
    return Path(root) / f"{package}-{fingerprint(sources_of(package))}"


def sources_of(package: str) -> list[Path]:
    """The code and data files that go into a package's machine code."""
    name = package.removeprefix(_HINTS)
    paths = {
        _ENGINE / "games" / f"{name}.py",
        *(path for pattern in _BUILT_ON.get(package, ()) for path in _ENGINE.glob(pattern)),
        *(_SOLVERS / name).rglob("*"),
        *(_SOLVERS / "exact").rglob("*"),
    }
    if name != package:
        hints = _ENGINE / "hints"
        paths |= {hints / "view.py", *hints.glob(f"{name}*"), *(hints / name).rglob("*")}
    own = (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
    return [*_SHARED_FILES, *sorted(own)]


def fingerprint(files: list[Path]) -> str:
    digests = (sha256(file.read_bytes()).digest() for file in files)
    return sha256(b"".join(digests)).hexdigest()[:_KEY_LENGTH]
