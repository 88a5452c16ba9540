from pathlib import Path

import pytest

from cwm.errors import InputError
from cwm.game.files import read_text, user_path

TEXTS = ["name = 'Café'\n", "A 4×4 grid – “quoted”, naïve\nsecond line\n", "x = '·'\n", "½ €\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "f").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize("text", ["♠♥♦♣ ┌─┬─┐ ●○", "将棋のルール", "×", "é", "−1 ± ×", ""])
def test_utf8_is_never_misread(tmp_path, text):
    (tmp_path / "f").write_bytes(text.encode())
    assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize(
    ("content", "message"), [(b"x" * 11, "limit of 10 bytes"), (b"\x89PNG\0\0\x81", "not text")]
)
def test_refusals_name_the_cause(tmp_path, content, message):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "f", limit=10)


def test_a_tilde_is_read_as_a_shell_reads_it():
    assert user_path("~/x") == Path.home() / "x"
    assert user_path("~no-such-user/x") == Path("~no-such-user/x")
