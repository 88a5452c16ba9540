"""All of a game's files, as one text and one set of pictures."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.encoding import check_encoding
from cwm.game.files import read_bytes, user_path
from cwm.llm.client import Picture
from cwm.synthesis.sources.document import Document, File
from cwm.synthesis.sources.formats import SUFFIXES, plain_text, reader_for
from cwm.synthesis.sources.limits import (
    MAX_FILE_BYTES,
    MAX_FILES,
    MAX_TOTAL_BYTES,
    check_text_size,
)
from cwm.synthesis.sources.names import picture_stem
from cwm.synthesis.sources.pictures import fit_pictures


@dataclass(frozen=True)
class Sources:
    text: str  # Markdown; empty for a scan
    pictures: tuple[Picture, ...]
    unread: tuple[str, ...]  # what an LLM misses if it cannot see, each as a noun phrase
    notes: tuple[str, ...]  # what was left out or reduced, each as sentences
    digest: str  # of the files, and not of what a library made of them


def read_sources(given: Sequence[Path], *, encoding: str | None = None) -> Sources:
    """`encoding` is that of the text files which are not Unicode."""
    paths = list(dict.fromkeys(given))
    if not paths:
        raise InputError("Give at least one file with the rules.")
    if len(paths) > MAX_FILES:
        raise InputError(f"{len(paths)} files are more than the limit of {MAX_FILES}.")
    files: list[File] = []
    for path in paths:
        data = read_bytes(path, limit=MAX_FILE_BYTES)
        if len(data) + sum(len(file.data) for file in files) > MAX_TOTAL_BYTES:
            raise InputError(f"The files are larger than the limit of {MAX_TOTAL_BYTES:,} bytes.")
        shared = sum(other.name == path.name for other in paths) > 1
        name = _one_line(f"{path.parent.name}/{path.name}" if shared else path.name)
        stem = picture_stem(path.name, [file.stem for file in files])
        files.append(File(data, str(path), name, stem, len(paths) == 1, encoding))
    return _join(files)


def sources_from(data: bytes, name: str, *, encoding: str | None = None) -> Sources:
    """One file that has no path, such as standard input."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    return _join([File(data, name, name, picture_stem(name, ()), True, encoding)])


def from_text(text: str) -> Sources:
    """Rules that a program passes as a string, which must not be a file's name."""
    line = text.strip()
    if line and line.isprintable():
        path = user_path(line)
        misspelt = path.suffix.lower() in SUFFIXES and " " not in line
        if misspelt or os.path.isfile(path):  # noqa: PTH113 (pathlib's fails on a long name)
            raise InputError(
                f"A string is taken as the rules themselves, but {line[:200]!r} is the name of a"
                " file. To read a file, pass a pathlib.Path."
            )
    return sources_from(text.encode(errors="surrogatepass"), "The rules text")


def _join(files: Sequence[File]) -> Sources:
    check_encoding(files[0].encoding)
    documents: list[tuple[File, Document]] = []
    fingerprints: list[object] = []
    for file in files:
        reader = reader_for(file)
        document = reader(file)
        if not document.text.strip("\ufeff \t\n") and not document.figures:
            reasons = " ".join(document.notes) or "It must hold the rules of a game, or its parts."
            raise InputError(f"{file.source} is empty. {reasons}")
        check_text_size(len(document.text.encode()), file.source)
        documents.append((file, document))
        saved = [hashlib.sha256(file.data).hexdigest(), file.encoding]
        fingerprints.append(document.text if reader is plain_text else saved)
    if len(files) == 1:
        text = documents[0][1].text
    else:
        text = "\n".join(_section(file, document) for file, document in documents)
        check_text_size(len(text.encode()), "The set of files")
        fingerprints += [file.name for file in files]
    pictures, reductions = fit_pictures(documents)
    return Sources(
        text,
        pictures,
        unread=tuple(words for _, document in documents for words in document.unread),
        notes=(*(note for _, document in documents for note in document.notes), *reductions),
        digest=digest(fingerprints),
    )


def _section(file: File, document: Document) -> str:
    body = document.text.strip("\n") or "(No text.)"
    return f"# File: {file.name}\n\n{body}\n"


def _one_line(name: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in name)
