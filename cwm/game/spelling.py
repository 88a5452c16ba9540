"""Which legal move is meant by another spelling of it."""

import re
import unicodedata
from collections.abc import Callable, Collection

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-") | {"×": "x"})
# For a check, a hit or an opinion: they say what a move does, and not which it is.
_MARKS = re.compile(r"(?<=[\w)])[+#*!?.]+$|(?<=\w)\*(?=[ /(])")
# A whole number with its sign, or any one character that does more than separate.
_TOKEN = re.compile(r"(?<![\w)\]])-\d+|\d+|[^\s,;:/()\[\]_-]")


def respelt(text: str, legal: Collection[str]) -> str | None:
    """The one legal move that is nearest to `text` in spelling alone, if there is just one."""
    forms: tuple[Callable[[str], object], ...] = (str, _folded, _unmarked, _bare, _tokens)
    for form in forms:
        if (wanted := form(text)) and (alike := {move for move in legal if form(move) == wanted}):
            return alike.pop() if len(alike) == 1 else None
    return None


def _folded(move: str) -> str:
    """Without its case, or the spaces that separate nothing."""
    move = unicodedata.normalize("NFKC", move).translate(_SIGNS)
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(move.casefold().split()))


def _unmarked(move: str) -> str:
    return _MARKS.sub("", move)


def _bare(move: str) -> str:
    return _folded(_unmarked(move))


def _tokens(move: str) -> list[str]:
    move = unicodedata.normalize("NFKC", _unmarked(move)).translate(_SIGNS)
    return _TOKEN.findall(move.casefold())
