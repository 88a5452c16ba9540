import base64
import io
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.styles import Font
from PIL import Image

from cwm.errors import InputError
from cwm.game.limits import MAX_RULES_BYTES
from cwm.synthesis.sources import default_name, from_text, pictures, read_sources, sources_from
from support.documents import docx, opened, paragraph, pdf, saved, words, workbook, xlsx, zipped

RULES = "# Café nim\n\nTake <one> to three stones – the player’s choice.\n"
WINS = "Whoever takes the last stone wins the game."
RED_PAGE = "1 0 0 rg 0 0 300 200 re f"
RED = Image.new("RGB", (40, 20), "red")
CARDS = "| Card | Cost |\n| --- | --- |\n| Épée, long | 1,5 |\n| Mine | 3 |\n"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O ({'o' * 32}) /U ({'u' * 32}) >>"


@pytest.fixture
def read(tmp_path):
    def write_and_read(files, **options):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return read_sources([tmp_path / name for name in files], **options)

    return write_and_read


def names(sources):
    return [picture.name for picture in sources.pictures]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rules_read_the_same_however_they_were_saved(read, encoding):
    sources = read({"My Rules.TXT": RULES.replace("\n", "\r\n").encode(encoding)})
    assert sources.text == RULES
    assert sources == from_text(RULES) != from_text(RULES + "More.")


def test_the_named_encoding_is_for_the_files_that_are_not_unicode(read):
    files = {"rules.md": RULES.encode(), "cards.csv": "Карта;Цена\nЩит;3\n".encode("cp1251")}
    with pytest.raises(InputError, match=r"cards\.csv .* --encoding"):
        read(files)
    with pytest.raises(InputError, match="no encoding called 'base64'"):
        read(files, encoding="base64")
    assert read(files, encoding="windows-1251").text == (
        f"# File: rules.md\n\n{RULES}\n"
        "# File: cards.csv\n\n| Карта | Цена |\n| --- | --- |\n| Щит | 3 |\n"
    )


def test_a_pdf_gives_numbered_text_and_a_picture_of_each_page_that_is_not_blank(read):
    ligatures = words("The \1rst player shu\2es all of the cards.")
    sources = read({"NIM.PDF": pdf(ligatures, "", RED_PAGE)})
    assert sources.text == (
        "[Page 1]\n\nThe first player shuffles all of the cards.\n\n[Page 3]\n\n(No text.)\n"
    )
    assert names(sources) == ["page-01.png", "page-03.png"]
    assert opened(sources.pictures[1]).size == (1200, 800)
    assert opened(sources.pictures[1]).getpixel((9, 9)) == (255, 0, 0)
    assert sources.unread[0] == "page 3 of NIM.PDF, which has no text"


def test_a_scan_is_pictures_alone(read):
    sources = read({"scan.pdf": pdf(RED_PAGE, words("2"), size=(2400, 3600))})
    assert (sources.text, opened(sources.pictures[0]).height) == ("", 2000)
    assert sources.unread == ("pages 1 and 2 of scan.pdf, which have no text",)
    assert "Small print" in sources.notes[0]


def test_a_font_that_hides_its_letters_is_reported(read):
    sources = read({"a.pdf": pdf(words(WINS), words("\3\4\5\6" * 9), words(WINS + " \3"))})
    assert sources.text.count("\ufffd") == 1 and "[Page 2]\n\n(No text.)" in sources.text
    assert "pages 2 and 3 of a.pdf" in sources.notes[0]


def test_an_encrypted_pdf_that_any_viewer_opens_is_read():
    assert WINS in read_sources([Path(__file__).parents[1] / "fixtures/aes-256.pdf"]).text


def test_pictures_without_text_come_first_when_not_all_can_go(read, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURES", 2)
    sources = read({"a.pdf": pdf(*[words(WINS)] * 3, RED_PAGE), "b.png": saved(RED)})
    assert names(sources) == ["a-page-04.png", "b.png"]
    assert sources.text.count(WINS) == 3
    assert "not shown pages 1 to 3 of a.pdf" in sources.notes[0]


def test_pictures_fit_the_bytes_of_one_request(read, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURES_BYTES", 30_000)
    noise = saved(Image.frombytes("RGB", (300, 300), random.Random(0).randbytes(270_000)))
    sources = read({"a.png": noise, "b.png": noise, "c.png": saved(RED)})
    assert names(sources) == ["a.jpg", "b.jpg", "c.png"]
    assert sum(len(picture.data) for picture in sources.pictures) <= 30_000
    assert "a.png smaller than usual" in sources.notes[0]


def test_a_photo_is_turned_upright_and_reduced_and_loses_its_metadata(read):
    photo, exif = Image.new("RGB", (2400, 600), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 1200, 600))
    exif.update({0x0112: 6, 0x010F: "Some camera"})
    sources = read({"Cards photo.JPEG": saved(photo, "JPEG", exif=exif)})
    (picture,) = sources.pictures
    assert (picture.name, picture.media_type) == ("cards-photo.jpg", "image/jpeg")
    assert opened(picture).size == (500, 2000) and opened(picture).getpixel((9, 9))[0] > 240
    assert b"Some camera" not in picture.data
    assert sources.unread == ("Cards photo.JPEG",) and "2,400 to 2,000" in sources.notes[0]


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (255, 105)])
def test_ink_on_a_transparent_ground_stays_visible(kind, ink, ground):
    image = Image.new("RGBA", (8, 8))
    image.putpixel((0, 0), (ink, ink, ink, 255))
    shown = opened(sources_from(saved(image, kind, lossless=True), "icon").pictures[0])
    assert (shown.getpixel((0, 0))[0], shown.getpixel((7, 7))[0]) == (ink, ground)


def test_sixteen_bits_of_grey_are_not_clipped():
    scan = saved(Image.new("I;16", (8, 8), 257 * 100))
    assert opened(sources_from(scan, "scan").pictures[0]).getpixel((0, 0)) == (100, 100, 100)


def test_files_of_one_name_are_told_apart(read):
    sources = read({"a/x.png": saved(RED), "b/x.png": saved(RED)})
    assert (names(sources), sources.unread) == (["x.png", "x-2.png"], ("a/x.png", "b/x.png"))


def test_a_web_page_gives_its_words_tables_and_pictures():
    page = f"""<!-- saved --><!DOCTYPE html><meta charset="koi8-r"><title>Site</title>
        <style>p {{}}</style><h1>Камни</h1><script>var visits;</script><!-- hidden -->
        <p>Score 2<sup>3</sup> &amp; <a href="/win">win</a> <img src="coin.png" alt="2 coins">
        <table><tr><th>Suit<th>Rank<tr><td rowspan=2>Red<td>1<tr><td>2<tr><td colspan=2>Wild</table>
        <img src="data:image/png;base64,{base64.b64encode(saved(RED)).decode()}">"""
    sources = sources_from(page.encode("koi8-r"), "page")
    assert [line.strip() for line in sources.text.splitlines() if line.strip()] == [
        "# Камни",
        "Score 2^3 & win [Picture left out: 2 coins]",
        *("| Suit | Rank |", "| --- | --- |", "| Red | 1 |", "| Red | 2 |", "| Wild | Wild |"),
        "[Picture page-picture-01]",
    ]
    assert names(sources) == ["page-picture-01.png"] and "left out (1)" in sources.notes[0]


def test_markdown_keeps_its_angle_brackets(read):
    text = "# Moves\n\nSay `take <n>`, where 0 < n < 3.<br>Then <b>pass</b> &amp; wait.\n"
    assert read({"rules.md": text.encode()}).text == text


def test_rich_text_gives_its_words():
    rtf = rb"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}\f0 {\b \'cc\'e5\'f7} \u-10180?\u-9055?"
    sources = sources_from(rtf + rb"\par wins{\pict\pngblip 89504e47}}" + b"\r\n\0", "a.rtf")
    assert sources.text == "Меч 🂡\nwins\n"
    assert "pictures in a.rtf are left out" in sources.notes[0]


def test_a_word_file_gives_its_words_tables_and_pictures(read):
    rows = [["Card", "Cost"], ["Épée, long", "1,5"], ["Mine", "3"]]
    cells = ["".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows]
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"
    body = (
        paragraph(WINS) + table + "{picture}" + paragraph("Or") + "{picture}<w:p><m:oMath/></w:p>"
    )
    sources = read({"nim.docx": docx(body, saved(RED))})
    mark = "[Picture nim-picture-01]\n"
    assert sources.text == f"{WINS}\n\n{CARDS}\n{mark}\nOr\n\n{mark}"
    assert (names(sources), sources.unread) == (
        ["nim-picture-01.png"],
        ("the picture in nim.docx",),
    )
    assert "equations in nim.docx are left out" in sources.notes[0]
    assert "SVG or EMF" in read({"nim.docx": docx("{picture}", b"<svg/>")}).notes[0]


@pytest.mark.parametrize(
    "data",
    [
        'Card,Cost\r\n"Épée, long","1,5"\r\nMine,3\r\n'.encode("utf-8-sig"),
        "Card;Cost;\nÉpée, long;1,5;\n;;\nMine;3;\n".encode("cp1252"),
        "Card\tCost\nÉpée, long\t1,5\nMine\t3".encode("utf-16"),
        "sep=|\nCard|Cost\nÉpée, long|1,5\nMine|3\n".encode(),
    ],
)
def test_a_card_list_reads_the_same_however_it_was_saved(read, data):
    assert read({"cards.csv": data}).text == CARDS


@pytest.mark.parametrize(
    ("data", "row"),
    [
        (b'a,b\n"x | y\nz",2\n', r"| x \| y <br> z | 2 |"),
        (b'a\tb\n"Go" card\t2\n', '| "Go" card | 2 |'),
        (b"Our cards, v2\n\na;b\n1;2\n", "| 1 | 2 |"),
    ],
)
def test_a_cell_stays_one_cell(read, data, row):
    assert row in read({"cards.csv": data}).text.splitlines()


def test_a_workbook_gives_the_values_on_every_sheet(read):
    rows = [["Suit", "Cost", "Odds"], ["Red", "=1+2", 0.07], [None, 0.1 + 0.2, "=B2*2"]]
    book = workbook(Cards=rows, Empty=[], Old=[[True]])
    cards = book["Cards"]
    cards.merge_cells("A2:A3")
    cards.add_image(SheetImage(io.BytesIO(saved(RED))), "F1")
    cards["C2"].number_format = "0%"
    cards["XFD1048576"].font = Font(bold=True)
    cards["A1"].comment = Comment("of four", "")
    book["Old"].sheet_state = "hidden"
    computed = b"<f>1+2</f><v></v>", b"<f>1+2</f><v>3.0</v>"
    sources = read({"cards.xlsx": xlsx(book, computed)})
    assert sources.text == (
        "## Sheet: Cards\n\n| Suit (Note: of four) | Cost | Odds |\n| --- | --- | --- |\n"
        "| Red | 3 | 7% |\n| Red | 0.3 | =B2*2 |\n\n"
        "## Sheet: Old (hidden)\n\n| TRUE |\n| --- |\n\n[Picture cards-picture-01]\n"
    )
    assert names(sources) == ["cards-picture-01.png"]
    assert "formulas with no saved value (1)" in sources.notes[0]


def test_the_zeros_that_a_script_leaves_for_formulas_are_not_taken_as_values():
    book = workbook(Cards=[["one_x000D_\ntwo", "=1+2"]])
    sources = sources_from(xlsx(book, (b"<v></v>", b"<v>0</v>")), "a.xlsx")
    assert "| one <br> two | =1+2 |" in sources.text and "no saved value" in sources.notes[0]


def test_a_table_that_only_lays_out_a_page_is_not_kept():
    page = b"<table><tr><td><h1>Nim</h1><p>Take.<td><table><tr><td><p>1<p>2<td>b</table></table>"
    text = sources_from(page, "a.html").text
    assert text == "# Nim\n\nTake.\n\n| 1 <br> 2 | b |\n| --- | --- |\n"


def merged_sheet():
    book = workbook(Cards=[["a"]])
    book["Cards"].merge_cells("A1:B2")
    return xlsx(book, (b'ref="A1:B2"', b'ref="A1:XFD1048576"'))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.md", lambda: b"", "is empty"),
        ("a.md", lambda: b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.md", lambda: b"\xff\xfe", "is empty"),
        ("a.md", lambda: b"rule " * MAX_RULES_BYTES, "more text than the limit"),
        ("a.pdf", lambda: pdf(""), "is empty"),
        ("a.pdf", lambda: pdf(words(WINS), trailer=LOCK), "needs a password"),
        ("a.pdf", lambda: b"%PDF-1.7 and nothing", "damaged"),
        ("a.pdf", lambda: pdf(*[""] * 501), "500 pages"),
        ("a.pdf", lambda: pdf(*[RED_PAGE] * 51), "51 photos and pages without text"),
        ("a.docx", lambda: docx(paragraph(WINS))[:-30], "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\0", "password"),
        ("a.docx", lambda: zipped({"word/document.xml": " " * 10_000_001}), "10,000,000 bytes"),
        ("a.xlsx", merged_sheet, "200,000 cells"),
        ("a.csv", lambda: b'a,b\n"open,2\n3,4\n', "quotation mark"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0\0", "as PDF or DOCX"),
        ("a.odt", lambda: zipped({"content.xml": ""}), "as PDF or DOCX"),
        ("a.xls", lambda: b"\xd0\xcf\x11\xe0\0", "as XLSX or CSV"),
        ("a.zip", lambda: zipped({"rules.md": RULES}), "archive"),
        ("a.jpg", lambda: b"\0\0\0\x18ftypheic", "HEIC photo"),
        ("a.png", lambda: saved(RED)[:50], "damaged"),
        ("a.png", lambda: saved(Image.new("1", (9000, 9000))), "80,000,000 pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_are_refused_with_the_cause(name, make, cause):
    with pytest.raises(InputError, match=f"(?s){cause}"):
        sources_from(make(), name)


STARTS = [b"", b"%PDF-1.4\n", b"\xff\xfe", b"{\\rtf1", b"<html>", b"\xff\xd8\xff", b"PK\x03\x04"]


@given(st.sampled_from(STARTS), st.binary(max_size=200), st.sampled_from(["rules", "rules.csv"]))
def test_any_bytes_give_text_or_a_refusal(start, rest, name):
    try:
        text = sources_from(start + rest, name).text
    except InputError as error:
        assert str(error).startswith(f"{name} ")
    else:
        assert text.strip() and text.encode()


def test_the_name_of_a_file_is_not_taken_for_rules(tmp_path):
    (path := tmp_path / "my rules").write_text(RULES)
    for name in (str(path), "missing/rules.md"):
        with pytest.raises(InputError, match=r"pathlib\.Path"):
            from_text(name)
    assert from_text(WINS * 20).text == WINS * 20


def test_the_name_comes_from_the_file_or_else_the_title():
    assert default_name(RULES, Path("Hand of War.PDF")) == "hand_of_war"
    assert default_name(RULES, Path("RULES.md")) == default_name(RULES, None) == "cafe_nim"
    assert default_name(f"# File: rules.pdf\n\n[Page 1]\n\n{RULES}", None) == "cafe_nim"
    assert default_name("../..", None) == "game"


def test_text_is_read_without_loading_the_libraries_of_other_formats():
    code = "import sys, cwm.synthesis.sources as s; s.from_text('Nim'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"PIL", "bs4", "mammoth", "openpyxl", "pypdfium2"} & set(loaded)
