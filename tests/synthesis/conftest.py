from functools import partial

import pytest

from cwm.runtime.kernels import check_kernel
from cwm.runtime.searcher import Searcher
from support.synthesis import shorten_checks


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    shorten_checks(monkeypatch)


@pytest.fixture
def no_compiled_search(monkeypatch):
    """Kernels are compiled and checked once each, and no search is compiled around them."""
    reports = {}

    def check_once(pack, **options):
        if pack.kernel_digest not in reports:
            reports[pack.kernel_digest] = check_kernel(pack, **options)
        return reports[pack.kernel_digest]

    monkeypatch.setattr("cwm.synthesis.kernel.check_kernel", check_once)
    monkeypatch.setattr("cwm.synthesis.kernel.measure_speed", lambda pack, seconds: 1.0)
    monkeypatch.setattr("cwm.validation.games.Searcher", partial(Searcher, tier="python"))
