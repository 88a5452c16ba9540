"""One game, played on both sides at once. The mapping translates, and all judging is done here."""

import random
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from cwm.game.contract import CHANCE
from cwm.game.playout import random_action
from cwm.runtime.translator import MappingError, Role, Translator
from cwm.validation.compare import same_numbers, some_actions
from cwm.validation.mapped.findings import Aspect, Example, Findings
from cwm.validation.mapped.track import ALONE, Track
from cwm.validation.wording import clip, show
from cwm.worker.calls.mapping import Side

# By game, in rotation: the chance of playing a move that the mapping prefers.
_PURPOSE = (0.0, 0.97, 0.0, 0.8)
_BY_TASTE = 2  # this one of them favours or shuns whole kinds of move, to reach rare positions
_SHOWN = 6


class PairedGame:
    def __init__(
        self,
        referee: Track,
        model: Track,
        translator: Translator,
        longer: Role | None,
        findings: Findings,
        rng: random.Random,
    ) -> None:
        self.referee, self.model = self.tracks = referee, model
        self._translator = translator
        self._longer = longer
        self._findings = findings
        self._rng = rng
        style = findings.games % len(_PURPOSE)
        self._purpose = _PURPOSE[style]
        self._tastes: dict[str, float] | None = {} if style == _BY_TASTE else None

    def advance(self) -> bool:
        """Take one step. False once the game cannot go on."""
        ended = [track for track in self.tracks if track.line.position.terminal]
        if ended and self._compare_results():
            return False
        if any(track.line.capped for track in self.tracks):
            self._findings.leave_out("the end of a game that reached the pack's cap")
            return False
        for track in self.tracks:
            player = track.line.position.player
            if player == CHANCE or (player >= 0 and ALONE in track.moves):
                return self._step_alone(track)
        if not ended:
            return self._decide()
        (other,) = (track for track in self.tracks if track not in ended)
        return self._stop(
            "end",
            f"The {ended[0].role}'s game is over, with the returns {ended[0].line.earned}."
            f" The {other.role} offers {_some(other.line.position.legal_actions)}.",
        )

    def example(self, text: str) -> Example:
        referee, model = self.referee.side, self.model.line
        return Example(
            text, referee.actions, list(model.actions), referee.state, model.position.observations
        )

    @property
    def _sides(self) -> dict[Role, Side]:
        return {track.role: track.side for track in self.tracks}

    @cached_property
    def _seats(self) -> list[int]:
        """The model's seat for each of the referee's. Asked once, so it can hide no wrong turn."""
        return self._translator.seats(self._sides)

    def _step_alone(self, track: Track) -> bool:
        position = track.line.position
        legal = position.legal_actions
        wanted = self._translator.follows(track.role, self._sides)
        allowed = legal if wanted is None else sorted(set(legal).intersection(wanted))
        if wanted is not None and not allowed:
            needs = f"The {track.role} would have to play one of {_some(wanted)}"
            return self._stop("step", f"{needs}, but offers {_some(legal)}.", wanted)
        odds = position.chance_probabilities
        if odds is None:
            self._findings.skipped += 1
            self._findings.leave_out(f"decisions that the {track.role} took alone", _some(legal))
        else:
            odds = {outcome: odds[outcome] for outcome in allowed}
            if track is self.referee and allowed != legal:
                example = f"only {_some(allowed)} of {_some(legal)}"
                self._findings.leave_out("draws of the referee that the mapping narrowed", example)
        narrowed = replace(position, legal_actions=allowed, chance_probabilities=odds)
        track.play([random_action(narrowed, self._rng)])
        return True

    def _decide(self) -> bool:
        referee, model, findings = self.referee, self.model, self._findings
        findings.compared += 1
        theirs, ours = referee.side.player, model.side.player
        if self._seats[theirs] != ours:
            return self._stop(
                "mover",
                f"The referee's player {theirs} moves, who is the model's {self._seats[theirs]}."
                f" In the model, player {ours} moves.",
            )
        for track in self.tracks:
            self._note_merges(track)
        shared = sorted(referee.moves.keys() & model.moves.keys())
        findings.agreed += len(shared) == len(referee.moves) == len(model.moves)
        self._note_extras("referee_only", referee, model)
        self._note_extras("model_only", model, referee)
        if not shared:
            findings.cut_short += 1
            return False
        name = self._choose(shared)
        for track in self.tracks:
            track.play(self._rng.choice(track.moves[name]))
        return True

    def _choose(self, names: list[str]) -> str:
        rng = self._rng
        if len(names) > 1 and rng.random() < self._purpose:
            preferred = self._translator.preferred(self._sides, names)
            names = sorted(set(names).intersection(preferred)) or names
        elif (tastes := self._tastes) is not None:
            verbs = sorted(set(map(_verb, names)))
            weights = [tastes.setdefault(verb, 100 ** rng.random()) for verb in verbs]
            (verb,) = rng.choices(verbs, weights)
            names = [name for name in names if _verb(name) == verb]
        return rng.choice(names)

    def _note_extras(self, aspect: Aspect, track: Track, other: Track) -> None:
        extras = sorted(track.moves.keys() - other.moves.keys(), key=lambda n: (_verb(n), n))
        for verb, group in groupby(extras, _verb):
            names = list(group)
            own = [" + ".join(track.moves[name][0]) for name in names]
            offered = some_actions(other.line.position.legal_actions)
            text = (
                f"The {track.role}'s player {track.side.player} may play {_some(own)}, which the"
                f" mapping names {_some(names)}. The {other.role} offers {offered}."
            )
            self._differ(aspect, text, names, verb)

    def _note_merges(self, track: Track) -> None:
        """One name for two moves could hide one of them. Another order of steps could not."""
        for name, spellings in track.moves.items():
            first, *others = spellings
            if other := next((each for each in others if sorted(each) != sorted(first)), None):
                self._findings.leave_out(
                    f"moves of the {track.role} that the mapping treats as one ({_verb(name)})",
                    f"{show(first)} and {show(other)}",
                )

    def _compare_results(self) -> bool:
        """False if one side has no result yet."""
        going = [track for track in self.tracks if not track.line.position.terminal]
        if any(track.role != self._longer for track in going):
            return False
        results = []
        for track in self.tracks:
            result = self._translator.result(track.role, track.side)
            if result is None and track in going:
                return False
            if result is None or len(result) != len(track.line.earned):
                demand = f"{track.role}_result must return a number for each seat"
                raise MappingError(f"{demand} at the end, not {show(result, 300)}.")
            results.append(result)
        findings = self._findings
        for track, result in zip(self.tracks, results, strict=True):
            if track in going:
                findings.leave_out(f"the {track.role}'s play after the other's end, and its payoff")
            elif not same_numbers(result, track.line.earned):
                findings.leave_out(
                    f"the {track.role}'s returns as they are, which the mapping converted",
                    f"{track.line.earned} to {result}",
                )
        theirs, ours = results[0], [results[1][seat] for seat in self._seats]
        findings.results += 1
        findings.outcomes.add(tuple(theirs))
        if not same_numbers(theirs, ours):
            text = f"By the referee's seats, its result is {theirs}, and the model's is {ours}."
            self._differ("result", text, [])
        return True

    def _stop(self, aspect: Aspect, text: str, names: list[str] | None = None) -> bool:
        self._differ(aspect, text, names or [])
        self._findings.cut_short += 1
        return False

    def _differ(self, aspect: Aspect, text: str, names: list[str], verb: str = "") -> None:
        explanation = self._translator.explanation(self._sides, aspect, names)
        explanation = explanation and clip(" ".join(explanation.split()), 600)
        self._findings.differ(aspect, verb, explanation, self.example(text))


def _verb(name: str) -> str:
    return name.partition(" ")[0][:40]


def _some(actions: list[str]) -> str:
    return some_actions(actions, _SHOWN)
