import pytest

from cwm.errors import InputError
from cwm.game.encoding import decode


@pytest.mark.parametrize(
    "text",
    [
        "À tour de rôle, où l’on a créé un cœur «\xa0déjà\xa0» «créé».",
        "Größe: fünf Züge, „süß“.",
        "¿Quién ganó? ¡Él! El niño, 1º.",
        "A ação não é válida; as opções são três.",
        "Pelaaja päättää. Træk først én på bordet.",
        "Sá sem tekur síðasta steininn vinnur. Þú átt það.",
        "Turn 90° © Foo™ • £3 … 2 m² ±1 ××× ·····",
    ],
)
def test_western_text_is_read_as_windows_1252(text):
    assert decode(text.encode("cp1252"), "f") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Карта Меч", "cp1251"),
        ("Пять камней", "koi8-r"),
        ("石を取る", "euc-jp"),
        ("石を取る", "shift-jis"),
        ("石を取る", "iso2022-jp"),
        ("돌이 일곱 개", "euc-kr"),
        ("Wygrywa całą grę.", "cp1250"),
        ("Hráči berou kameny.", "cp1250"),
        ("Az első játékos kezd.", "cp1250"),
        ("Son taşı alan kazanır.", "cp1254"),  # noqa: RUF001
        ("It’s your turn.", "mac-roman"),
        ("Les pions posés.", "cp850"),
        ("Take one.", "utf-16-le"),
    ],
)
def test_another_encoding_is_refused_until_it_is_named(text, encoding):
    with pytest.raises(InputError, match="--encoding"):
        decode(text.encode(encoding), "f", flag="--encoding")
    assert decode(text.encode(encoding), "f", encoding) == text


@pytest.mark.parametrize("text", ["posés", "It’s", "♠", "\ufeffa"])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(text):
    with pytest.raises(InputError, match="line 3"):
        decode(text.encode() + b"\n\n\x96", "f")
