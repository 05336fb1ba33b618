"""More clients than one process can serve, and one guest who asks for too much. Limits are on."""

import asyncio
from pathlib import Path
from random import Random

import msgspec

from bench.service.hint_flood import hard_open_play
from bench.service.install import Install
from bench.service.load import FINAL_TIME, Load, Sent
from bench.service.plays import GAME, win_body
from bench.service.report import compare, state
from bench.service.throughput import WINNERS, WINNERS_PAUSE_MS
from engine import Play, read_play
from engine.play import MAX_MOVES
from service.deals.pool import SolvedDeal
from service.http.admission import LINE_SECONDS

CLIENTS = (8, 32, 100, 200, 400, 800, 1600)
REPORTED = 800
ROUNDS, SECONDS = 3, 8
GUEST_CONNECTIONS = 64
LONG_WINS = 100


async def measure_rush(install: Install, body: bytes, wins: list[str], plot: Path | None) -> None:
    """A win, then two pages around a player, and so on. A refused client asks again at once."""
    random, lines = Random(1), []
    for win in wins:
        readers = random.choices(range(1, install.ranked + 1), k=2)
        lines += win, *(f"{install.top_path}?around=me bench-{n} 0 GET" for n in readers)
    rounds: dict[int, list[Sent]] = {clients: [] for clients in CLIENTS}
    with install.serving(rate_limits="on") as url:
        await Load(url, lines, body).run(3)
        for clients in CLIENTS * ROUNDS:
            load = Load(url, lines, body, clients, may_be_refused=True, reads_answers=True)
            rounds[clients].append(await load.run(SECONDS))
            # What these clients left in line must not count against the next ones.
            await asyncio.sleep(LINE_SECONDS)
    del wins[: len(wins) - len(lines) // 3]
    # The best of single runs would tell more of the machine's swings than of the peak.
    runs = {
        clients: sorted(sent, key=lambda each: each.rate)[ROUNDS // 2]
        for clients, sent in rounds.items()
    }
    rush, peak = runs[REPORTED], max(sent.rate for sent in runs.values())
    compare(f"work done for {REPORTED} clients, against the peak", rush.rate, peak, "/s", "≥ 0.8")
    state("their wins with a null rank", 100 * rush.unranked / rush.wins, "%", "< 1")
    state("their requests refused", 100 * rush.refused / rush.requests, "%")
    state("their requests with no answer", rush.broken, "requests", "0")
    state("their 99th percentile", 1000 * rush.p99, "ms", "≤ 3 s")
    state("Redis given up, at any load", install.log.count("redis_away"), "times", "0")
    if plot:
        _draw(runs, plot)


async def measure_fairness(
    install: Install, solved: SolvedDeal, body: bytes, wins: list[str]
) -> None:
    longest = win_body(solved, MAX_MOVES, 1_000_000)
    moves = read_play(b'{"game":"",' + longest[1:]).moves
    play = msgspec.json.encode(Play(GAME.name, solved.seed, moves=moves[:-1]))
    long_win = longest.replace(b"1000000", FINAL_TIME)
    long_wins = [f"{install.wins_path} bench-2 {1_000_000 - n}" for n in range(100 * LONG_WINS)]
    # The guest who is read and exported has many of the longest wins.
    with install.serving() as url:
        while await _wins_of_guest(install) < LONG_WINS:
            await Load(url, long_wins, long_win, connections=1, may_be_refused=True).run(3)
    win_id = await install.backend.database.fetchval(
        "SELECT id FROM wins WHERE player_id = md5('2')::uuid ORDER BY sequence DESC LIMIT 1"
    )
    floods = {
        "positions of 10,000 moves": (["/v1/positions bench-1"], play),
        "wins of 10,000 moves": ([line.replace("-2 ", "-3 ") for line in long_wins], long_win),
        "hints after 10,000 moves": (["/v1/hints bench-4"], play),
        "hard solver hints": (["/v1/hints bench-5"], hard_open_play()),
        "reviews of a hard table": (["/v1/reviews bench-6"], hard_open_play()),
        "its 10,000-move win": ([f"/v1/wins/{win_id} bench-2 0 GET"], b""),
        f"its export of {LONG_WINS} such wins": (["/v1/me/export bench-2 0 GET"], b""),
    }
    for what, (lines, sent) in floods.items():
        with install.serving(rate_limits="on") as url:
            others = Load(url, wins, body, WINNERS, WINNERS_PAUSE_MS)
            await others.run(4)
            quiet = await others.run(2)
            guest = Load(url, lines, sent, GUEST_CONNECTIONS, may_be_refused=True)
            flooded, _ = await asyncio.gather(others.run(5), guest.run(5))
        what = f"others' wins at the 90th percentile, while one guest floods {what}"
        compare(what, 1000 * flooded.p90, 1000 * quiet.p90, "ms", "≤ 250 ms")


async def _wins_of_guest(install: Install) -> int:
    count = "SELECT count(*) FROM wins WHERE player_id = md5('2')::uuid"
    return await install.backend.database.fetchval(count)


def _draw(runs: dict[int, Sent], path: Path) -> None:
    # Only the `bench` group of dependencies has it.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.6), layout="constrained")
    work, wait = figure.subplots(1, 2)
    work.plot(list(runs), [sent.rate for sent in runs.values()], "o-", label="done")
    work.plot(
        list(runs), [sent.refused / sent.seconds for sent in runs.values()], "s--", label="refused"
    )
    wait.plot(list(runs), [sent.median for sent in runs.values()], "o-", label="median")
    wait.plot(list(runs), [sent.p99 for sent in runs.values()], "s--", label="99th percentile")
    for axes, label in ((work, "requests a second"), (wait, "seconds to an answer")):
        axes.set(xscale="log", xlabel="clients, each asking again at once", ylabel=label, ylim=0)
        axes.set_xticks(list(runs), list(map(str, runs)))
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=100)
