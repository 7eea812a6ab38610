"""Diffs and hunks, on both sides of the size at which git takes over from difflib."""

import difflib
import random
import subprocess
import tempfile

import pytest

from planfile.edits.diff import unified
from planfile.edits.hunks import hunks_between


def versions(seed, size):
    chance = random.Random(seed)
    old = [
        f"line {chance.randrange(size)}{chance.choice(['', '', chr(13)])}\n" for _ in range(size)
    ]
    new = list(old)
    for number in range(chance.randrange(1, 30)):
        start = chance.randrange(len(new) + 1)
        new[start : start + chance.randrange(3)] = [f"new {number}\n"] * chance.randrange(3)
    return old, new


def lock_file(version):
    return "".join(f'[[package]]\nname = "p{n}"\nv = "{n}.{version}"\n\n' for n in range(500))


@pytest.mark.parametrize("seed", range(20))
def test_a_short_diff_is_that_of_difflib(seed):
    old, new = versions(seed, 60)
    expected = "diff --git a/f b/f\n" + "".join(difflib.unified_diff(old, new, "a/f", "b/f"))
    assert unified("f", "".join(old).encode(), "".join(new).encode()) == expected


@pytest.mark.parametrize("seed", range(6))
def test_git_applies_a_long_diff(repo, seed):
    old, new = ("".join(lines).encode() for lines in versions(seed, 2000))
    new = new.removesuffix(b"\n") if seed % 2 else new
    (repo.path / "f").write_bytes(old)
    (repo.path / "f.patch").write_bytes(unified("f", old, new).encode())
    repo.git("apply", "--whitespace=nowarn", "f.patch")
    assert (repo.path / "f").read_bytes() == new


def test_a_lock_file_gets_one_hunk_for_each_package_whatever_the_settings(monkeypatch, tmp_path):
    settings = f"""
        [diff]
        interHunkContext = 9
        external = false
        orderFile = .gitorder
        [color]
        ui = always
        [core]
        attributesFile = {tmp_path}/.gitattributes
        [filter "first"]
        clean = sed 1d
    """
    (tmp_path / ".gitattributes").write_text("* filter=first\n")
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # Inside a repository.
    (tmp_path / "config").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u5")
    hunks = hunks_between(lock_file(1).splitlines(), lock_file(2).splitlines())
    assert hunks == [(line, line + 1, line, line + 1) for line in range(2, 2000, 4)]
