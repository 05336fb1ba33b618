import pytest

from tests.service.conftest import open_site  # noqa: F401
from workers import jobs, plan, worker


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    for name in ("QUICK_PAR_SECONDS", "PAR_SECONDS", "CANDIDATE_SECONDS", "HURRIED_SECONDS"):
        monkeypatch.setattr(jobs, name, 0.05)
    monkeypatch.setattr(plan, "FRESH_NEW_GAMES", 2)
    monkeypatch.setattr(worker, "PLAN_EVERY_SECONDS", 1)
