"""Where the true game comes from: OpenSpiel, or a Python file that follows the contract."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from cwm.errors import InputError
from cwm.game.code import Code, Options, Part
from cwm.game.contract import Engine
from cwm.game.engine import LocalEngine
from cwm.game.files import read_text, user_path
from cwm.game.pack import OPENSPIEL_PREFIX, Pack

REFEREE_FILE = "referee.py"


@dataclass(frozen=True)
class Referee:
    """A referee by content, so that it can be stored in a pack or sent elsewhere."""

    spec: str  # "openspiel:NAME", or the file's name in a pack
    source: str | None = field(default=None, repr=False)  # the file's text
    trusted: bool = field(default=False, compare=False)  # it came with a bundled game
    options: Options = field(default_factory=dict)

    @property
    def code(self) -> Code:
        """A file, as a worker runs it in the model's place."""
        return Code({Part.MODEL: self.source or ""}, self.options, self.trusted, self.spec)

    def open(self, *, observing: bool = True) -> Engine:
        """A new engine, for the caller to close. A file runs in the sandbox."""
        if self.source is None:
            from cwm.referees.openspiel import load_model

            return LocalEngine(load_model(self.spec))
        from cwm.runtime.engine import SandboxedEngine

        return SandboxedEngine(self.code, observing=observing)

    def facts(self) -> dict[str, Any]:
        """The keys of `game.toml` that the referee states. A file states none."""
        if self.source is not None:
            return {}
        from cwm.referees.openspiel import load_model

        return load_model(self.spec).facts()


def find_referee(spec: str) -> Referee:
    """The referee that a person named: `openspiel:NAME`, or the path of a Python file."""
    if spec.lower().startswith(OPENSPIEL_PREFIX):
        referee = Referee(OPENSPIEL_PREFIX + "".join(spec[len(OPENSPIEL_PREFIX) :].split()))
        referee.facts()  # refuses an unknown or unsupported game
        return referee
    path = user_path(spec)
    if path.suffix.lower() != ".py" and not path.is_file():
        name = spec.rpartition(":")[2][:80]
        hint = f" Did you mean {OPENSPIEL_PREFIX + name!r}?" if name.isidentifier() else ""
        raise InputError(
            f"Unknown referee {spec[:80]!r}: give openspiel:NAME or a Python file.{hint}"
        )
    return Referee(REFEREE_FILE, read_text(path))


def referee_caveats(pack: Pack) -> list[str]:
    """What to say where a variant has to do without the pack's referee."""
    if not pack.settings.referee or referee_of(pack):
        return []
    return [
        f"{pack.settings.referee} knows only the default options, so the pack's own model"
        " refereed this variant."
    ]


def referee_of(pack: Pack) -> Referee | None:
    """A file reads the options as the model does. OpenSpiel cannot, so it judges no variant."""
    spec = pack.settings.referee
    if not spec or (pack.changed and spec.startswith(OPENSPIEL_PREFIX)):
        return None
    if spec.startswith(OPENSPIEL_PREFIX):
        return Referee(spec)
    return Referee(spec, pack.referee_source, pack.bundled, pack.options)


def true_game(pack: Pack) -> Referee:
    """What referees a game of `pack`: its referee, else its model."""
    return referee_of(pack) or Referee("model.py", pack.model, pack.bundled, pack.options)


def open_referee(pack: Pack, *, observing: bool = True) -> Engine:
    """The true game, once it is known to have the players that `game.toml` states."""
    with ExitStack() as on_failure:
        engine = true_game(pack).open(observing=observing)
        on_failure.callback(engine.close)
        if (players := len(engine.position([]).observations)) != pack.players:
            raise InputError(
                f"{pack.label}: game.toml says players = {pack.players}, but"
                f" {true_game(pack).spec} is a game for {players}."
            )
        on_failure.pop_all()
    return engine
