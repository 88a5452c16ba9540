"""Play the model beside the second model: in the default game, and then in some variants."""

from collections.abc import Sequence

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.runtime.engine import open_model
from cwm.synthesis.model.disputes import differences
from cwm.synthesis.model.rules_suite import crashes_of
from cwm.synthesis.model.scenarios import Dispute
from cwm.synthesis.run import Run
from cwm.validation.games import sample_games
from cwm.validation.variants import variants_to_check

VARIANT_SHARE = 8  # a variant is played for the final test's transitions over this


class Comparison:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._models = ("", "")
        self._agreed: list[tuple[Pack, list[list[str]]]] = []  # the variants' games

    def differences(self, pack: Pack, second: str, lines: Sequence[list[str]]) -> list[Dispute]:
        """Those of the first game that has any. A failure of our model raises `CrashError`."""
        if self._models != (pack.model, second):
            self._models, self._agreed = (pack.model, second), []
        with self._run.step("model.py: comparing it with the second model"):
            if found := self._along(pack, second, lines):
                return found
            variants = variants_to_check(pack, seed=self._run.choices.seed)
            for variant in variants[len(self._agreed) :]:
                self._run.tell(f"Trying {variant.variant}")
                games = self._games(variant)
                if found := self._along(variant, second, games):
                    return found
                self._agreed.append((variant, games))
        return []

    def played(self, pack: Pack) -> list[tuple[Pack, list[list[str]]]]:
        """The variants in which both models agree, each with its games."""
        return self._agreed if self._models[0] == pack.model else []

    def _along(self, pack: Pack, second: str, lines: Sequence[list[str]]) -> list[Dispute]:
        with (
            open_model(pack, observing=False) as ours,
            open_model(pack.with_part(Part.MODEL, second), observing=False) as theirs,
        ):
            return differences(ours, theirs, lines, seed=self._run.seed("lockstep"), pack=pack)

    def _games(self, variant: Pack) -> list[list[str]]:
        with crashes_of(variant), open_model(variant, observing=False) as model:
            games = sample_games(
                model,
                variant.name,
                seed=self._run.seed("comparison", variant.variant),
                transitions=self._run.choices.transitions // VARIANT_SHARE,
                turn_cap=variant.settings.turn_cap,
            )
        return [game.actions for game in games]
