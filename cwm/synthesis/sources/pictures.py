"""Fitting the files' pictures into one request: which of them go, and in how many bytes."""

import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cwm.errors import InputError
from cwm.llm.client import Picture
from cwm.synthesis.sources.document import Document, Figure, File, parsing
from cwm.synthesis.sources.limits import MAX_PICTURE_BYTES, MAX_PICTURES, MAX_PICTURES_BYTES
from cwm.synthesis.sources.names import numbered

if TYPE_CHECKING:
    from PIL.Image import Image

JPEG_QUALITIES = (88, 75, 60)
SHRINK = 0.8
FLAT_COLOURS = 10_000  # more are artwork, whose exact PNG is slow to make and takes megabytes
FAST_OCTREE = 2  # Pillow's quick way to 256 colours, which keeps print sharp


def fit_pictures(
    documents: Sequence[tuple[File, Document]],
) -> tuple[tuple[Picture, ...], list[str]]:
    """The pictures in the files' order, and notes on those left out or made smaller."""
    chosen = _choose([figure for _, document in documents for figure in document.figures])
    pictures: list[Picture] = []
    notes = []
    room = MAX_PICTURES_BYTES
    for file, document in documents:
        shrunk, left_out = [], []
        for figure in document.figures:
            if figure not in chosen:
                left_out.append(figure)
                continue
            with parsing(file, "file"):
                image = figure.draw()
            share = min(MAX_PICTURE_BYTES, room // (len(chosen) - len(pictures)))
            data, kind, size = next(e for e in _encodings(image, figure) if len(e[0]) <= share)
            pictures.append(Picture(_name(figure, kind, pictures), data, f"image/{kind}"))
            room -= len(data)
            if size != image.size:
                shrunk.append(figure)
        if left_out:
            notes.append(
                f"Only {MAX_PICTURES} pictures go to the LLM, so it is not shown"
                f" {_which(left_out)} of {file.name}. It gets all of the text."
            )
        if shrunk:
            notes.append(
                f"The pictures may take {MAX_PICTURES_BYTES:,} bytes in all, so the LLM is shown"
                f" {_which(shrunk)} of {file.name} smaller than usual."
            )
    return tuple(pictures), notes


def _choose(figures: Sequence[Figure]) -> set[Figure]:
    if (essential := sum(figure.essential for figure in figures)) > MAX_PICTURES:
        raise InputError(
            f"The files have {essential} photos and pages without text, and the limit is"
            f" {MAX_PICTURES}. Keep only what the game needs, or run scans through text"
            " recognition (OCR)."
        )
    ranked = sorted(figures, key=lambda figure: (not figure.essential, -figure.worth))
    return set(ranked[:MAX_PICTURES])


def _encodings(image: "Image", figure: Figure) -> Iterator[tuple[bytes, str, tuple[int, int]]]:
    """Ever smaller files of one picture."""

    def saved(image: "Image", kind: str, **options: int) -> tuple[bytes, str, tuple[int, int]]:
        image.save(buffer := io.BytesIO(), kind, **options)
        return buffer.getvalue(), kind, image.size

    if figure.noun == "page" and not image.getcolors(FLAT_COLOURS):
        yield saved(image.quantize(method=FAST_OCTREE), "png")
    elif not figure.photo:
        yield saved(image, "png", compress_level=3)
    while True:
        for quality in JPEG_QUALITIES:
            yield saved(image, "jpeg", quality=quality)
        image = image.resize((round(image.width * SHRINK), round(image.height * SHRINK)))


def _name(figure: Figure, kind: str, earlier: Sequence[Picture]) -> str:
    name = f"{figure.stem}.{'jpg' if kind == 'jpeg' else kind}"
    taken = any(picture.name == name for picture in earlier)
    return f"{len(earlier) + 1}.{name}" if taken else name


def _which(figures: Sequence[Figure]) -> str:
    return numbered(figures[0].noun, (figure.number for figure in figures))
