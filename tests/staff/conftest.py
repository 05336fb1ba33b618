import pytest

from tests.service.conftest import open_site, site  # noqa: F401
from tests.staff.office import Office


@pytest.fixture
async def office(site):  # noqa: F811
    return await Office.of(site)
