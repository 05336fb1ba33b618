"""What each process counts. With `PROMETHEUS_MULTIPROC_DIR` set, the counts add up."""

from prometheus_client import Counter, Histogram

REQUESTS = Counter("winnable_requests", "Requests answered", ["method", "route", "status"])
REQUEST_SECONDS = Histogram(
    "winnable_request_seconds",
    "Time to answer a request",
    ["route"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.25, 1, 5),
)
WINS = Counter("winnable_wins", "Wins stored", ["game", "status"])
BOARD_READS = Counter("winnable_board_reads", "Leaderboard reads, by their source", ["source"])
BOARD_REBUILDS = Counter("winnable_board_rebuilds", "Leaderboards copied into Redis")
UNCHECKED_LIMITS = Counter(
    "winnable_rate_limits_unchecked", "Requests counted in one process, as Redis was away"
)
