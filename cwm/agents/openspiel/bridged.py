"""OpenSpiel's Python bots on a game's source, which runs in a worker."""

import contextlib
from dataclasses import replace

from cwm.agents.protocol import Decision, Turn
from cwm.game.limits import MAX_LEGAL_ACTIONS
from cwm.game.pack import Pack
from cwm.referees.outline import survey
from cwm.referees.source import Referee
from cwm.runtime.program import Program
from cwm.spiel.terms import Budget
from cwm.worker.calls import CALL_SECONDS
from cwm.worker.calls.baseline import BaselineSearch, LoadBaseline

ROLLOUT_SECONDS = 0.1  # a generous allowance, past which a worker counts as hung


class BridgedSearch:
    def __init__(self, pack: Pack, game: Referee) -> None:
        with contextlib.closing(game.open()) as engine:
            self._outline = replace(survey(pack, engine), max_actions=MAX_LEGAL_ACTIONS)
        self._program = Program(game.code, [BaselineSearch])
        self._program.ask(LoadBaseline())
        self.bot = "Python MCTSBot" if self._outline.perfect else "Python ISMCTSBot"

    def decide(self, turn: Turn, budget: Budget) -> Decision:
        allowance = budget.seconds or ROLLOUT_SECONDS * budget.simulations * budget.rollouts
        call = BaselineSearch(
            outline=replace(self._outline, turn_cap=turn.decisions_left),
            view=turn.view,
            player=turn.player,
            game_id=turn.game_id,
            budget=budget,
            seed=turn.seed,
        )
        move = self._program.ask(call, timeout=CALL_SECONDS + allowance)
        return Decision(move.action, simulations=move.simulations, seconds=move.seconds)

    def close(self) -> None:
        self._program.close()
