import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from cwm.errors import InputError
from cwm.game.limits import MAX_RULES_BYTES
from cwm.synthesis.rules.rulebook import default_name, parse_rules, read_rules

RULES = "# Café nim\n\nTake one to three stones – the player’s choice.\n"


def pdf(text="", password=None):
    writer = PdfWriter()
    page = writer.add_blank_page(400, 400)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content = ContentStream(None, writer)
    content.set_data(f"BT /F 10 Tf 10 300 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rules_read_the_same_however_they_were_saved(tmp_path, encoding):
    path = tmp_path / "My Rules.TXT"
    path.write_bytes(RULES.replace("\n", "\r\n").encode(encoding))
    assert read_rules(path) == RULES


def test_a_pdf_gives_its_text(tmp_path):
    path = tmp_path / "NIM.PDF"
    path.write_bytes(pdf("Whoever takes the last stone wins the game."))
    assert read_rules(path) == "Whoever takes the last stone wins the game.\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\xff\xfe", "is empty"),
        (pdf(), "scan"),
        (pdf("Secret rules of a secret game.", password="x"), "password"),
        (b"%PDF-1.7 and nothing", "damaged"),
        (b"PK\x03\x04word/document.xml", "word processor"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"rule " * MAX_RULES_BYTES, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_rules_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_rules(data, "rules")


@given(st.sampled_from([b"", b"%PDF-1.4\n", b"\xff\xfe"]), st.binary(max_size=200))
def test_any_bytes_give_text_or_a_refusal(start, rest):
    try:
        text = parse_rules(start + rest, "rules")
    except InputError as error:
        assert str(error).startswith("rules ")
    else:
        assert text.strip() and text.encode()


def test_the_name_comes_from_the_file_or_else_the_title():
    assert default_name(RULES, Path("Hand of War.PDF")) == "hand_of_war"
    assert default_name(RULES, Path("RULES.md")) == default_name(RULES, None) == "cafe_nim"
    assert default_name("../..", None) == "game"
