import json
import subprocess
import sys
from pathlib import Path

import httpx
import msgspec

from engine import GAMES, deal, solvers

EXAMPLE = Path(__file__).parents[2] / "examples" / "club_bot.py"


def test_the_bot_ranks_its_own_players_among_themselves(live_server, tmp_path):
    def run(*names):
        command = [sys.executable, EXAMPLE, "--url", live_server.url, *names]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[1:-1]

    assert run("Ada", "Bo") == ["Yet to win: Ada, Bo"]
    token = json.loads((tmp_path / "club-bot.json").read_text())["tokens"]["Bo"]
    with httpx.Client(base_url=f"{live_server.url}/v1/dailies/wasp") as http:
        daily = http.get("/today").json()
        moves = msgspec.to_builtins(solvers.solve(deal(GAMES["wasp"], daily["seed"]), 60).moves)
        body = {"moves": [move | {"at_ms": 1000} for move in moves]}
        win = http.post(
            f"/{daily['day']}/wins", json=body, headers={"Authorization": f"Bearer {token}"}
        )
    assert run("Cy", "Bo") == [f"  1. {win.json()['score']:>6}  Bo", "Yet to win: Ada, Cy"]
