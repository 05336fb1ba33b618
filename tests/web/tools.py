"""Programs that the web tests need, which a machine with only Python may lack."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def lacking(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what}, and CI must run this test")
    pytest.skip(what)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or lacking(f"PATH has no {' or '.join(names)}")


def npm_tool(name):
    program("node")
    return package_file(f".bin/{name}")


def package_file(name):
    path = ROOT / "node_modules" / name
    return path if path.exists() else lacking(f"{name} is not installed: run `npm ci`")
