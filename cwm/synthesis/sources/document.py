"""What a reader is given, and what it returns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from cwm.errors import InputError
from cwm.game.encoding import decode

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class File:
    data: bytes
    source: str  # as the user gave it, for errors
    name: str  # without its folder, for the LLM and for notes
    stem: str  # of its pictures' names
    alone: bool
    encoding: str | None

    def text(self, declared: str | None = None) -> str:
        """`declared` is the encoding that the file itself names."""
        return decode(self.data, self.source, self.encoding or declared, flag="--encoding")


@dataclass(frozen=True)
class Figure:
    """A picture that is drawn only once it is known to have a place in the request."""

    stem: str
    draw: Callable[[], "Image"]
    noun: Literal["page", "picture"] = "picture"
    number: int = 1
    essential: bool = False  # no text stands in for it
    worth: float = 0.0  # from 0 to 1, to choose among the others
    photo: bool = False  # a JPEG already, which PNG would only make larger


@dataclass(frozen=True)
class Document:
    text: str = ""
    figures: tuple[Figure, ...] = ()
    unread: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@contextmanager
def parsing(file: File, kind: str) -> Iterator[None]:
    """A damaged file can fail anywhere in a library's parser."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise InputError(f"{file.source} is a damaged or unreadable {kind}: {cause}.") from error
