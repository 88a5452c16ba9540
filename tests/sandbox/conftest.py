import pytest

from cwm_sandbox import Worker

GUEST = "support.sandbox_guest"


class Guest(Worker):
    """A worker that runs snippets of code."""

    def __init__(self, **options):
        super().__init__([GUEST], **options)

    def run(self, code, *, timeout=30, **names):
        return self.call(f"{GUEST}:run", {"code": code, **names}, timeout=timeout)


@pytest.fixture
def start():
    started = []

    def start(**options):
        started.append(Guest(**options))
        return started[-1]

    yield start
    for worker in started:
        worker.close()


@pytest.fixture
def worker(start):
    return start()


@pytest.fixture
def switch_off(monkeypatch):
    return lambda *names: monkeypatch.setenv("CWM_TEST_SANDBOX_WITHOUT", ",".join(names))


@pytest.fixture(params=["as found", "without Landlock"])
def either_kernel(request, switch_off):
    if request.param == "without Landlock":
        switch_off("landlock")
