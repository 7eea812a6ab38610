"""Splicing a JSON text that has comments."""

import json

import pytest

from planfile.hosts.install.json_text import spliced
from planfile.hosts.lookup import without_comments


@pytest.mark.parametrize("space", " \xa0\u3000\f")
@pytest.mark.parametrize("data", [{"a": 1, "b": 2}, {}])
def test_the_space_that_ends_a_comment_stays_in_it(space, data):
    text = spliced(f'{{ // One{space}\n  "a": 1 // Two{space}\n}}\n', data)
    assert json.loads(without_comments(text)) == data
    assert "// One" in text and "// Two" in text
