import asyncio

from service.stores.batches import LARGEST_BATCH, Batches


async def test_questions_share_a_call_and_keep_their_own_answers():
    sizes = []

    async def double(numbers):
        sizes.append(len(numbers))
        return [2 * number for number in numbers]

    numbers = range(LARGEST_BATCH + 1)
    assert await asyncio.gather(*map(Batches(double).ask, numbers)) == [2 * n for n in numbers]
    assert sizes == [LARGEST_BATCH, 1]


async def test_one_failure_empties_the_queue_and_the_next_caller_tries_again():
    failures = [TimeoutError()]

    async def echo(questions):
        if failures:
            raise failures.pop()
        return questions

    batches = Batches(echo)
    answers = await asyncio.gather(*map(batches.ask, range(1000)), return_exceptions=True)
    assert {type(answer) for answer in answers} == {TimeoutError}
    assert await batches.ask(7) == 7
