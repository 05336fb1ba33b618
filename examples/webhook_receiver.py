"""Receive winnable's webhooks, and announce each board's winner.

export WINNABLE_WEBHOOK_SECRET=whsec_$(openssl rand -base64 32)
uv run python examples/webhook_receiver.py 9000 &
WINNABLE_WEBHOOK_URL=http://127.0.0.1:9000 uv run winnable serve
"""

import argparse
import os
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from standardwebhooks import Webhook, WebhookVerificationError

MOST_BYTES = 1 << 20


class Receiver(BaseHTTPRequestHandler):
    timeout = 10
    webhook: Webhook
    # An event may come twice. A real receiver keeps these in its database.
    announced: set[str]

    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("content-length", 0)), MOST_BYTES))
        try:
            event = self.webhook.verify(body, dict(self.headers))
        except WebhookVerificationError:
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        if event["id"] not in self.announced and (news := announcement(event)):
            print(news, flush=True)
            self.announced.add(event["id"])
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()


def announcement(event: dict[str, Any]) -> str | None:
    if event["type"] not in ("board.final", "board.corrected"):
        return None
    board = event["data"]
    opening = "Correction: " if event["type"] == "board.corrected" else ""
    if not board["top"]:
        return f"{opening}Nobody won {board['game']} in {board['period']}."
    winner = board["top"][0]
    return (
        f"{opening}{winner['player']['name'] or 'A player who has left'} won {board['game']}"
        f" in {board['period']} with {winner['score']} points, first of {board['player_count']}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Announce the winners that winnable posts.")
    parser.add_argument("port", type=int, nargs="?", default=9000)
    port = parser.parse_args().port
    if not (secret := os.environ.get("WINNABLE_WEBHOOK_SECRET")):
        parser.error("set WINNABLE_WEBHOOK_SECRET, as for the server")
    Receiver.webhook, Receiver.announced = Webhook(secret), set()
    server = HTTPServer(("127.0.0.1", port), Receiver)
    print(f"Listening at http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
