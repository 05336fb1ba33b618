"""Before the close, nothing tells a hidden card or a seed."""

import re
from datetime import timedelta
from random import Random

import msgspec
import pytest
from structlog.testing import capture_logs

from engine import GAMES, Deal, IllegalMove, Move, Table, Undo, deal, layout_of, replay
from engine.cards import FACE_DOWN
from service.deals.pool import SolvedDeal
from service.progress import progress
from service.tournaments.staff_shapes import NewTournament
from tests.service.site import METRICS_TOKEN, Someone
from tests.staff.office import Office
from tests.tournaments.cup import Cup, answer, do_duties
from tests.tournaments.ready import LEAGUE, REWARDS, Ready, asked_for, give_deal

# How many of the hidden cards change places, in each round.
MIXED = (200, 4)
REQUESTS = 25
TWIN = "twin-"


@pytest.fixture
async def site(open_site):
    return await open_site(filled=False, games=tuple(GAMES))


def deal_or_twin(game, seed):
    """The twin of a seed looks the same, and has some of its hidden cards mixed."""
    table = deal(game, seed.removeprefix(TWIN))
    if not seed.startswith(TWIN):
        return table
    seen, random = game.seen(table), Random(seed)
    piles = [bytearray(pile) for pile in (*table.down, *table.up, table.stock)]
    hidden = [
        (number, height)
        for number, pile in enumerate((*seen.down, *seen.up, seen.stock))
        for height, card in enumerate(pile)
        if card == FACE_DOWN[0]
    ]
    places = random.sample(hidden, min(len(hidden), int(seed.rpartition("-")[2])))
    cards = [piles[number][height] for number, height in places]
    for (number, height), card in zip(places, cards[1:] + cards[:1], strict=True):
        piles[number][height] = card
    count, mixed = len(table.down), list(map(bytes, piles))
    return Table(game, mixed[:count], mixed[count:-1], mixed[-1], table.tally)


def some_moves(table, random):
    """Mostly legal on this table, also with cards that only a cheat would know by then."""
    table, moves, piles = table.copy(), [], len(table.up) + 1
    for _ in range(random.choice([1, 1, 2, 3, 5])):
        legal = [*table.legal_moves(), *[Undo()] * bool(table.move_count)]
        if not legal or random.random() < 0.15:
            wild = Move(random.randrange(piles), random.randrange(piles), random.randint(1, 3))
            return [*moves, random.choice([wild, wild, Deal(), Undo()])]
        moves.append(Deal() if Deal() in legal and random.random() < 0.2 else random.choice(legal))
        table.play(moves[-1])
    return moves


def guess_after(tables, moves, random):
    """If the moves would bring a differing card into view, a move more that may need that card."""
    try:
        one, other = [replay(table.copy(), moves) for table in tables]
    except IllegalMove:
        return []
    if layout_of(one.as_seen()) == layout_of(other.as_seen()):
        return []
    in_other = set(other.legal_moves())
    only_there = [move for move in one.legal_moves() if move not in in_other]
    return [random.choice(only_there or [Undo()])]


def comparable(response):
    body = {
        name: each for name, each in response.json().items() if name not in ("seal", "request_id")
    }
    return response.status_code, body


async def cup_of(site, game, prefix):
    asked = msgspec.convert(asked_for([game.name] * len(MIXED), site.clock.now), NewTournament)
    made = await site.backend.organiser.create(asked, "tests")
    seeds = [f"{prefix}{game.name}-{mixed}" for mixed in MIXED]
    for number, seed in enumerate(seeds):
        await give_deal(site.database, made.id, number, SolvedDeal(game, seed, [], 1, 1))
    return Cup(site, Ready(str(made.id), seeds, wins=[]))


async def test_deals_that_differ_only_in_hidden_cards_get_the_same_answers(site, monkeypatch):
    monkeypatch.setattr(progress, "deal", deal_or_twin)
    ada, random = await site.guest(), Random(1)
    for game in GAMES.values():
        cups, outcomes = [await cup_of(site, game, prefix) for prefix in ("", TWIN)], set()
        hides_cards = not deal(game, "any").is_open
        for number in range(len(MIXED)):
            tables = [deal_or_twin(game, cup.ready.seeds[number]) for cup in cups]
            one, other = [await cup.start(ada, number) | {"seal": None} for cup in cups]
            assert one == other, game.name
            assert ("??" in str(one)) == hides_cards
            assert (tables[0].piles != tables[1].piles) == hides_cards
            length = 0
            for _ in range(REQUESTS):
                moves = some_moves(random.choice(tables), random)
                moves += guess_after(tables, moves, random)
                after = length if random.random() < 0.9 else random.randint(0, length + 1)
                request = ada, after, msgspec.to_builtins(moves), number
                one, other = [
                    comparable(await cup.send(*request, legal_moves=True)) for cup in cups
                ]
                outcomes.add(one[1].get("code"))
                assert one == other, (game.name, number, after, moves)
                if one[0] == 200 and after == length:
                    length += len(moves)
                    tables = [replay(table, moves) for table in tables]
                if random.random() < 0.1:
                    reads = [await cup.read(f"/rounds/{number}", ada) for cup in cups]
                    assert comparable(reads[0]) == comparable(reads[1]), game.name
        assert outcomes >= {None, "illegal_move"}, game.name
        assert ("unseen_card" in outcomes) == hides_cards, game.name


async def test_no_route_event_export_or_log_line_has_the_seed_before_the_close(site):
    async def everything():
        """Each GET route of the API reference, as everybody, with real names in its path."""
        names = {"id": cup.id, "player": bo.id, "n": "1", "number": "1", "game": "wasp"}
        texts = []
        for path, methods in (await site.get("/openapi.json"))["paths"].items():
            if operation := methods.get("get"):
                real = {each["name"]: each.get("example") for each in operation["parameters"]}
                real |= names | ({"id": bo.id} if "/admin/players/" in path else {})
                url = re.sub(r"{(\w+)}", lambda found, real=real: real[found[1]], path)
                senders = (office.key,) if "/admin/" in path else (ada, bo)
                for who in (Someone("", METRICS_TOKEN),) if path == "/metrics" else senders:
                    texts.append((await site.http.get(url, headers=who.headers)).text)
        texts.append((await cup.read("/rounds/0", bo, player=ada.id)).text)
        return "\n".join(texts)

    with capture_logs() as lines:
        office, ada, bo = await Office.of(site), await site.guest(), await site.guest()
        cup = await Cup.make(site, ["wasp", "klondike-1"], league=LEAGUE, rewards=REWARDS)
        seeds, line = cup.ready.seeds, cup.ready.wins[1]
        sent = [await cup.enter(ada), await cup.win(ada), await cup.start(bo, 1)]
        sent.append(await cup.play(bo, line[:9], number=1))
        for after, moves in [(9, [{"type": "deal"}] * 2), (3, line), (9, [{"type": "jump"}])]:
            sent.append(answer(await cup.send(bo, after, moves, 1), 400, 409, 422))
        sent.append(
            await office.act(f"/tournaments/{cup.id}", "void_round", player=ada.id, round=0)
        )
        await do_duties(site)
        site.clock.now += timedelta(hours=23)
        before = f"{sent} {await everything()}"

    assert cup.path in str(lines)
    assert '"tournament.opened"' in before
    assert '"void_round"' in before
    assert [seed for seed in seeds if seed in before or seed in str(lines)] == []
    mine = await cup.get("/rounds/1", bo)
    staffs = await office.get(f"/tournaments/{cup.id}/players/{bo.id}/rounds/1")
    assert {name: staffs[name] for name in staffs.keys() - {"started_at", "flags"}} == mine

    site.clock.now += timedelta(hours=1)
    after = await everything()
    assert [seed for seed in seeds if seed in after] == seeds
