"""Grade code under other options than the default."""

from collections.abc import Callable, Sequence
from functools import partial

from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.runtime.cores import cores
from cwm.synthesis.asking.refine import Grade
from cwm.synthesis.run import concurrently


def grade_variants(variants: Sequence[Pack], check: Callable[[Pack], Grade]) -> Grade:
    """The grade of the first variant that fails `check`, with its options named."""

    def failures(variant: Pack) -> list[str]:
        try:
            found = check(variant).failures
        except ModelError as error:
            found = [str(error)]
        return [f"With {variant.variant}: {text}" for text in found]

    for start in range(0, len(variants), width := cores()):
        jobs = [partial(failures, variant) for variant in variants[start : start + width]]
        if found := next(filter(None, concurrently(*jobs)), None):
            # The default game has passed, so this is still better than code that fails there.
            return Grade(1.0, found)
    return Grade(1.0)
