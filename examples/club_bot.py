"""Run a club for the members of a chat, and print the week's board.

    uv run python examples/club_bot.py Ada Bo Cy

Each name gets a guest, whose token the bot keeps in a file. The bot's own client would play with
those tokens. Anyone else can join by the link.
"""

import argparse
import json
from datetime import date
from pathlib import Path
from typing import Any

import httpx


class Bot:
    def __init__(self, url: str, file: Path) -> None:
        self._http = httpx.Client(base_url=f"{url}/v1")
        self._file = file
        self._kept = json.loads(file.read_text()) if file.exists() else {"tokens": {}}

    def enrol(self, names: list[str]) -> Any:
        """Answers the club. Its first member owns it, and reads its board for the bot."""
        tokens = self._kept["tokens"]
        for name in names:
            if name not in tokens:
                tokens[name] = self._ask("POST", "/players", None, json={"name": name})["token"]
                self._save()
        if "club" not in self._kept:
            made = self._ask("POST", "/clubs", self._owner, json={"name": "Chat club"})
            self._kept["club"] = made["id"]
            self._save()
        club = self._ask("GET", f"/clubs/{self._kept['club']}", self._owner)
        for name in names:
            self._ask("POST", "/clubs/join", tokens[name], json={"invite": club["invite"]})
        return club

    def weeks_board(self) -> list[str]:
        today = date.fromisoformat(self._ask("GET", "/dailies", None)["items"][0]["day"])
        week, club = f"{today:%G-W%V}", self._kept["club"]
        board = self._every(f"/leaderboards/all/{week}", club=club)
        winners = {item["player"]["id"] for item in board}
        members = self._every(f"/clubs/{club}/members")
        waiting = [member["name"] for member in members if member["id"] not in winners]
        return [
            f"Week {week}, all games",
            *(f"{item['rank']:>3}. {item['score']:>6}  {item['player']['name']}" for item in board),
            *([f"Yet to win: {', '.join(waiting)}"] if waiting else []),
        ]

    @property
    def _owner(self) -> str:
        return next(iter(self._kept["tokens"].values()))

    def _every(self, path: str, **query: str) -> list[Any]:
        page = self._ask("GET", path, self._owner, params=query)
        items = page["items"]
        while page["next"]:
            page = self._ask("GET", path, self._owner, params=query | {"cursor": page["next"]})
            items += page["items"]
        return items

    def _ask(self, method: str, path: str, token: str | None, **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        answer = self._http.request(method, path, headers=headers, **options)
        if answer.is_error:
            raise SystemExit(f"{method} {path}: {answer.text}")
        return answer.json()

    def _save(self) -> None:
        self._file.touch(mode=0o600)
        self._file.write_text(json.dumps(self._kept))


def main() -> None:
    parser = argparse.ArgumentParser(description="Run a club, and print the week's board.")
    parser.add_argument("names", nargs="+", help="the chat's members")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--file", type=Path, default=Path("club-bot.json"), help="for the tokens")
    given = parser.parse_args()
    url = given.url.rstrip("/")
    bot = Bot(url, given.file)
    try:
        club = bot.enrol(given.names)
        print(*bot.weeks_board(), f"Join at {url}/#/join/{club['invite']}", sep="\n")
    except httpx.TransportError as error:
        raise SystemExit(f"No server answers at {url}: {error}") from None


if __name__ == "__main__":
    main()
