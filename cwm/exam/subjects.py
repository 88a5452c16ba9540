"""The games of an exam: each a rulebook with the referee that knows the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from cwm.errors import InputError, unknown
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.files import read_text, read_toml, user_path
from cwm.game.folders import bundled_games
from cwm.game.pack import OPENSPIEL_PREFIX, Pack
from cwm.game.store import SETTINGS_FILE, known_games, load_pack
from cwm.referees.source import REFEREE_FILE, Referee, referee_of
from cwm.synthesis.sources import Sources, from_text, read_sources


@dataclass(frozen=True)
class Subject:
    name: str
    sources: Sources
    referee: Referee
    pack: Pack | None = None  # whose planner plays some of the test games

    @property
    def invented(self) -> bool:
        """OpenSpiel's games are public, rules and code, so an LLM has probably met them."""
        return self.referee.source is not None

    @property
    def digest(self) -> str:
        return digest(self.sources.digest, self.referee.spec, self.referee.source)


def choose_subjects(names: Sequence[str]) -> list[Subject]:
    """The named games, or else all of ours. A pack's folder will do, if it has a referee."""
    samples = read_toml(_rulebooks() / "exam.toml")
    del samples["format"]
    bundled = {
        path.parent.name: path.parent
        for path in bundled_games().glob(f"*/{SETTINGS_FILE}")
        if "referee" in read_toml(path)
    }
    subjects: dict[str, Subject] = {}
    for name in dict.fromkeys(names or [*bundled, *samples]):
        if name in samples:
            subject = _sample(name, samples[name])
        elif name in bundled or name in known_games() or user_path(name).exists():
            subject = _of_pack(load_pack(bundled.get(name, name)))
        else:
            raise unknown("game", name, [*bundled, *samples])
        if subjects.setdefault(subject.name, subject).digest != subject.digest:
            raise InputError(f"Two games are named {subject.name!r}.")
    return [subjects[name] for name in sorted(subjects)]


def _rulebooks() -> Path:
    return Path(str(resources.files("cwm.rulebooks")))


def _sample(name: str, entry: dict[str, Any]) -> Subject:
    folder, spec = _rulebooks(), entry["referee"]
    sources = read_sources([folder / file for file in (f"{name}.md", *entry.get("more", ()))])
    if spec.startswith(OPENSPIEL_PREFIX):
        return Subject(name, sources, Referee(spec))
    return Subject(name, sources, Referee(REFEREE_FILE, read_text(folder / spec), trusted=True))


def _of_pack(pack: Pack) -> Subject:
    if (referee := referee_of(pack)) is None:
        raise InputError(f"{pack.name} has no referee, so nothing can tell if a model is exact.")
    if pack.options or pack.settings.turn_cap:
        raise InputError(f"{pack.name} has options or a turn cap, which an exam does not set.")
    return Subject(pack.name, from_text(pack.rules), referee, pack.without(Part.VALUE))
