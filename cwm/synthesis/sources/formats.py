"""Which reader a file needs: by how it begins, or else by its name."""

import re
from collections.abc import Callable
from pathlib import Path

from cwm.errors import InputError
from cwm.synthesis.sources.archive import members
from cwm.synthesis.sources.delimited import read_delimited
from cwm.synthesis.sources.document import Document, File
from cwm.synthesis.sources.limits import check_text_size
from cwm.synthesis.sources.rtf import read_rtf

AS_DOCUMENT = "Save it as PDF or DOCX."
AS_PDF = "Save it as PDF."
AS_SHEET = "Save it as XLSX or CSV."
AS_PHOTO = "Save it as JPEG or PNG."
UNREAD = {
    **dict.fromkeys([".doc", ".odt", ".pages", ".wpd"], AS_DOCUMENT),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], AS_SHEET),
    **dict.fromkeys([".ppt", ".pptx", ".odp", ".key"], AS_PDF),
    **dict.fromkeys([".epub", ".mht", ".mhtml", ".webarchive"], AS_PDF),
    **dict.fromkeys([".heic", ".heif", ".avif", ".tif", ".tiff", ".psd", ".svg"], AS_PHOTO),
}
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
TABLE_SUFFIXES = {".csv", ".tsv"}
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp"}
SUFFIXES = {
    *(".md", ".markdown", ".txt", ".pdf", ".docx", ".rtf", ".xlsx"),
    *HTML_SUFFIXES,
    *TABLE_SUFFIXES,
    *PHOTO_SUFFIXES,
    *UNREAD,
}

PHOTO = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)
HEIC = re.compile(rb"....ftyp(hei|hev|mif1|msf1)", re.DOTALL)
HTML = re.compile(
    rb"(?:\s|<\?xml[^>]*>|(?><!--.*?-->))*+<(!doctype\s+html|html[\s>])", re.DOTALL | re.IGNORECASE
)
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also what a password wraps today's files in


def reader_for(file: File) -> Callable[[File], Document]:
    suffix = Path(file.name).suffix.lower()
    start = file.data[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    packed = members(file) if start.startswith(ZIP) and suffix not in UNREAD else []
    if start.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in start):
        from cwm.synthesis.sources.pdf import read_pdf

        return read_pdf
    if PHOTO.match(file.data):
        from cwm.synthesis.sources.photo import read_photo

        return read_photo
    if any(name.startswith("word/") for name in packed):
        from cwm.synthesis.sources.word import read_word

        return read_word
    if any(name.startswith("xl/") for name in packed):
        from cwm.synthesis.sources.workbook import read_workbook

        return read_workbook
    if start.startswith(b"{\\rtf"):
        return read_rtf
    if HTML.match(start) or suffix in HTML_SUFFIXES:
        from cwm.synthesis.sources.html import read_html

        return read_html
    if problem := _problem(file.data, suffix):
        raise InputError(f"{file.source} {problem}")
    return read_delimited if suffix in TABLE_SUFFIXES else plain_text


def plain_text(file: File) -> Document:
    check_text_size(len(file.data) // 4, file.source)
    return Document(file.text())


def _problem(data: bytes, suffix: str) -> str | None:
    if HEIC.match(data):
        return f"is a HEIC photo, which cwm does not read. {AS_PHOTO}"
    if suffix in UNREAD:
        return f"is in the {suffix} format, which cwm does not read. {UNREAD[suffix]}"
    if data.startswith(OLD_OFFICE):
        return (
            "needs a password, or is in an old format of Word or Excel."
            " Save a copy as DOCX or XLSX, without a password."
        )
    if data.startswith(ZIP):
        return "is an archive. Unpack it, or if it is a document, save it as PDF, DOCX or XLSX."
    if data and suffix in {".pdf", ".docx", ".xlsx", *PHOTO_SUFFIXES} and b"\0" in data:
        return f"is damaged, or is not the {suffix} file that its name says."
    return None
