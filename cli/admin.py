"""`winnable admin`: moderation, support and repairs."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import datetime
from typing import TypeVar
from uuid import UUID

import click
import msgspec

from cli.runtime import CannotRun, servers
from cli.text import printable
from service.backend import Backend
from service.problems import Problem
from service.runtime.logs import configure_logging
from service.settings import load_settings
from service.staff.shapes import Role
from service.stores.migrations import MigrationError
from service.stores.redis_link import RedisAway
from service.wins.shapes import Win

T = TypeVar("T")

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_win_argument = click.argument("win", type=click.UUID)
_player_argument = click.argument("player_id", metavar="ID", type=click.UUID)


@click.group()
def admin() -> None:
    """Moderate wins and players; back up and restore."""


@admin.command()
@click.option("--limit", type=click.IntRange(1, 100_000), default=1000, show_default=True)
@_json_option
def held(limit: int, as_json: bool) -> None:
    """List the wins that wait for approval, oldest first, leaving out banned players'."""
    wins = _run(lambda backend: backend.moderation.held(limit + 1))
    if len(wins) > limit:
        del wins[limit:]
        click.echo(f"These are the oldest {limit:,}; --limit shows more.", err=True)
    if as_json:
        click.echo(msgspec.json.encode(wins))
    elif wins:
        _print_wins(wins)
    else:
        click.echo("No win is held.")


@admin.command()
@_win_argument
def approve(win: UUID) -> None:
    """Rank a held or late win, or one voided by mistake."""
    was = _run(lambda backend: backend.moderation.approve(win))
    click.echo(f"Win {win} is ranked; it was {was.status}.")


@admin.command()
@_win_argument
def void(win: UUID) -> None:
    """Strike a win. The player's next best takes its place."""
    was = _run(lambda backend: backend.moderation.void(win))
    click.echo(f"Win {win} is void; it was {was.status}.")


@admin.command()
@_player_argument
@_json_option
def player(player_id: UUID, as_json: bool) -> None:
    """Show a player, their wins, and what operators have done."""
    dossier = _run(lambda backend: backend.moderation.dossier(player_id))
    if as_json:
        click.echo(msgspec.json.encode(dossier))
        return
    who = dossier.player
    kind = ("guest" if who.guest else "signed in") + (", banned" if who.banned else "")
    click.echo(f"{printable(who.name)} ({kind}), {who.id}, since {_instant(who.created_at)}\n")
    if dossier.wins:
        _print_wins(dossier.wins)
    else:
        click.echo("No wins.")
    if dossier.log:
        click.echo()
        rows = ((_instant(line.at), line.action, line.win_id or "") for line in dossier.log)
        _print_table(("at", "action", "win"), rows)


@admin.command()
@_player_argument
def token(player_id: UUID) -> None:
    """Print a new token for a player who lost theirs. All their old tokens stop working."""
    click.echo(_run(lambda backend: backend.moderation.replace_tokens(player_id)))


@admin.command()
@_player_argument
def ban(player_id: UUID) -> None:
    """Take a player off every board, and refuse their wins."""
    _run(lambda backend: backend.moderation.set_banned(player_id, True))
    click.echo(f"Player {player_id} is banned.")


@admin.command()
@_player_argument
def unban(player_id: UUID) -> None:
    """Lift a ban, which brings the player's ranks back."""
    _run(lambda backend: backend.moderation.set_banned(player_id, False))
    click.echo(f"Player {player_id} is not banned.")


@admin.command()
@_player_argument
@click.argument("name", required=False)
def rename(player_id: UUID, name: str | None) -> None:
    """Replace a player's name, with a friendly one unless NAME is given."""
    name = _run(lambda backend: backend.moderation.rename(player_id, name))
    click.echo(f"Player {player_id} is now {printable(name)}.")


@admin.command()
@_player_argument
@click.confirmation_option(prompt="Erase the player and all their wins for good?")
def delete(player_id: UUID) -> None:
    """Erase a player, as if they had asked through the API."""

    async def erase(backend: Backend) -> None:
        await backend.moderation.player(player_id)
        await backend.accounts.delete(player_id, jwt_issued_at=None)

    _run(erase)
    click.echo(f"Player {player_id} is erased.")


@admin.command()
@click.argument("name")
@click.option("--role", type=click.Choice([role.value for role in Role], case_sensitive=False))
@click.option("--revoke", is_flag=True, help="End NAME's key.")
def key(name: str, role: str | None, revoke: bool) -> None:
    """Print a new staff key for the console at /admin and for /v1/admin. It is shown this once.

    A read key only looks. A support key also acts on players and wins. An owner key also changes
    the calendar and deletes players.
    """
    if revoke:
        _run(lambda backend: backend.keys.revoke(name))
        click.echo(f"The key of {printable(name)} is revoked.")
    elif role:
        click.echo(_run(lambda backend: backend.keys.create(name, Role(role))))
    else:
        raise click.UsageError("Give --role for a new key, or --revoke to end one.")


@admin.command()
@_json_option
def keys(as_json: bool) -> None:
    """List the staff keys, without the keys themselves."""
    found = _run(lambda backend: backend.keys.all())
    if as_json:
        click.echo(msgspec.json.encode(found))
    elif found:
        rows = (
            (k.name, k.role, _instant(k.created_at), _instant(k.revoked_at) if k.revoked_at else "")
            for k in found
        )
        _print_table(("name", "role", "created", "revoked"), rows)
    else:
        click.echo("There is no key. Make one: winnable admin key NAME --role owner")


@admin.command()
def rebuild() -> None:
    """Drop every board from Redis, and copy the current ones from Postgres again.

    It is safe while wins arrive. Older boards come back when someone asks for them.
    """

    async def rebuild_all(backend: Backend) -> None:
        games, today = backend.settings.games, backend.dailies.today()
        async for board, entries in backend.leaderboards.rebuild_all(games, today):
            outcome = "rebuilt by the server" if entries is None else f"{entries:,} players"
            click.echo(f"{board.game} {board.period}: {outcome}")

    _run(rebuild_all)


def _run(action: Callable[[Backend], Awaitable[T]]) -> T:
    async def run(backend: Backend) -> T:
        async with backend.running():
            return await action(backend)

    configure_logging()
    with servers(load_settings()) as settings:
        try:
            return asyncio.run(run(Backend(settings)))
        except (Problem, MigrationError) as error:
            raise CannotRun(str(error)) from None
        except RedisAway:
            raise CannotRun("Redis is not answering.") from None


def _print_wins(wins: Iterable[Win]) -> None:
    header = "win", "game", "day", "status", "score", "moves", "seconds", "sent", "player", "name"
    _print_table(header, map(_win_row, wins))


def _win_row(win: Win) -> Sequence[object]:
    result = win.score, win.move_count, f"{win.time_ms / 1000:.1f}", _instant(win.submitted_at)
    return win.id, win.game, win.day, win.status, *result, win.player.id, win.player.name


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Never wrapped or cut, since its ids are there to be copied."""
    lines = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def _instant(instant: datetime) -> str:
    return f"{instant:%Y-%m-%dT%H:%M:%SZ}"
