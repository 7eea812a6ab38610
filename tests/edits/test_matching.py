from hypothesis import given, settings
from hypothesis import strategies as st

from planfile.edits.generate import blocks_between
from planfile.edits.matching import FileText


@settings(max_examples=300)
@given(
    *[
        st.lists(st.sampled_from("aab c"), max_size=14).map(
            lambda lines: "".join(f"{x}\n" for x in lines)
        )
    ]
    * 2
)
def test_blocks_between_two_versions_turn_one_into_the_other_in_any_order(old, new):
    before = FileText(old.encode())
    blocks = blocks_between(before, FileText(new.encode()))
    assert before.apply(blocks).content == before.apply(blocks[::-1]).content == new.encode()
