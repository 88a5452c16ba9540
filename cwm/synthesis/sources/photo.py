"""Photos and drawings, on their own or inside a document."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from cwm.errors import InputError
from cwm.synthesis.sources.document import Document, Figure, File, parsing
from cwm.synthesis.sources.limits import MAX_PIXELS, MAX_SIDE
from cwm.synthesis.sources.names import numbered

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP"]
JPEGS = {"JPEG", "MPO"}  # a phone's JPEG may carry a second, smaller picture
LIGHT = 225  # of 255: ink that would be lost on white


def read_photo(file: File) -> Document:
    with parsing(file, "picture"), _opened(file.data, file.source) as image:
        photo = image.format in JPEGS
        notes = []
        if max(image.size) > MAX_SIDE:
            notes.append(
                f"{file.name} is reduced from {max(image.size):,} to {MAX_SIDE:,} pixels on its"
                " long side. If it has small print, give closer pictures of its parts."
            )
        if not photo and getattr(image, "is_animated", False):
            notes.append(f"{file.name} is animated, and only its first frame is used.")
    figure = Figure(file.stem, partial(_draw, file.data, file.source), essential=True, photo=photo)
    return Document("", (figure,), (file.name,), tuple(notes))


class Gallery:
    """The pictures inside one document. One that recurs, such as an icon, is kept once."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._figures: dict[bytes, Figure] = {}
        self._unreadable: set[bytes] = set()
        self._reduced: list[int] = []

    def add(self, data: bytes) -> str | None:
        """The picture's name, unless it cannot be read."""
        if data not in self._figures:
            try:
                with _opened(data, f"A picture in {self._file.source}") as image:
                    size, photo = image.size, image.format in JPEGS
            except (UnidentifiedImageError, OSError):
                self._unreadable.add(data)
                return None
            number = len(self._figures) + 1
            if max(size) > MAX_SIDE:
                self._reduced.append(number)
            self._figures[data] = Figure(
                f"{self._file.stem}-picture-{number:02d}",
                partial(_draw, data, self._file.source),
                number=number,
                worth=min(1.0, size[0] * size[1] / 1000**2),
                photo=photo,
            )
        return self._figures[data].stem

    def document(self, text: str, *notes: str) -> Document:
        name, count = self._file.name, len(self._figures)
        if self._unreadable:
            notes += (
                f"{name} has pictures that cwm does not read, such as SVG or EMF, and they are left"
                f" out ({len(self._unreadable)}). Save it as PDF to include them.",
            )
        if self._reduced:
            notes += (
                f"The LLM is shown {numbered('picture', self._reduced)} of {name} reduced to"
                f" {MAX_SIDE:,} pixels on the long side.",
            )
        which = f"the {count} pictures" if count > 1 else "the picture"
        unread = (f"{which} in {name}",) if count else ()
        return Document(text, tuple(self._figures.values()), unread, notes)


@contextmanager
def _opened(data: bytes, source: str) -> Iterator[Image.Image]:
    """A picture of which only the header has been read."""
    too_large = InputError(f"{source} has more than the limit of {MAX_PIXELS:,} pixels.")
    with warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        except Image.DecompressionBombError:
            raise too_large from None
        except UnidentifiedImageError:
            raise UnidentifiedImageError("its header makes no sense") from None
        with image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            yield image


def _draw(data: bytes, source: str) -> Image.Image:
    """Upright, opaque and of a size to send, and without the camera's notes of time and place."""
    with _opened(data, source) as stored:
        stored.draft("RGB", (MAX_SIDE, MAX_SIDE))
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    opacity = image.getchannel("A") if image.mode == "RGBA" else None
    darkest = ImageStat.Stat(image.convert("L"), opacity).extrema[0][0]
    ground = Image.new("RGB", image.size, "dimgray" if darkest > LIGHT else "white")
    ground.paste(image, mask=opacity)
    return ground
