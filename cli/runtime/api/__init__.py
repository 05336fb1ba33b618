"""One API process, on a listening socket that it inherits: `python -m cli.runtime.api FD`."""

import gc
import socket

import uvicorn
from litestar.types import ASGIApp

from cli.runtime.listener import BACKLOG, DRAIN_SECONDS
from cli.runtime.protocol import LimitedHttp, allow_more_connections
from service.runtime.logs import configure_logging
from service.settings import load_settings

OBJECTS_BETWEEN_COLLECTIONS = 20_000


def serve_api(app: ASGIApp, descriptor: int) -> None:
    configure_logging()
    allow_more_connections()
    config = uvicorn.Config(
        app,
        loop="uvloop",
        http=LimitedHttp,
        ws="none",
        lifespan="on",
        backlog=BACKLOG,
        timeout_keep_alive=load_settings().keep_alive_seconds,
        timeout_graceful_shutdown=DRAIN_SECONDS,
        server_header=False,
        # The service writes its own access log, and knows which proxies to trust.
        access_log=False,
        proxy_headers=False,
        log_config=None,
        log_level="warning",
    )
    # What exists by now lasts as long as the process, so no collection need walk it again.
    gc.freeze()
    # A batch of pages or wins makes thousands of objects, which die together with no collection.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    uvicorn.Server(config).run([socket.socket(fileno=descriptor)])
