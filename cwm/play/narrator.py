"""A line of play in the game's own words, where the model has `describe`."""

import logging
import re
from collections import Counter

from cwm.errors import ModelError
from cwm.game.line import Line
from cwm.play.stage import Stage
from cwm.validation.report import HANG, error_kind

_FAILED = "The model failed to put it into words, so the log was plainer."
_ASTRAY = "The model disagreed with the referee, so the log was plainer."
_YOU = re.compile(r"\byou", re.IGNORECASE)


class Narrator:
    """No fault of the model gets past it: the action goes without words, and is counted."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._speaks: bool | None = None  # until the model has been asked
        self._hung = False
        self._missed: dict[tuple[int, str], str] = {}  # the cause, by number and action

    @property
    def faults(self) -> dict[str, int]:
        """How many actions went without words, by cause."""
        return Counter(self._missed.values())

    def words(self, line: Line, seat: int, start: int) -> list[str | None]:
        """What `seat` is told of each action from number `start` on. The text is untrusted.

        It is empty for an action that is not worth a line, and None where there are no words.
        """
        numbers = range(start, len(line.actions))
        told: list[str | None] = [None] * len(numbers)
        if not numbers or self._speaks is False:
            return told
        astray: set[int] = set()
        try:
            if not self._hung:
                told, astray = self._ask(line, seat, numbers)
        except ModelError as error:
            self._hung = error_kind(error) == HANG  # and would cost a timeout at every move
        for number, words in zip(numbers, told, strict=True):
            if words is None and self._speaks:
                self._miss(number, line.actions[number], _ASTRAY if number in astray else _FAILED)
        return told

    def for_spectators(self, line: Line, start: int) -> list[str | None]:
        """A seat's words that address nobody. A game with secrets has none that are safe."""
        pack = self._stage.pack
        if pack.hidden:
            return [None] * (len(line.actions) - start)
        told = [self.words(line, seat, start) for seat in range(pack.players)]
        return [
            next((words for words in wordings if not _YOU.search(words or "")), None)
            for wordings in zip(*told, strict=True)
        ]

    def latest(self, line: Line, seat: int | None) -> dict[str, list[int]] | None:
        """Each wording of the last action, with the seats that get it. None if there are no words.

        With no `seat`, a game with secrets is told to every seat, and any other to the first.
        """
        pack = self._stage.pack
        seats = range(pack.players) if seat is None and pack.hidden else [seat or 0]
        told = {each: self.words(line, each, len(line.actions) - 1)[0] for each in seats}
        if all(words is None for words in told.values()):
            return None
        return {
            words: [each for each in seats if told[each] == words]
            for words in told.values()
            if words
        }

    def _ask(self, line: Line, seat: int, numbers: range) -> tuple[list[str | None], set[int]]:
        """The words, and the actions that the model does not play as the referee does."""
        model = self._stage.model
        if self._speaks is None:
            self._speaks = False  # if the model does not even load
            self._speaks = model.has_words()
        if not self._speaks:
            return [None] * len(numbers), set()
        followed = self._stage.followed(line, seat, numbers)
        said = model.words(line.actions[: max(followed, default=-1) + 1], seat, numbers.start)
        told = [said[n - numbers.start] if n in followed else None for n in numbers]
        return [words and " ".join(words.split()) for words in told], set(numbers) - followed

    def _miss(self, number: int, action: str, cause: str) -> None:
        # The error itself could quote hidden cards.
        if not self._missed:
            logging.getLogger("cwm.words").warning(
                "The model could not describe a move, so a plainer line stands in."
                " `cwm check` shows faults in a game's code."
            )
        self._missed.setdefault((number, action), cause)
