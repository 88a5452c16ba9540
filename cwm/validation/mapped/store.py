"""Mappings on disk: a folder for each pairing of a pack's variant with a referee."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.code import Aid, Part
from cwm.game.files import file_stem, parse, read_text, write_atomic
from cwm.game.folders import user_games
from cwm.game.pack import Pack
from cwm.referees.source import Referee

MAPPINGS = "mappings"
_STAMP_FILE = "mapping.json"


class _Stamp(BaseModel):
    """What the mapping beside it was written for."""

    format: Literal[1]
    referee: str
    variant: str
    model: str  # a digest


@dataclass(frozen=True)
class Pairing:
    pack: Pack
    referee: Referee

    @property
    def folder(self) -> Path:
        """Inside the pack, unless that is a bundled game's."""
        pack, referee = self.pack, self.referee
        assert pack.path is not None
        root = user_games().parent / MAPPINGS / pack.name if pack.bundled else pack.path / MAPPINGS
        return root / f"{self._family}-{digest(referee.spec, referee.source, pack.variant)[:8]}"

    @property
    def file(self) -> Path:
        return self.folder / Aid.MAPPING.file

    def saved(self) -> str | None:
        """The mapping, if there is one for the model as it is now."""
        path = self.folder / _STAMP_FILE
        if not (path.is_file() and self.file.is_file()):
            return None
        try:
            stamp = parse(_Stamp, json.loads(read_text(path)), path)
        except ValueError as error:
            raise InputError(f"{path} is damaged. Delete it, and run with --llm.") from error
        return read_text(self.file) if stamp == self._stamp else None

    def nearest(self) -> str | None:
        """A mapping to start from: this one, even if stale, or the last for other parameters."""
        others = self.folder.parent.glob(f"{self._family}-*/{Aid.MAPPING.file}")
        newest = max(others, key=lambda p: (p == self.file, p.stat().st_mtime), default=None)
        return read_text(newest) if newest else None

    def save(self, source: str) -> None:
        if self.file.is_file() and (old := read_text(self.file)) != source:
            write_atomic(self.folder / f"previous-{digest(old)[:8]}.py", old)
        write_atomic(self.file, source)
        write_atomic(self.folder / _STAMP_FILE, self._stamp.model_dump_json(indent=2) + "\n")

    @property
    def _family(self) -> str:
        return file_stem(self.referee.spec.partition("(")[0])

    @property
    def _stamp(self) -> _Stamp:
        model = self.pack.digest_of(Part.MODEL)
        return _Stamp(format=1, referee=self.referee.spec, variant=self.pack.variant, model=model)
