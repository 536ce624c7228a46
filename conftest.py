"""Settings shared by the tests, the docstrings' examples and the notebooks."""

import gc
import os

import pytest
from hypothesis import settings

# The kernels that nbval starts inherit this, so a failed check fails its cell.
os.environ["LASTSEEN_STRICT"] = "1"
# The workers already use every core, and idle BLAS threads would spin on them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A worker holds millions of objects, which the default threshold would scan too often.
gc.set_threshold(200_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collectstart(collector):
    # Notebooks store no HTML. Every figure and claim also has a text form, which is compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # In a parallel run, a notebook's cells share one kernel and the site's tests share one build.
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        elif "site" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("site"))
