"""Sizes past which a game's files are refused or reduced."""

from cwm.errors import InputError
from cwm.game.limits import MAX_RULES_BYTES

MAX_FILES = 60
MAX_FILE_BYTES = 100_000_000  # a PDF is mostly pictures
MAX_TOTAL_BYTES = 400_000_000
MAX_PDF_PAGES = 500
MAX_UNPACKED_BYTES = 200_000_000
MAX_MARKUP_BYTES = 10_000_000  # HTML, RTF or XML, apart from the pictures in it
MAX_CELLS = 200_000
MAX_PIXELS = 80_000_000

# One request. Anthropic's bounds are the tighter: 32 MB in all and 5 MB a picture, both in base64,
# and 2,000 pixels a side once there are more than 20 pictures.
MAX_PICTURES = 50
MAX_SIDE = 2000
MAX_PICTURE_BYTES = 3_500_000
MAX_PICTURES_BYTES = 20_000_000


def check_text_size(size: int, source: str) -> None:
    if size > MAX_RULES_BYTES:
        raise InputError(
            f"{source} has more text than the limit of {MAX_RULES_BYTES:,} bytes."
            " Keep only the rules of play."
        )


def check_markup_size(size: int, source: str) -> None:
    if size > MAX_MARKUP_BYTES:
        raise InputError(
            f"{source} has more text and formatting than the limit of {MAX_MARKUP_BYTES:,} bytes."
            " Keep only what the game needs, or save it as PDF or CSV."
        )


def check_cells(count: int, source: str) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{source} has a table of more than the limit of {MAX_CELLS:,} cells."
            " Keep only what the game needs."
        )
