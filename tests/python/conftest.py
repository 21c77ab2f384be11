import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keeps the tests, and the processes they start, apart from the user's cache and settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("POLYLOOM_")]:
            patch.delenv(name)
        patch.setenv("POLYLOOM_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
