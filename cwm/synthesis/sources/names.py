"""Names for a game and for its pictures, and lists in plain words."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

GENERIC_NAMES = {"rules", "rulebook", "readme", "game", "manual", "instructions", ""}
OUR_MARKS = re.compile(r"(?m)^(# File: |## Sheet: |\[Page \d|\[Picture |\(No text\.\)).*")


def default_name(rules: str, path: Path | None) -> str:
    """A name to type: the file's, unless that says nothing; then the first line's."""
    stem = slug(path.stem) if path else ""
    if stem not in GENERIC_NAMES:
        return stem
    words = OUR_MARKS.sub("", rules)
    title = next((line for line in words.splitlines() if slug(line)), "")
    return "_".join(slug(title).split("_")[:5]) or "game"


def slug(text: str) -> str:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    return "_".join(re.findall(r"[^\W_]+", letters.lower()))[:60].strip("_")


def picture_stem(file_name: str, taken: Collection[str]) -> str:
    """How the names of a file's pictures begin."""
    stem = slug(Path(file_name).stem)[:40].replace("_", "-") or "file"
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([stem], numbered) if name not in taken)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Such as `pages 1 to 4 and 7`."""
    ordered = sorted(numbers)
    words = []
    for _, pairs in itertools.groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{noun}{'s' * (len(ordered) > 1)} {listed(words)}"
