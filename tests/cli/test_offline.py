"""deal, solve and verify, which need no database."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

import engine
from cli.main import main
from tests.cli.commands import WINNABLE, Running, environment_with, winnable

RANKS = "KQJT98765432A"


def run(*arguments, play=None):
    """In this process, which has the solvers loaded already."""
    data = json.dumps(play) if isinstance(play, dict) else play
    return CliRunner().invoke(main, [*map(str, arguments)], input=data, catch_exceptions=False)


def wasp(*piles, moves=()):
    columns = [{"down": [], "up": list(pile)} for pile in (*piles, *[[]] * (7 - len(piles)))]
    return {"game": "wasp", "layout": {"columns": columns, "stock": []}, "moves": list(moves)}


def move(source, target, count, **more):
    return {"type": "move", "from": source, "to": target, "count": count, **more}


HEARTS = [f"{rank}H" for rank in RANKS]
THREE_PILES = HEARTS[:4], HEARTS[4:9], HEARTS[9:]
WIN = wasp(*THREE_PILES, moves=[move(1, 0, 5, at_ms=800), move(2, 0, 4, at_ms=61500.7)])


def test_deal_draws_the_face_up_cards_and_no_other():
    layout = json.loads(run("deal", "scorpion", "abc", "--json").stdout)["layout"]
    rows = run("deal", "scorpion", "abc").stdout.splitlines()[3:10]
    letters = str.maketrans("♠♥♦♣", "SHDC")
    drawn = zip(*(row.translate(letters).replace("10", "T").split() for row in rows), strict=True)
    assert [list(pile) for pile in drawn] == [
        ["░░"] * len(column["down"]) + column["up"] for column in layout["columns"]
    ]


@pytest.mark.parametrize(
    ("game", "above", "first_row", "stock"),
    [
        ("freecell", "Cells 12 13 14 15 [ ] [ ] [ ] [ ]", "J♦ 2♦ 9♥ J♣ 5♦ 7♥ 7♣ 5♥", False),
        ("klondike-3", "Waste 11 [ ]", "A♣" + " ░░" * 6, True),
    ],
)
def test_deal_draws_the_other_piles_under_their_numbers(game, above, first_row, stock):
    drawn = " ".join(run("deal", game, "1").stdout.split())
    assert f"[♠] [♥] [♦] [♣] {above} 0 1 2" in drawn
    assert first_row in drawn
    assert ("Stock" in drawn) == stock


@pytest.mark.parametrize("command", [["verify"], ["solve", "--file"]])
def test_a_file_without_end_is_refused(command):
    result = run(*command, "/dev/zero")
    assert (result.exit_code, "over 16 MiB" in result.stderr) == (2, True)


@pytest.mark.parametrize("command", [["verify"], ["review"], ["solve", "--file"]])
@pytest.mark.parametrize("board", ["JD KD 2S 4C 3S 6D 6S\n2D KC", "4C 2C 9C", ": 4C 2C", "617"])
def test_a_board_as_text_is_told_how_to_make_a_play(command, board):
    result = run(*command, "-", play=board)
    assert result.exit_code == 2
    assert "A play is a JSON object" in result.stderr
    assert "`winnable deal freecell 617 --json`" in result.stderr


@pytest.mark.parametrize("command", [["verify"], ["solve", "--file"], ["review"]])
def test_a_play_of_unknown_rules_is_refused(command):
    refused = run(*command, "-", play=WIN | {"rules": 2})
    assert refused.exit_code == 2
    assert "Unknown version of the rules: the latest here is 1" in refused.output


def test_a_board_of_ones_own_and_a_seed_as_a_number_are_solved():
    own = json.loads(run("deal", "freecell", "617", "--json").stdout)
    del own["seed"]
    plays = own, {"game": "freecell", "seed": 617}
    solved = [run("solve", "--file", "-", "--json", play=play) for play in plays]
    assert [result.exit_code for result in solved] == [0, 0], solved[1].stderr
    by_layout, by_number = (json.loads(result.stdout) for result in solved)
    assert (by_number["seed"], by_number["verdict"]) == ("617", "won")
    assert by_number["moves"] == by_layout["moves"]


def test_deal_draws_on_a_terminal_without_unicode():
    drawn = winnable("deal", "wasp", "abc", env=environment_with() | {"PYTHONIOENCODING": "ascii"})
    assert drawn.returncode == 0
    assert drawn.stdout.count("##") == 12


@pytest.mark.parametrize("game", engine.GAMES)
def test_a_deal_in_json_is_a_play(game):
    play = engine.read_play(run("deal", game, "abc", "--json").stdout_bytes)
    assert play.layout == engine.layout_of(engine.deal(engine.GAMES[game], "abc"))


def test_the_light_commands_import_nothing_heavy():
    script = (
        "import sys; from cli.main import main\n"
        "main(['deal', 'wasp', 'a', '--json'], standalone_mode=False)\n"
        "main(['--help'], standalone_mode=False)\n"
        "sys.exit(str({'numba', 'litestar', 'asyncpg', 'redis', 'rich'} & {*sys.modules} or ''))"
    )
    assert not subprocess.run([sys.executable, "-c", script], capture_output=True).stderr.strip()


def test_verify_scores_a_win():
    result = run("verify", "-", "--json", play=WIN)
    assert result.exit_code == 0
    assert json.loads(result.stdout) == {
        "won": True,
        "score": 898,
        "move_count": 2,
        "time_ms": 61500,
    }
    assert run("verify", "-", play=WIN).stdout == "Won in 2 moves: score 898, time 1:01.500\n"


def test_a_play_saved_on_windows_and_typed_by_hand_reads_the_same(tmp_path):
    text = json.dumps(WIN, indent=2).replace("TH", "10h").replace("\n", "\r\n")
    (tmp_path / "my play.json").write_bytes(text.encode("utf-8-sig"))
    assert run("verify", tmp_path / "my play.json").stdout == run("verify", "-", play=WIN).stdout


@pytest.mark.parametrize(
    ("play", "status", "fields"),
    [
        (wasp(*THREE_PILES), 1, {"code": "not_won", "won": False, "score": 800}),
        (
            wasp(*THREE_PILES, moves=[move(1, 0, 5), move(2, 0, 1)]),
            1,
            {"code": "illegal_move", "index": 1, "reason": "does_not_fit"},
        ),
        (wasp(*THREE_PILES, moves=[move(1, 0, 5, at_ms=1.7e12)]), 1, {"code": "bad_time"}),
        (wasp(HEARTS[1:]), 2, {"code": "bad_layout"}),
        ({"game": "chess", "seed": "a"}, 2, {"code": "unknown_game"}),
        (b"", 2, {"code": "invalid_request"}),
        (b"\xff\xfe{\x00", 2, {"code": "invalid_request"}),
    ],
)
def test_verify_names_the_problem_and_exits_by_its_kind(play, status, fields):
    as_json, in_words = run("verify", "-", "--json", play=play), run("verify", "-", play=play)
    problem = json.loads(as_json.stdout)
    assert problem.items() >= fields.items()
    assert as_json.exit_code == in_words.exit_code == status
    assert in_words.stderr == f"Error: {problem['detail']}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ("deal", "[bold]\x1b[2J", "a"),
        ("deal", "wasp", "[bold]\x1b[2J"),
        ("deal", "wasp", "a", "[bold]\x1b[2J"),
        ("solve", "wasp", "fine", "[bold]\x1b[2J"),
        ("verify", "[bold]\x1b[2J"),
    ],
)
def test_what_the_user_typed_comes_back_as_plain_text(arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert r"[bold]\x1b[2J" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "wasp a --seconds nan",
        "wasp a --seconds -1",
        "wasp a --seconds inf",
        "wasp a --shorten nan",
        "wasp a --jobs 0",
        "wasp",
        "wasp a --file -",
    ],
)
def test_solve_refuses_senseless_arguments(arguments):
    result = run("solve", *arguments.split(), play=WIN)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Usage:" in result.stderr


def test_solve_prints_plays_in_the_order_asked_and_its_wins_verify():
    seeds = [f"order-{number}" for number in (3, 1, 4, 1, 5, 9)]
    lines = run("solve", "wasp", *seeds, "--jobs", 3, "--json").stdout.splitlines()
    plays = [json.loads(line) for line in lines]
    assert [play["seed"] for play in plays] == seeds
    assert "won" in {play["verdict"] for play in plays}
    for play in plays:
        assert (run("verify", "-", play=play).exit_code == 0) == (play["verdict"] == "won")


def test_solve_goes_on_from_the_moves_of_a_file():
    begun = [move(2, 3, 1, at_ms=5), {"type": "undo", "at_ms": 9}, move(1, 0, 5, at_ms=12)]
    result = run("solve", "--file", "-", "--json", play=wasp(*THREE_PILES, moves=begun))
    assert json.loads(result.stdout)["moves"][:3] == begun
    assert run("verify", "-", play=result.stdout).exit_code == 0


def test_solve_gives_a_finished_game_back():
    play = json.loads(run("solve", "--file", "-", "--json", play=WIN).stdout)
    assert (play["verdict"], play["moves"]) == ("won", WIN["moves"])


def test_solve_without_time_does_not_claim_a_loss():
    play = json.loads(run("solve", "spider-4", "a", "--seconds", 0, "--json").stdout)
    assert (play["verdict"], play["moves"]) == ("unknown", [])


def test_solve_streams_and_stops_on_ctrl_c(tmp_path):
    seeds = ["first"] + [f"later-{number}" for number in range(2000)]
    arguments = ("solve", "spider-4", *seeds, "--seconds", 0.5, "--jobs", 2, "--json")
    with Running(environment_with(), tmp_path, *arguments) as solve:
        solve.wait_for('"first"')
        solve.process.send_signal(signal.SIGINT)
        assert solve.process.wait(10) == 130
    assert "Traceback" not in solve.output


def test_progress_goes_to_the_terminal_and_plays_to_the_pipe():
    screen, terminal = pty.openpty()
    command = [WINNABLE, "solve", "wasp", "a", "b", "--seconds", "1", "--json"]
    env = environment_with() | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=env) as solve:
        os.close(terminal)
        shown = b""
        # Linux ends a closed terminal with an error.
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        assert [json.loads(line)["seed"] for line in solve.stdout] == ["a", "b"]
    os.close(screen)
    assert b"Solving" in shown
    assert b"2/2" in shown
