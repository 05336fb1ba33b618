"""Tables for tests: drawn as text, or scattered at random."""

from engine import GAMES, Table, layout_of
from engine.cards import RUNS, SUITS, parse_card

# The games of columns alone, whose tables `board` and `scattered` make.
COLUMN_GAMES = [name for name, game in GAMES.items() if not game.other_piles]


def pile(text):
    """Cards by name, bottom first; `KS..9S` stands for the run between the two."""
    cards = bytearray()
    for word in text.split():
        first, _, last = word.partition("..")
        cards += bytes(range(parse_card(first), parse_card(last or first) - 1, -1))
    return bytes(cards)


def board(game, drawing="", stock="", rest=None):
    """A line is a column: face-down cards, a bar, face-up cards. `-` is an empty column, and so
    is each one left out.

    The cards that the drawn runs lack go face down under column `rest`, by default the last one
    drawn, so that a drawing needs only the cards that matter.
    """
    game = GAMES.get(game, game)
    lines = [line.strip(" -").rpartition("|") for line in drawing.strip().splitlines()]
    blank = [b""] * (len(game.opening) - len(lines))
    down = [pile(line[0]) for line in lines] + blank
    up = [pile(line[2]) for line in lines] + blank
    drawn = b"".join([*down, *up, pile(stock)])
    rest = len(lines) - 1 if rest is None else rest
    for run in RUNS:
        copies = max(map(drawn.count, run))
        lacking = b"".join(bytes([card]) * (copies - drawn.count(card)) for card in run)
        down[rest] = lacking + down[rest]
    return Table(game, down, up, pile(stock))


def showing(table):
    """Each column's face-up cards, without the empty columns on the right."""
    return ", ".join(" ".join(column.up) or "-" for column in layout_of(table).columns).rstrip(
        "-, "
    )


def position(table):
    return table.down, tuple(table.up), table.stock


def scattered(game, rng, *, runs, cuts, spaces=0, deals=0, hidden=0):
    """Some of the game's runs, cut in pieces and heaped at random on all but `spaces` columns."""
    game = GAMES[game]
    cards = [card for suit in rng.sample(game.suits, runs) for card in RUNS[SUITS.index(suit)]]
    stock = bytes(cards.pop(rng.randrange(len(cards))) for _ in range(deals * game.deal_size))
    edges = sorted(rng.sample(range(1, len(cards)), min(cuts, len(cards) - 1)))
    pieces = [bytes(cards[a:b]) for a, b in zip([0, *edges], [*edges, None], strict=True)]
    rng.shuffle(pieces)
    columns = [b""] * len(game.opening)
    used = rng.sample(range(len(columns)), len(columns) - spaces)
    for index, piece in enumerate(pieces):
        columns[used[index] if index < len(used) else rng.choice(used)] += piece
    depths = [rng.randint(0, hidden) for _ in columns]
    down = [column[:depth] for column, depth in zip(columns, depths, strict=True)]
    up = [column[depth:] for column, depth in zip(columns, depths, strict=True)]
    return Table(game, down, up, stock)
