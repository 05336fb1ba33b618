"""An app for each test. Building Litestar's routing table would be most of a short test's work."""

from contextlib import contextmanager
from unittest.mock import patch

from service import app as factory

_new_litestar = factory._App
# Litestar apps that no test is using.
_spare = []


@contextmanager
def lent_app(backend):
    """As `app_for`, but the handlers and the state are put into an earlier test's routing table."""
    litestar = _spare.pop() if _spare else None

    def fit(routers, **options):
        nonlocal litestar
        litestar = litestar or _new_litestar(routers, **options)
        litestar.state = options["state"]
        kept, wanted = _routes_in([litestar]), _routes_in(routers)
        assert kept.keys() == wanted.keys()
        for key, route in wanted.items():
            vars(kept[key]).update(vars(route))
        return litestar

    with patch.object(factory, "_App", fit):
        app = factory.app_for(backend)
    yield app
    _spare.append(litestar)


def _routes_in(routers):
    return {
        (path.path, *handler.http_methods): handler.opt["route"]
        for router in routers
        for path in router.routes
        for handler in path.route_handlers
        if "route" in handler.opt
    }
