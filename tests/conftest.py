import numpy  # noqa: F401  # its BLAS must be loaded before it can be limited
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
threadpool_limits(1, "blas")  # or the workers' threads would spin against each other
