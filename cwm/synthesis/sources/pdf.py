"""A PDF: the text of each page, and each page as a picture."""

import re
import unicodedata
from contextlib import closing
from functools import partial

import pypdfium2 as pdfium
from PIL.Image import Image

from cwm.errors import InputError
from cwm.synthesis.sources.document import Document, Figure, File, parsing
from cwm.synthesis.sources.limits import MAX_PDF_PAGES, MAX_SIDE, check_text_size
from cwm.synthesis.sources.names import numbered

MIN_LETTERS = 20  # fewer are a page number or a scanner's stamp
FULL_PAGE = 5000  # characters
MIN_SIDE = 1200  # pixels
PIXELS_A_POINT = 3.0  # for the print on a picture of a card
POSTER = 1500  # points
LIGATURE = re.compile("[\u0132\u0133\ufb00-\ufb06\ufb13-\ufb17]")
# What a font gives when it does not say which letters its shapes are.
UNKNOWN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def read_pdf(file: File) -> Document:
    with parsing(file, "PDF"), closing(_open(file)) as pdf:
        texts = _texts(pdf, file.source)
        sides = {number: max(pdf.get_page_size(number - 1)) for number in texts}
    garbled = [n for n, text in texts.items() if 3 * text.count("\ufffd") > len(text)]
    texts |= dict.fromkeys(garbled, "")
    bare = [n for n, text in texts.items() if sum(map(str.isalnum, text)) < MIN_LETTERS]
    prefix = "" if file.alone else f"{file.stem}-"
    figures = [
        Figure(
            f"{prefix}page-{number:02d}",
            partial(_draw, file, number),
            "page",
            number,
            essential=number in bare,
            worth=1 - min(1.0, len(text) / FULL_PAGE),
        )
        for number, text in texts.items()
    ]
    unread, notes = [], []
    if bare:
        verb = "have" if len(bare) > 1 else "has"
        unread.append(f"{numbered('page', bare)} of {file.name}, which {verb} no text")
    if len(bare) < len(texts):
        unread.append(f"the drawings and the layout of tables in {file.name}")
    if symbols := garbled + [n for n, text in texts.items() if "\ufffd" in text]:
        notes.append(
            f"Some symbols or letters on {numbered('page', symbols)} of {file.name} cannot be"
            " read as text. Only the pages' pictures show them."
        )
    if posters := [n for n, side in sides.items() if side > POSTER]:
        notes.append(
            f"Small print may be lost in the picture of {numbered('page', posters)} of {file.name},"
            f" at {MAX_SIDE:,} pixels for so large a sheet. If so, add closer pictures of it."
        )
    pages = [f"[Page {n}]\n\n{text or '(No text.)'}\n" for n, text in texts.items()]
    text = "\n".join(pages) if len(bare) < len(texts) else ""
    return Document(text, tuple(figures), tuple(unread), tuple(notes))


def _open(file: File) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(file.data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{file.source} needs a password. Save a copy without one.") from error
        raise
    pdf.init_forms()
    return pdf


def _texts(pdf: pdfium.PdfDocument, source: str) -> dict[int, str]:
    """By the numbers of the pages that are not blank."""
    if len(pdf) > MAX_PDF_PAGES:
        raise InputError(f"{source} has more than the limit of {MAX_PDF_PAGES} pages.")
    texts = {}
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            if pdfium.raw.FPDFPage_CountObjects(page) or pdfium.raw.FPDFPage_GetAnnotCount(page):
                texts[index + 1] = _tidy(page.get_textpage().get_text_bounded(errors="replace"))
        check_text_size(sum(map(len, texts.values())), source)
    return texts


def _tidy(text: str) -> str:
    # PDFium joins the lines around a hyphen and leaves a mark, be it "play-er" or "face-up".
    text = re.sub("[\x02\ufffe]", "-", text).replace("\r\n", "\n").replace("\r", "\n")
    text = LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return "\n".join(line.rstrip() for line in UNKNOWN.sub("\ufffd", text).split("\n")).strip()


def _draw(file: File, number: int) -> Image:
    with closing(_open(file)) as pdf:
        page = pdf[number - 1]
        points = max(page.get_size())
        side = min(max(points * PIXELS_A_POINT, MIN_SIDE), MAX_SIDE)
        image: Image = page.render(scale=(side - 0.5) / points).to_pil().convert("RGB")
    return image
