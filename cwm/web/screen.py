"""One seat's screen. It is drawn from that seat's view, so it can hold nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cwm.game.contract import CHANCE
from cwm.game.scene import changed
from cwm.play.echoes import echoed_move
from cwm.play.session import Session
from cwm.play.views import SPECTATOR, Event, SeatView
from cwm.report.drawing import svg
from cwm.report.drawing.twins import twins
from cwm.report.text import in_order
from cwm.web import wording
from cwm.web.pages import piece
from cwm.web.wording import Entry

Frame = dict[str, Any]  # what the script is sent: HTML by element under "regions", and data


@dataclass(frozen=True)
class Player:
    name: str
    role: str
    team: int | None  # counted from 1, in a game of several teams
    score: float | None
    state: str  # to move, an outcome, or nothing


class Screen:
    def __init__(self, session: Session, seat: int, agents: Sequence[str]) -> None:
        self._session = session
        self._seat = seat
        self._roles = [wording.role_of(agent) for agent in agents]
        self._log: list[Entry] = []
        self._told = 0

    def log(self) -> list[Entry]:
        """The whole log. After an undo it needs a new screen."""
        session = self._session
        for event in session.events(self._seat, self._told):
            if entry := wording.entry(self._named(event), self._seat):
                wording.extend(self._log, entry)
        self._told = session.length
        return self._log

    def draw(
        self,
        view: SeatView,
        *,
        since: int,
        at: int | None = None,
        names: Mapping[int, str] | None = None,
    ) -> Frame:
        """The board and the players in `view`, with marks on what is new `since` that action."""
        session = self._session
        before, scene = session.scene(self._seat, since), session.scene(self._seat, at)
        others = twins(scene) if scene else {}
        picture = svg(scene, changed(before, scene), others) if scene else None
        caveats = list(wording.caveats(view.result, session.log_faults, session.scene_failures))
        return {
            "moves": in_order(view.legal_actions),
            "clicks": scene.clicks if scene else {},
            "twins": others,
            "drawn": scene is not None,
            "regions": {
                "board": self._board(view, picture),
                "players": piece("players", self._players(view, names or {}), view.decisions_left),
                "caveats": piece("caveats", caveats),
            },
        }

    def _named(self, event: Event) -> Event:
        if event.words or event.action is not None or event.player == CHANCE:
            return event
        return replace(event, action=echoed_move(self._session.pack, event.before, event.after))

    def _board(self, view: SeatView, picture: str | None) -> str:
        """What is public of a game with secrets is blocks of facts, whose lines may be broken."""
        if self._seat == SPECTATOR and self._session.pack.hidden:
            return piece("facts", view.board, self._caption())
        return piece("board", picture, view.board, self._caption())

    def _caption(self) -> str:
        if self._seat != SPECTATOR:
            return ""
        if self._session.pack.hidden:
            return "This game has secrets, so you see only what every player knows."
        return "You see the table from Player 0’s side."

    def _players(self, view: SeatView, names: Mapping[int, str]) -> list[Player]:
        pack, result = self._session.pack, view.result
        scores = result.returns if result else view.scores
        if scores and not any(scores):
            scores = None
        in_teams = 1 < len(pack.teams) < pack.players
        teams = {seat: n for n, team in enumerate(pack.teams, 1) for seat in team if in_teams}
        states = {view.mover: "to move"}
        if result:
            words = {"win": "won", "draw": "drew", "loss": "lost"}
            states = {seat: words[outcome] for seat, outcome in enumerate(result.outcomes or [])}
        return [
            Player(
                f"Player {seat}",
                self._who(seat, role, names.get(seat, "")),
                teams.get(seat),
                scores[seat] if scores else None,
                states.get(seat, ""),
            )
            for seat, role in enumerate(self._roles)
        ]

    def _who(self, seat: int, role: str, name: str) -> str:
        if seat == self._seat and role == "Person":
            return f"{name} (you)" if name else "You"
        return name or role
