"""An exam's folder: where things lie, and what its results were got with."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

from cwm.arena.lock import locked
from cwm.errors import InputError
from cwm.exam.subjects import Subject
from cwm.exam.writers import Writer, essence
from cwm.game.cache import digest
from cwm.game.files import file_stem, parse, read_text, write_atomic

MANIFEST_FILE = "exam.json"
MAX_FILE_BYTES = 50_000_000
MAX_STEM = 60

Stored = TypeVar("Stored", bound=BaseModel)


class Manifest(BaseModel):
    format: Literal[1]
    llms: dict[str, str] = {}  # the spec of each, by name
    games: dict[str, str] = {}  # a digest of the rules and the referee, by name


@dataclass(frozen=True)
class Folder:
    path: Path

    def test_games(self, subject: Subject) -> Path:
        return self.path / "games" / f"{_stem(subject.name)}-{subject.digest[:8]}.json"

    def sitting(self, writer: Writer, subject: Subject, seed: int) -> Path:
        return self._of(writer.name) / f"{_stem(subject.name)}-{seed}"

    def admit(self, writers: Sequence[Writer], subjects: Sequence[Subject]) -> None:
        """Note who sits what. Refuses a change to anything that has a reply here."""
        file = self.path / MANIFEST_FILE
        manifest = read_json(Manifest, file) if file.exists() else Manifest(format=1)
        for writer in writers:
            before = manifest.llms.get(writer.name, writer.spec)
            if essence(before) != essence(writer.spec) and self._has_replies(writer.name):
                raise InputError(
                    f"In {self.path}, {writer.name!r} was {before} and is now {writer.spec}."
                    " Give it a new name=, or choose another --out."
                )
            if not (writer.exchange or writer.name in manifest.llms):
                self._warn_of_namesake(writer, manifest)
            manifest.llms[writer.name] = writer.spec
        for subject in subjects:
            if manifest.games.setdefault(subject.name, subject.digest) != subject.digest:
                raise InputError(
                    f"The rules or the referee of {subject.name} have changed since {self.path}"
                    " was begun. Choose another --out."
                )
        write_json(file, manifest, indent=2)

    def _warn_of_namesake(self, writer: Writer, manifest: Manifest) -> None:
        for name, spec in manifest.llms.items():
            if spec.split(",")[0] == writer.spec.split(",")[0] and self._has_replies(name):
                logging.getLogger("cwm").warning(
                    "%s counts as another LLM than %s, so it pays for sittings of its own.",
                    *(writer.name, name),
                )
                return

    def _has_replies(self, llm: str) -> bool:
        return any(self._of(llm).rglob("*.reply.md"))

    def _of(self, llm: str) -> Path:
        return self.path / "sittings" / _stem(llm)


@contextmanager
def claim(path: Path) -> Iterator[Folder]:
    if not (path / MANIFEST_FILE).exists() and any(path.glob("leaderboard.*")):
        raise InputError(f"{path} holds a leaderboard that is no exam's. Choose another --out.")
    with locked(path, "exam"):
        yield Folder(path)


def read_json(kind: type[Stored], path: Path) -> Stored:
    try:
        data = json.loads(read_text(path, limit=MAX_FILE_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Delete it to go on.") from error
    return parse(kind, data, path)


def write_json(path: Path, content: BaseModel, *, indent: int | None = None) -> None:
    write_atomic(path, content.model_dump_json(indent=indent) + "\n")


def _stem(name: str) -> str:
    """A file's name that no other name gives, even where case is ignored."""
    stem = file_stem(name).lower()[:MAX_STEM]
    return stem if stem == name else f"{stem}-{digest(name)[:6]}"
