"""Rules as people save them: Markdown, plain text or PDF, in a file or on standard input."""

import io
import logging
import re
import unicodedata
from pathlib import Path

from cwm.errors import InputError
from cwm.game.files import decode, read_bytes
from cwm.game.limits import MAX_RULES_BYTES

MAX_FILE_BYTES = 100_000_000  # a PDF is mostly pictures
MAX_PDF_PAGES = 500
MIN_LETTERS_A_PAGE = 20  # fewer are page numbers or a scanner's stamp
GENERIC_NAMES = {"rules", "rulebook", "readme", "game", "manual", "instructions", ""}


def read_rules(path: Path) -> str:
    limit = MAX_FILE_BYTES if path.suffix.lower() == ".pdf" else 4 * MAX_RULES_BYTES
    return parse_rules(read_bytes(path, limit=limit), str(path))


def parse_rules(data: bytes, source: str) -> str:
    """The text of a rulebook, whatever its format and encoding."""
    if data.startswith(b"PK\x03\x04"):
        raise InputError(f"{source} is a word processor's file. Save it as text or as PDF.")
    if data.lstrip().startswith(b"%PDF-"):
        text = _pdf_text(data, source)
    else:
        _refuse_oversized(len(data) // 4, source)  # before the slow search for an encoding
        text = decode(data, source) if data else ""
    if not text.strip("\ufeff \t\n"):
        raise InputError(f"{source} is empty. It must hold the rules of a game.")
    _refuse_oversized(len(text.encode()), source)
    return text


def default_name(rules: str, path: Path | None) -> str:
    """A name to type: the file's, unless that says nothing; then the first line's."""
    stem = _slug(path.stem) if path else ""
    if stem not in GENERIC_NAMES:
        return stem
    title = next((line for line in rules.splitlines() if _slug(line)), "")
    return "_".join(_slug(title).split("_")[:5]) or "game"


def _slug(text: str) -> str:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    return "_".join(re.findall(r"[^\W_]+", letters.lower()))[:60].strip("_")


def _refuse_oversized(size: int, source: str) -> None:
    if size > MAX_RULES_BYTES:
        raise InputError(
            f"{source} has more text than the limit of {MAX_RULES_BYTES:,} bytes."
            " Keep only the rules of play."
        )


def _pdf_text(data: bytes, source: str) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    pages: list[str] = []
    try:
        document = PdfReader(io.BytesIO(data))
        if len(document.pages) > MAX_PDF_PAGES:
            raise InputError(f"{source} has more than the limit of {MAX_PDF_PAGES} pages.")
        for page in document.pages:
            pages.append(page.extract_text().replace("\0", "").strip())
            _refuse_oversized(sum(map(len, pages)), source)
    except InputError:
        raise
    except FileNotDecryptedError as error:
        raise InputError(f"{source} needs a password. Save a copy without one.") from error
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{source} is a damaged or unreadable PDF: {error}.") from error
    text = "\n\n".join(pages).encode(errors="replace").decode()
    if sum(map(str.isalpha, text)) < MIN_LETTERS_A_PAGE * max(len(pages), 1):
        raise InputError(
            f"{source} has no text, only pictures of pages, as a scan has. Run it through text"
            " recognition (OCR) first, or type the rules."
        )
    return text + "\n"
