"""A row of a page as Redis keeps it: a label, which has each value but the rank as a line of JSON.

A page's labels go into its JSON in one step. Making an object of each row would slow it by a tenth.
"""

from collections.abc import Sequence

import msgspec

from service.leaderboards.shapes import Standing

# A `Standing`, as msgspec writes it.
_ROW = b'{"rank":%d,"player":{"id":%b,"name":%b},"score":%b,"time_ms":%b,"win_count":%b'
_OF_A_PERIOD, _OF_A_DAY = _ROW + b"}", _ROW + b',"move_count":%b,"win_id":%b}'

_encode_lines = msgspec.json.Encoder().encode_lines


def label_of(row: Standing) -> bytes:
    values = row.player.id, row.player.name, row.score, row.time_ms, row.win_count
    return _encode_lines((*values, row.move_count, row.win_id) if row.win_id else values)


def rows_json(ranks: Sequence[int], labels: Sequence[bytes], is_day: bool) -> msgspec.Raw:
    """An array of `Standing`."""
    row = _OF_A_DAY if is_day else _OF_A_PERIOD
    # The empty line before each label is the place for its rank.
    values: list[bytes | int] = [*b"\n".join([b"", *labels]).splitlines()]
    values[:: row.count(b"%")] = ranks
    return msgspec.Raw(b"[%b]" % b",".join([row] * len(labels)) % tuple(values))
