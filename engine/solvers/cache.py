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
# A package takes its rules from the file of its own name in `games`, unless it is listed here.
_RULES_OF = {"endgame": "spider"}
_KEY_LENGTH = 16


@cache
def cache_folder(package: str) -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("winnable") / "solvers"
    return Path(root) / f"{package}-{fingerprint(sources_of(package))}"


def sources_of(package: str) -> list[Path]:
    """The code and data files that go into a package's machine code."""
    paths = {
        _ENGINE / "games" / f"{_RULES_OF.get(package, package)}.py",
        *(_SOLVERS / package).rglob("*"),
        *(_SOLVERS / "exact").rglob("*"),
    }
    own = (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
    return [*_SHARED_FILES, *sorted(own)]


def fingerprint(files: list[Path]) -> str:
    digests = (sha256(file.read_bytes()).digest() for file in files)
    return sha256(b"".join(digests)).hexdigest()[:_KEY_LENGTH]
