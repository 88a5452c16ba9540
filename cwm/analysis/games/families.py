"""Families of moves, told from their names alone.

`build farm e4` belongs to three: itself, the moves that build a farm, and those that build.
"""

import functools
import re
from collections.abc import Collection
from typing import NamedTuple

WILDCARD = "*"
# Names part at punctuation, at underscores and where a capital follows a small letter.
_TOKEN = re.compile(r"(?:(?![a-z][A-Z][a-z])[^\W_])+[a-z]?|[a-z]")
_WORD = re.compile(r"[^\W\d]{3}|[^\W\d\x00-\x7f]")  # and no number, square or playing card


class Family(NamedTuple):
    """One `move`, or the moves whose first word is `verb` and that hold the word `noun`, if any."""

    move: str = ""
    verb: str = ""
    noun: str = ""

    def holds(self, move: str) -> bool:
        return self in families_of(move)

    @property
    def words(self) -> list[str]:
        return words_in(self.move) or list(filter(None, (self.verb, self.noun)))

    def named_in(self, words: Collection[str]) -> bool:
        """Whether its last word is among these, as `buy chest` is named in `chest_cost`."""
        return any(word in words for word in self.words[-1:])

    def name(self, members: Collection[str]) -> str:
        """Its shortest member, with a star for each part that can differ: `build farm *`."""
        shortest = min(members, key=lambda move: (len(move), move))
        if len(members) == 1:
            return shortest
        kept = self.words
        name = _TOKEN.sub(lambda part: part[0] if part[0].lower() in kept else WILDCARD, shortest)
        name = re.sub(r"\*(?:[\s,_:-]*\*)+", WILDCARD, name)
        return name if WILDCARD in name else f"{name} {WILDCARD}"


def words_in(name: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(name) if _WORD.search(token)]


@functools.lru_cache(maxsize=100_000)
def families_of(move: str) -> frozenset[Family]:
    verb, *nouns = words_in(move) or [""]
    broader = [Family(verb=verb, noun=noun) for noun in ("", *nouns)] if verb else []
    return frozenset([Family(move=move), *broader])
