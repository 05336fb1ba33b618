"""Logs go to standard error: JSON lines, or readable ones on a terminal."""

import logging
import re
import sys
from datetime import UTC, datetime
from typing import Any

import msgspec
import structlog
from structlog.typing import EventDict, Processor

# Postgres quotes the failing row here, and a row may hold a future seed.
_ROW_DETAIL = re.compile(r"^DETAIL: .*$", re.MULTILINE)
_encoder = msgspec.json.Encoder(enc_hook=repr)


def configure_logging() -> None:
    steps: list[Processor] = [
        structlog.processors.add_log_level,
        _with_time,
        structlog.processors.format_exc_info,
        _without_rows,
        _renderer(),
    ]
    structlog.configure(
        processors=steps,
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler(sys.stderr)
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *steps]
        )
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)


def _renderer() -> Processor:
    if sys.stderr.isatty():
        # Quoting strings keeps users' text from acting as terminal escapes.
        return structlog.dev.ConsoleRenderer(
            repr_native_str=True,
            sort_keys=False,
            exception_formatter=structlog.dev.plain_traceback,
        )
    return lambda _logger, _method, event: _encoder.encode(event).decode()


def _with_time(_logger: Any, _method: str, event: EventDict) -> EventDict:
    """msgspec writes an instant several times as fast as structlog's TimeStamper."""
    event["timestamp"] = msgspec.to_builtins(datetime.now(UTC))
    return event


def _without_rows(_logger: Any, _method: str, event: EventDict) -> EventDict:
    if "exception" in event:
        event["exception"] = _ROW_DETAIL.sub("DETAIL: (left out)", event["exception"])
        event["event"] = _ROW_DETAIL.sub("", str(event["event"]))
    return event
