import os
import signal
import time
from contextlib import suppress

import pytest
from hypothesis import settings

KEPT_SECONDS = 24 * 3600

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


# A background job ignores Ctrl-C, and so would the commands that some tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory, pytestconfig):
    """One cache for the whole run, so that each kernel compiles once.

    Machine code is kept for later runs too, since its key covers all the source that it came
    from. `pytest --cache-clear` starts cold.
    """
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    folder.mkdir(exist_ok=True)
    if hasattr(pytestconfig, "cache"):
        kept = pytestconfig.cache.mkdir("compiled")
        with suppress(OSError):  # another worker came first
            (folder / "compiled").symlink_to(kept)
            for file in kept.iterdir():
                if time.time() - file.stat().st_mtime > KEPT_SECONDS:
                    file.unlink()
    return folder


@pytest.fixture(scope="session", autouse=True)
def clean_environment(shared_cache, tmp_path_factory):
    """No test sees the user's keys, games or cache."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "ANTHROPIC_", "CWM_")):
                patch.delenv(name)
        patch.setenv("CWM_CACHE_DIR", str(shared_cache))
        patch.setenv("CWM_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def quick_waits(monkeypatch):
    monkeypatch.setattr("cwm.llm.patience.SECOND", 0.0002)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CWM_DATA_DIR", str(tmp_path / "cwm-data"))
