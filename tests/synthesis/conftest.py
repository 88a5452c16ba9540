import copy
from functools import partial

import pytest

from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.runtime.kernels import check_kernel
from cwm.runtime.searcher import Searcher
from cwm.synthesis.model.own_play import check_render
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.contract.properties import check_properties
from cwm.validation.features import check_features
from support.synthesis import shorten_checks


def once(check):
    """The same few models meet the same checks in many tests, and each check starts workers."""
    results = {}

    def remembered(pack, *args, **options):
        code = [pack.files.get(name) for name in ("model.py", "kernel.py")]
        settings = pack.settings.model_dump(exclude={"name", "description", "kernel_checked"})
        key = digest(code, settings, pack.options, args, options)
        if key not in results:
            results[key] = check(pack, *args, **options)
        return copy.deepcopy(results[key])

    return remembered


def once_a_code(check):
    """For checks whose cost is a compile: other seeds and lines would show no more here."""
    results = {}

    def remembered(pack, **options):
        if (key := pack.digest_of(*Part)) not in results:
            results[key] = check(pack, **options)
        return results[key]

    return remembered


CHECK_KERNEL, CHECK_FEATURES = once_a_code(check_kernel), once_a_code(check_features)
CHECKS = {
    "cwm.synthesis.model.own_play.check_properties": once(check_properties),
    "cwm.synthesis.model.own_play.check_render": once(check_render),
    "cwm.synthesis.model.from_games.check_render": once(check_render),
    "cwm.synthesis.model.from_rules.check_render": once(check_render),
    "cwm.synthesis.model.from_rules.unrun_lines": once(unrun_lines),
}


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    shorten_checks(monkeypatch)
    for name, check in CHECKS.items():
        monkeypatch.setattr(name, check)


@pytest.fixture
def no_compiled_search(monkeypatch):
    """Kernels are compiled and checked once each, and no search is compiled around them."""
    monkeypatch.setattr("cwm.synthesis.parts.kernel.check_kernel", CHECK_KERNEL)
    monkeypatch.setattr("cwm.synthesis.parts.features.check_features", CHECK_FEATURES)
    monkeypatch.setattr("cwm.validation.features._STATES", 200)
    monkeypatch.setattr("cwm.synthesis.parts.kernel.measure_speed", lambda pack, seconds: 1.0)
    monkeypatch.setattr("cwm.validation.games.planner.Searcher", partial(Searcher, tier="python"))
