import pytest

from planfile.formats.patterns import Patterns


@pytest.mark.parametrize(
    ("entry", "path", "matches"),
    [
        ("src/pay/**", "src/pay/a/b.py", True),
        ("src/pay", "src/pay/a.py", True),
        ("src/pay", "src/payments/a.py", False),
        ("src/*.py", "src/a/b.py", False),
        ("*.lock", "a/b.lock", True),
        ("**/gen/*", "gen/a.py", True),
        ("app/[id]/*.tsx", "app/[id]/p.tsx", True),
        ("app/[id]/*.tsx", "app/i/p.tsx", False),
        ("src/*.{ts,js}", "src/a.js", True),
        ("db/ (owned by another team)", "db/a.sql", True),
        ("tests of the cart", "tests/a.py", False),
        ("**/" * 200 + "x", "a/" * 200 + "y", False),
    ],
)
def test_scope_patterns(entry, path, matches):
    assert bool(Patterns([entry]).match(path)) is matches


def test_only_a_short_entry_is_a_glob():
    assert Patterns(["{a,b}" * 4]).match("abba")
    assert not Patterns(["{a,b}" * 5000]).match("a/" * 100_000)
