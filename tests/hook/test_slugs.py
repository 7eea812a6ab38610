"""The slug of a request."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import planfile
from planfile.commands.new import is_slug
from planfile.hook.slugs import slug_for, slugify
from planfile.workspace.workspace import open_workspace

LONG = "add a discount code to the cart and to the checkout page"


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Add  coupons!", "add-coupons"),
        ("add-coupons", "add-coupons"),
        ("Größe ändern.", "größe-ändern"),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("添加优惠券。", "添加优惠券"),
        ("काम करो।", "काम-करो"),
        ("", "task"),
        (LONG, "add-a-discount-code-to-the-cart-and-to-0c52"),
    ],
)
def test_a_plain_request_is_its_words(text, slug):
    assert slugify(text) == slug


@pytest.mark.parametrize(
    "texts",
    [
        ("port to C++", "port to C#", "port to C"),
        ("काम", "कम", "कीम"),
        ("ไม้", "ไม่"),
        ("use a < b", "use a > b", "use a b"),
        ("set it to -1", "set it to 1"),
        ("rename _id", "rename id"),
        ("fix a/b.py", "fix a_b.py"),
        ("support ??", "support ?.", "support"),
        ("🎉", "🐛", "?", "task"),
        ("a" * 50 + "b", "a" * 50 + "c"),
        ("𠀀" * 35 + "一", "𠀀" * 35 + "二"),
        (f"{LONG} in C++", f"{LONG} in C#"),
        ("https://example.com/a/b/issues/1", "https://example.com/a/c/issues/1"),
    ],
)
def test_different_requests_get_different_slugs(texts):
    assert len(set(map(slugify, texts))) == len(texts)


def test_case_spacing_and_spelling_do_not_change_a_digest():
    assert slugify("Port  Café to C++!") == slugify("port cafe\u0301 to c++")


def test_a_review_is_named_by_its_number_only_if_it_says_no_more(repo):
    def slugs(*texts):
        return {slug_for(open_workspace(repo), text, "review") for text in texts}

    assert slugs("42", "#42", "PR #42", "https://example.com/a/b/pull/42/files") == {"review-42"}
    assert len(slugs("3", "3 files", "3 routes", "#3 and #4")) == 4


def test_a_slug_is_no_device_name():
    assert re.fullmatch(r"aux-\w{8}", slugify("AUX"))


@given(st.text(st.characters(), max_size=200))
def test_any_text_gives_a_short_slug(text):
    slug = slugify(text)
    assert is_slug(slug)
    assert len(slug.encode()) <= 129


@pytest.mark.parametrize("front_matter", [False, True])
@pytest.mark.parametrize("text", ["काम करो", "İptal", "𠀀" * 90, "port to C#", "\ud800"], ids=ascii)
def test_a_slug_names_a_plan_that_can_be_committed(repo, text, front_matter):
    slug = slugify(text)
    plan = planfile.new(slug, front_matter=front_matter, cwd=repo)
    assert (plan.slug, plan.title) == (slug, slug)
    assert slug_for(open_workspace(repo), slug, "implement") == slug
    repo.commit({plan.path: repo.read(plan.path)})


@pytest.mark.parametrize(("planned", "other"), [("port to C++", "port to C#"), ("काम", "कम")])
def test_act_approves_only_the_plan_that_it_names(repo, planned, other):
    repo.hook("claude", "UserPromptSubmit", prompt=f"/planfile-implement {planned}")
    repo.plan(slugify(planned))
    for request, mode in ((other, "plan"), (planned, "act")):
        repo.hook("claude", "UserPromptSubmit", prompt=f"/planfile-implement {request} --act")
        assert repo.mode == mode
