"""The answer of `/metrics`: every process's counts, and figures read from Postgres."""

import os
from collections.abc import Iterable
from contextlib import suppress

from prometheus_client import REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from service.deals.pool import Deals
from service.leaderboards.leaderboards import Leaderboards
from service.operations.shapes import Readiness
from service.problems import Unavailable


class _Figures(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


async def scrape(readiness: Readiness, deals: Deals, leaderboards: Leaderboards) -> bytes:
    days = GaugeMetricFamily("winnable_days_in_hand", "Dailies from today on", labels=["game"])
    for game, count in readiness.days_in_hand.items():
        days.add_metric([game], count)
    metrics: list[Metric] = [
        days,
        GaugeMetricFamily("winnable_postgres_up", "Postgres answers", readiness.postgres),
        GaugeMetricFamily("winnable_redis_up", "Redis answers", readiness.redis),
    ]
    with suppress(Unavailable):
        metrics += await _from_postgres(deals, leaderboards)

    counts = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        counts = CollectorRegistry()
        MultiProcessCollector(counts)  # type: ignore[no-untyped-call]
    return generate_latest(counts) + generate_latest(_Figures(metrics))


async def _from_postgres(deals: Deals, leaderboards: Leaderboards) -> list[Metric]:
    labels = ["game", "verdict"]
    searches = CounterMetricFamily("winnable_solver_searches", "Candidates tried", labels=labels)
    seconds = CounterMetricFamily("winnable_solver_seconds", "Time spent on them", labels=labels)
    for work in await deals.work_done():
        searches.add_metric([work.game, work.verdict], work.searches)
        seconds.add_metric([work.game, work.verdict], work.seconds)
    debt = GaugeMetricFamily(
        "winnable_redis_debt", "Changes owed to Redis", await leaderboards.changes_owed()
    )
    return [searches, seconds, debt]
