import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planfile.base import quick_json

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


def outcome(loads, data):
    try:
        return repr(loads(data))
    except ValueError as error:
        return type(error), str(error)


@given(VALUES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]), st.booleans())
def test_it_reads_what_json_reads(value, encoding, escaped):
    data = f" {json.dumps(value, ensure_ascii=escaped)}\r\n".encode(encoding)
    assert outcome(quick_json.loads, data) == outcome(json.loads, data)


@pytest.mark.parametrize(
    "data", [b"", b"{", b"{} {}", b'{"a": "\n"}', b'"\xff"', b"\x0c{}", b"[1,]"]
)
def test_it_refuses_what_json_refuses(data):
    with pytest.raises(ValueError):
        quick_json.loads(data)
    assert outcome(quick_json.loads, data) == outcome(json.loads, data)


def test_it_still_reads_if_the_scanner_wants_an_option_that_it_lacks(monkeypatch):
    monkeypatch.delattr(quick_json._Options, "strict")
    assert quick_json.loads(b'{"a": [1]}') == {"a": [1]}
