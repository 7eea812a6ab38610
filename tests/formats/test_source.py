import pytest

from planfile.formats.source import Source, Splice


@pytest.mark.parametrize(
    ("text", "splice", "expected"),
    [
        ("a\r\nb\nc", Splice(1, 3, []), "a"),
        ("a\r\nb\nc", Splice(0, 3, ["x"]), "x"),
        ("a\nb\r\nc", Splice(1, 3, []), "a"),
        ("a\rb\rc", Splice(2, 3, ["x"]), "a\rb\rx"),
        ("a\r\nb", Splice(2, 2, ["x"]), "a\r\nb\r\nx"),
        ("a\nb\r", Splice(0, 1, ["x"]), "x\nb\r"),
    ],
)
def test_a_text_without_a_final_line_end_gets_no_part_of_one(text, splice, expected):
    assert Source(text).splice([splice]) == expected
