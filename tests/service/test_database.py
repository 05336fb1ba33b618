import asyncio

from service.stores.database import Database


async def test_closing_lets_a_connection_in_use_come_back(stores):
    taken = asyncio.Event()

    async def use(database):
        async with database.connection() as connection:
            taken.set()
            return await connection.fetchval("SELECT 1")

    async with Database(stores.database_url).connected() as database:
        using = asyncio.create_task(use(database))
        await taken.wait()
    assert await using == 1


async def test_closing_cuts_off_a_connection_that_never_comes_back(stores):
    async with Database(stores.database_url).connected() as database:
        held = database.connection()
        raw = (await held.__aenter__())._con
    assert raw.is_closed()
