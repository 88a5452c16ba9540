"""The small search that plays in test games, and what it finds broken."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.engine import IllegalActionError
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.runtime.engine import open_model
from cwm.runtime.searcher import Searcher
from cwm.validation.inference.draws import STATE, Draws
from cwm.validation.report import HANG, Failure, crash, error_kind
from cwm.validation.wording import after, clip
from cwm.worker.calls.search import SearchOptions, SearchResult

# Every budget is counted and none is timed, so that a seed gives the same games on any machine.
_RANDOM_SHARE = 0.1  # of the moves, so that the games differ
_PATIENT_SHARE = 0.5  # of the games, in which the planner puts off its habits
_HABIT = 0.7  # a move that it takes this often when it can, such as knocking in Gin rummy
_COMPILED_SIMULATIONS = 300
_PYTHON_SIMULATIONS = (8, 40)  # for long games and for short ones
_PYTHON_STEPS = (1_000, 120_000)  # rollout steps for one move, and for all
_SEARCHES = 4_000
_WORLDS = 4  # for a move. Drawing them costs more than the search, and a test needs no strength
_SAMPLING_STEPS = (4_000, 500_000)  # to draw hidden worlds for one move at most, and for all
_LONG_GAME = 150  # actions
_NEARBY_POSITIONS = 1_000  # looked at to find the line on which a search failed


class Planner:
    """Moves at random once its budget, which `scale` multiplies, is spent or the model has failed.

    `on_failure` hears once of each part that fails in a search.
    """

    def __init__(self, pack: Pack, scale: float, on_failure: Callable[[Failure], None]) -> None:
        self._pack = pack
        self._searchers = defaultdict[int, Searcher](lambda: Searcher(pack.without(Part.FEATURES)))
        self._searcher = self._searchers[0]  # the one in use
        self._on_failure = on_failure
        self._failed: set[Part] = set()
        self._searches = scale * _SEARCHES
        self._steps = scale * _PYTHON_STEPS[1]
        self._sampling = scale * _SAMPLING_STEPS[1]
        self._draws_states = _draws_states(pack)
        self._offered: Counter[str] = Counter()
        self._preferred: Counter[str] = Counter()
        self._game_id = ""
        self._usual_length = 0
        self._patience = 0.0  # for how many actions of this game

    @property
    def able(self) -> bool:
        return min(self._searches, self._steps, self._sampling) > 0

    def begin(self, game_id: str, usual_length: int, rng: random.Random) -> None:
        self._game_id, self._usual_length = game_id, usual_length
        patient = rng.random() < _PATIENT_SHARE
        self._patience = rng.uniform(0.5, 1) * usual_length if patient else 0

    def choose(self, line: Line, rng: random.Random) -> str:
        legal = line.position.legal_actions
        if len(legal) == 1 or not self.able or rng.random() < _RANDOM_SHARE:
            return rng.choice(legal)
        try:
            result = self._search(line, rng)
        except ModelError as error:
            self._searches = 0
            self._on_failure(_model_failure(self._pack, line.actions, error))
            return rng.choice(legal)
        self._report_parts(line, result)
        ranked = [action for action, _, _ in result.moves]
        best = ranked[0]
        self._offered.update(legal)
        self._preferred[best] += 1
        habit = self._preferred[best] > _HABIT * (self._offered[best] + 2)
        return ranked[:2][-1] if habit and len(line.actions) < self._patience else best

    def close(self) -> None:
        for searcher in self._searchers.values():
            searcher.close()

    def _search(self, line: Line, rng: random.Random) -> SearchResult:
        usual, player = self._usual_length, line.position.player
        simulations = self._simulations(max(usual - len(line.actions), usual // 4, 1))
        # A worker holds one seat's view, and a long one costs more to send than to search from.
        self._searcher = self._searchers[player if self._pack.hidden and usual > _LONG_GAME else 0]
        self._searches -= 1
        self._sampling -= self._sampling_steps(len(line.positions))
        return self._searcher.search(
            line.view(player, self._pack.information),
            player,
            seed=rng.getrandbits(31),
            options=SearchOptions(simulations=simulations, worlds=_WORLDS),
            legal_actions=line.position.legal_actions,
            game_id=f"{self._game_id}/{player}",
            decisions_left=line.decisions_left,
        )

    def _report_parts(self, line: Line, result: SearchResult) -> None:
        # An inference.py that fails now and then is not given up, but leaves a note.
        notes = [note for note in result.notes if Part.INFERENCE.file in note]
        noted = {Part.INFERENCE: notes[0]} if notes else {}
        for part, problem in (noted | self._searcher.failures).items():
            if part not in self._failed:
                self._failed.add(part)
                message = f"{after(line.actions)} {part.file} failed in a search.\n{problem}"
                self._on_failure(Failure(part.value, clip(message, 9000), list(line.actions)))

    def _simulations(self, rollout_length: int) -> int:
        if not self._offered:  # the first search
            self._searcher.prepare()  # settles the tier
        if self._searcher.tier == "compiled":
            return _COMPILED_SIMULATIONS
        fewest, most = _PYTHON_SIMULATIONS
        simulations = min(max(_PYTHON_STEPS[0] // rollout_length, fewest), most)
        self._steps -= simulations * rollout_length
        return simulations

    def _sampling_steps(self, view_length: int) -> int:
        """About what a search spends on its worlds: one pass of the view, or one a history."""
        if not self._pack.hidden:
            return 0
        steps = view_length * (1 if self._draws_states else _WORLDS)
        return min(steps, _SAMPLING_STEPS[0])


def _draws_states(pack: Pack) -> bool:
    if not (pack.hidden and Part.INFERENCE in pack.parts):
        return False
    try:
        with Draws(pack, seed=0) as draws:
            return STATE in draws.methods
    except ModelError:  # the search meets it too, and reports it
        return False


def _model_failure(pack: Pack, actions: list[str], error: ModelError) -> Failure:
    """With the very moves that show the fault, if they are near."""
    if (kind := error_kind(error)) != HANG:
        with open_model(pack) as model:
            if found := _nearest_fault(model, actions):
                return found
    message = (
        f"{after(actions)} a search looked ahead, and the model failed in one of the games that"
        f" can follow.\n{clip(str(error), 2500)}"
    )
    return Failure(kind, message, list(actions))


def _nearest_fault(model: Engine, start: list[str]) -> Failure | None:
    lines = deque([list(start)])
    for _ in range(_NEARBY_POSITIONS):
        if not lines:
            break
        try:
            position = model.position(line := lines.popleft())
        except IllegalActionError:  # a referee dealt the line
            break
        except ModelError as error:
            return crash(error, line)
        if not (position.terminal or position.legal_actions):
            message = (
                f"{after(line)} play is at a dead end: get_current_player returns"
                f" {position.player}, but get_legal_actions returns []. The game must end (-4) or"
                " offer an action."
            )
            return Failure("dead_end", message, line)
        odds = position.chance_probabilities
        possible = [a for a in position.legal_actions if odds is None or odds[a] > 0]
        lines.extend([*line, action] for action in possible[: _NEARBY_POSITIONS - len(lines)])
    return None
