"""How any optional part is written: `cwm new`, `repair` and `extend` all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.synthesis.asking.refine import Grade, Task, refine
from cwm.synthesis.asking.variants import grade_variants
from cwm.synthesis.run import Run
from cwm.validation.variants import fewest_variants


@dataclass(frozen=True)
class Bench:
    """Where parts are written and tried."""

    run: Run
    lines: Sequence[Sequence[str]] = field(default=(), repr=False)  # test games, without variants
    # In an extension, the files that earlier ones wrote. Each asks afresh for what was written
    # before, and replays the attempts at what was not.
    extended: Sequence[str] | None = None

    def occasion(self, part: Part) -> list[str]:
        """For the digest of a prompt: what sets it apart from those of earlier runs."""
        if self.extended is None:
            return []
        return [digest("extend", self.extended.count(part.file), self.run.choices.seed)]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    part: Part
    prompt: Callable[[Pack], str]
    check: Callable[[Bench, Pack], Grade]  # of a pack with the part; may raise ModelError
    basis: Callable[[Pack], str]  # the code that the part is written from, or its digest
    calls: int
    obstacle: Callable[[Pack], str | None] = lambda pack: None  # why a pack can have no such part
    install: Callable[[Pack], Pack] = lambda pack: pack  # once the part has passed
    improve: Callable[[Bench, Pack], str] | None = None  # a new part that passes; gives its code

    def task(self, bench: Bench, pack: Pack, *number: int) -> "Task[PartSuite]":
        """The part for `pack`. Where several are written, each has a `number`."""
        occasion = bench.occasion(self.part)
        return Task(
            part=self.part,
            kind=self.part.value,
            label=self.part.file,
            prompt=self.prompt(pack),
            identity=digest(self.part.value, self.basis(pack), *number, *occasion),
            suite=PartSuite(self, bench, pack),
            calls=self.calls,
            replays_are_free=bool(occasion),
        )

    def with_code(self, pack: Pack, code: str) -> Pack:
        return self.install(pack.with_part(self.part, code))


@dataclass(frozen=True)
class PartSuite:
    """A recipe's check, on the default game and then on some variants."""

    recipe: Recipe
    bench: Bench
    pack: Pack
    default_only: bool = False

    def grade(self, code: str) -> tuple[Grade, Self]:
        pack = self.pack.with_part(self.recipe.part, code)
        grade = self.recipe.check(self.bench, pack)
        return (grade if grade.failures or self.default_only else self.on_variants(code)), self

    def on_variants(self, code: str) -> Grade:
        bare, pack = replace(self.bench, lines=()), self.pack.with_part(self.recipe.part, code)
        run, key = bare.run, digest(self.recipe.part, self.recipe.basis(pack), code)

        def check(variant: Pack) -> Grade:
            run.tell(f"Trying {variant.variant}")
            return self.recipe.check(bare, variant)

        if key not in run.sound_in_variants:
            grade = grade_variants(fewest_variants(pack, seed=run.choices.seed), check)
            if grade.failures:
                return grade
            run.sound_in_variants.add(key)
        return Grade(1.0)


@dataclass(frozen=True)
class Made:
    """A part that passes, or the reason why there is none."""

    recipe: Recipe
    code: str | None
    shortfall: str | None = None


def write_part(bench: Bench, recipe: Recipe, pack: Pack, complaints: Sequence[str] = ()) -> Made:
    """Have the part written. If `pack` has it, that is the start, and free if it passes."""
    if obstacle := recipe.obstacle(pack):
        return Made(recipe, None, obstacle)
    start = pack.parts.get(recipe.part)
    attempt = refine(bench.run, recipe.task(bench, pack), start=start, complaints=complaints)
    if attempt.code and start is None and recipe.improve:
        return Made(recipe, recipe.improve(bench, pack.with_part(recipe.part, attempt.code)))
    return Made(recipe, attempt.code, None if attempt.code else attempt.shortfall)
