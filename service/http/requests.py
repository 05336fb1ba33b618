"""Reading a request: its body, its query and its sender."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any, Generic, TypeVar, cast

import litestar
import msgspec

from service.problems import Problem

MAX_BODY_BYTES = 1024 * 1024
BODY_SECONDS = 10
# One subscriber usually holds a whole IPv6 network of this size.
IPV6_SUBSCRIBER_BITS = 64

Request = litestar.Request[Any, Any, Any]
Network = IPv4Network | IPv6Network
Shape = TypeVar("Shape")


@dataclass(frozen=True)
class RawBody(Generic[Shape]):
    """A body that has arrived, for a route that has checks to make before it parses it."""

    content: bytearray
    shape: type[Shape]

    def parse(self) -> Shape:
        return decode_body(self.content, self.shape)


def header(request: Request, name: bytes) -> str | None:
    for key, value in request.scope["headers"]:
        if key == name:
            return value.decode("latin-1")
    return None


def decode_body(body: bytearray, shape: type[Shape]) -> Shape:
    """As JSON, whatever the Content-Type says. No body reads as `{}`."""
    try:
        return msgspec.json.decode(body.decode("utf-8-sig") or "{}", type=shape)
    except UnicodeDecodeError:
        raise Problem("invalid_request", "The body is not UTF-8 text.", path="$") from None
    except RecursionError:
        raise Problem("invalid_request", "The body is nested too deeply.", path="$") from None
    except msgspec.DecodeError as error:
        raise _invalid(str(error)) from None


def read_query(request: Request, shape: type[Shape]) -> Shape:
    values = {}
    if request.scope["query_string"]:
        given, lists = request.query_params, _list_fields(cast(type, shape))
        values = {name: given.getall(name) if name in lists else given[name] for name in set(given)}
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid(str(error).replace("`$.", "`"), root="") from None


@cache
def _list_fields(shape: type) -> set[str]:
    """The parameters that may be repeated."""
    struct = msgspec.inspect.type_info(shape)
    assert isinstance(struct, msgspec.inspect.StructType)
    kinds = {
        field.encode_name: field.type.type
        if isinstance(field.type, msgspec.inspect.Metadata)
        else field.type
        for field in struct.fields
    }
    return {
        name for name, kind in kinds.items() if isinstance(kind, msgspec.inspect.CollectionType)
    }


def sender_address(request: Request, trusted_proxies: Sequence[Network]) -> str:
    """The nearest address that is not one of the operator's own proxies."""
    forwarded = ",".join(request.headers.getall("x-forwarded-for", [])).split(",")
    sender = "unknown"
    for hop in [request.client.host if request.client else "", *reversed(forwarded)]:
        try:
            address = ip_address(_without_port(hop.strip()))
        except ValueError:
            break
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        bits = min(address.max_prefixlen, IPV6_SUBSCRIBER_BITS)
        sender = str(ip_network((address.packed, bits), strict=False))
        if not any(address in network for network in trusted_proxies):
            break
    return sender


def _without_port(hop: str) -> str:
    match = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", hop)
    return (match[1] or match[2]) if match else hop


async def receive_body(request: Request) -> bytearray:
    body = bytearray()
    _check_size(int(header(request, b"content-length") or 0))
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while True:
                message = await request.receive()
                if message["type"] != "http.request":
                    raise Problem("invalid_request", "The body was cut short.", path="$")
                body += message.get("body", b"")
                _check_size(len(body))
                if not message.get("more_body"):
                    return body
    except TimeoutError:
        raise Problem("too_slow", f"The body took over {BODY_SECONDS} s to arrive.") from None


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Problem("too_large", "The body is over 1 MiB.")


def _invalid(message: str, root: str = "$") -> Problem:
    cause, at, place = message.rpartition(" - at `")
    cause, path = (cause, place.rstrip("`")) if at else (message, root)
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", cause):
        path = f"{path}.{missing[1]}".lstrip(".")
    # msgspec quotes a wrong value whole, however long.
    return Problem("invalid_request", f"{cause[:200]} - at `{path}`", path=path)
