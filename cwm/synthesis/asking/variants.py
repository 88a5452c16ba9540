"""Grade code under other options than the default: the same ones that `cwm check` tries."""

from collections.abc import Callable

from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.synthesis.asking.refine import Grade
from cwm.validation.variants import variants_to_check


def grade_variants(pack: Pack, seed: int, check: Callable[[Pack], Grade]) -> Grade:
    """The grade of the first variant that fails `check`, with its options named."""
    for variant in variants_to_check(pack, seed=seed):
        try:
            grade = check(variant)
        except ModelError as error:
            grade = Grade(0.0, [str(error)])
        if grade.failures:
            # The default game has passed, so this is still better than code that fails there.
            return Grade(1.0, [f"With {variant.variant}: {text}" for text in grade.failures])
    return Grade(1.0)
