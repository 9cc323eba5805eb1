import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy  # noqa: F401  # its BLAS must be loaded before it can be limited
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
threadpool_limits(1, "blas")  # or the workers' threads would spin against each other


@pytest.fixture(scope="session")
def run_async():
    """Run a coroutine in a thread, since Playwright keeps an event loop going in this one."""
    with ThreadPoolExecutor(1) as pool:
        yield lambda coroutine: pool.submit(asyncio.run, coroutine).result()
