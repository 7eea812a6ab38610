"""Named questions to git. No other module runs it.

Every question only reads: none takes a lock, refreshes the index or fetches. One that git cannot
answer raises, so that it never passes for "nothing changed". A question about many commits or files
is one process.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from planfile.errors import PlanfileError

# Inside a git hook these describe the repository or index of the hook, and they outrank `git -C`.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
)
# Older git ignores GIT_NO_LAZY_FETCH, but cannot fetch when no protocol is allowed.
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_LOG = ("log", "-z", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--root")
_EMPTY_TREE = {
    40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    author: str
    subject: str
    paths: list[str]


class Move(NamedTuple):
    """HEAD came to `commit` at `time`."""

    time: int
    commit: str
    why: str = ""


class Git:
    """One look at a repository. Answers are kept, so make a new one after waiting or writing."""

    def __init__(self, root: str) -> None:
        self.root = root

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self._text("rev-parse", "-q", "--verify", "HEAD^{commit}", ok=(0, 1)) or None

    @cached_property
    def branch(self) -> str | None:
        return (
            self._text("symbolic-ref", "-q", "HEAD", ok=(0, 1)).removeprefix("refs/heads/") or None
        )

    @cached_property
    def files(self) -> frozenset[str]:
        """Tracked files, and untracked ones that are not ignored."""
        return frozenset(
            _fields(self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard"))
        )

    @cached_property
    def dirty(self) -> dict[str, bool]:
        """Each staged, unstaged or untracked path, and whether HEAD has it."""
        found: dict[str, bool] = {}
        flags = (
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=none",
        )
        for entry in _fields(self._run("status", *flags)):
            code, path = entry[:2], entry[3:].removesuffix("/")
            found[path] = found.get(path, False) or not (code == "??" or "A" in code)
        return found

    @cached_property
    def shallow(self) -> frozenset[str]:
        """The commits at which a shallow clone's history is cut off."""
        path = os.path.join(self.root, self._text("rev-parse", "--git-path", "shallow"))
        if not os.path.exists(path):
            return frozenset()
        with open(path, encoding="ascii") as file:
            return frozenset(file.read().split())

    @cached_property
    def partial(self) -> bool:
        """Whether this clone was made with `--filter`, and so may lack the content of older files."""
        return bool(
            self._text(
                "config",
                "--get-regexp",
                r"^remote\..*\.promisor$|^extensions\.partialclone$",
                ok=(0, 1),
            )
        )

    @cached_property
    def reflog(self) -> list[Move]:
        """Where HEAD has been in this work tree, latest first."""
        if self.head is None:
            return []
        output = self._run(
            *_LOG, "--walk-reflogs", "--date=unix", "--format=%gd %H %gs", "HEAD", "--"
        )
        entries = (entry.split(" ", 2) for entry in _fields(output))
        return [
            Move(int(when.partition("{")[2][:-1]), commit, why) for when, commit, why in entries
        ]

    @cached_property
    def mainline(self) -> list[Move]:
        """HEAD's first parents with their commit times, latest first."""
        if self.head is None:
            return []
        lines = self._text(
            "rev-list", "--first-parent", "--timestamp", self.head, "--"
        ).splitlines()
        return [Move(int(when), commit) for when, commit in map(str.split, lines)]

    @cached_property
    def user(self) -> str | None:
        return self._text("config", "user.name", ok=(0, 1)) or None

    def worktrees(self) -> list[str]:
        fields = _fields(self._run("worktree", "list", "--porcelain", "-z"))
        return [
            field.removeprefix("worktree ") for field in fields if field.startswith("worktree ")
        ]

    def commits(self, ids: Collection[str]) -> dict[str, str]:
        """The full id of each of these hexadecimal ids, whole or abbreviated, that names a commit here."""
        found = zip(ids, self._ids([f"{id}^{{commit}}" for id in ids]), strict=True)
        return {
            id: full for id, full in found if full and full.startswith(id)
        }  # Else a branch has that name.

    def resolve(self, ref: str) -> str | None:
        return None if "\n" in ref else self._ids([f"{ref}^{{commit}}"])[0]

    def merge_base(self, commits: Collection[str]) -> str | None:
        """A latest ancestor of them all."""
        return self._text("merge-base", "--octopus", *commits, ok=(0, 1)) or None

    def unpublished(self, floor: str | None) -> set[str]:
        """HEAD's commits above `floor` that no remote-tracking branch has."""
        return set(
            self._text(
                "rev-list", "HEAD", "--not", "--remotes", *filter(None, [floor]), "--"
            ).split()
        )

    def history(self, tips: Collection[str], floor: str | None) -> dict[str, Commit]:
        """The commits above `floor`, latest first. A merge's paths are those against its first parent."""
        wanted = "".join(f"{tip}\n" for tip in tips) + (f"^{floor}\n" if floor else "")
        flags = (
            "--name-only",
            "--no-renames",
            "--diff-merges=first-parent",
            "--ignore-submodules=none",
        )
        return {commit.id: commit for commit in self._log(*flags, "--stdin", stdin=wanted.encode())}

    def additions(self, paths: Collection[str]) -> dict[str, Commit]:
        """The commit that added each path, under this or an earlier name."""
        if self.head is None or not paths:
            return {}
        kinds = {f"*{os.path.splitext(path)[1]}" for path in paths}
        query = ("--name-status", "--diff-filter=AR", self.head, "--", *kinds)
        try:
            commits = list(self._log("-M", *query))
        except PlanfileError:  # A partial clone lacks the blobs that likeness is measured on.
            commits = list(self._log("-M100%", *query))
        following, found = {path: path for path in paths}, {}
        for commit in commits:
            fields = iter(commit.paths)
            for status, name in zip(fields, fields, strict=False):
                if status == "A" and name in following:
                    found[following.pop(name)] = commit
                elif status != "A" and (new := next(fields)) in following:
                    following[name] = following.pop(new)
        return found

    def differences(self, bases: Collection[str | None]) -> dict[str | None, dict[str, str]]:
        """For each base, the paths that differ in HEAD, each with its object id at the base or ""."""
        return {
            base: {path: "" if fields[4] == "A" else fields[2] for fields, path, _ in records}
            for base, records in self._diff_trees(bases, "--no-renames").items()
        }

    def renames(self, bases: Collection[str | None]) -> dict[str | None, dict[str, str]]:
        """For each base, the names in HEAD of the files that have moved."""
        try:
            found = self._diff_trees(bases, "-M", "-l7000", "--diff-filter=R")
        except PlanfileError:  # As in `additions`.
            found = self._diff_trees(bases, "-M100%", "--diff-filter=R")
        return {base: {old: new for _, old, new in records} for base, records in found.items()}

    def blobs(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
        """The content of each (commit, path) that this clone has."""
        names = [
            pair for pair in wanted if "\n" not in pair[1] and not pair[1].startswith(("./", "../"))
        ]
        if not names:
            return {}
        request = b"".join(os.fsencode(f"{commit}:{path}\n") for commit, path in names)
        try:
            output, at, found = self._run("cat-file", "--batch", stdin=request), 0, {}
        except PlanfileError:
            if not self.partial:
                raise
            return {}  # Older git gives up at the first blob that it may not fetch.
        for name in names:
            end = output.index(b"\n", at)
            header, at = output[at:end].split(), end + 1
            if header[-1].isdigit():
                size = int(header[-1])
                if header[1] == b"blob":
                    found[name] = output[at : at + size]
                at += size + 1
        return found

    def _ids(self, names: Sequence[str]) -> list[str | None]:
        if not names:
            return []
        request = b"".join(os.fsencode(f"{name}\n") for name in names)
        lines = self._run("cat-file", "--batch-check=%(objectname)", stdin=request).split(b"\n")
        return [None if b" " in line else line.decode() for line in lines[:-1]]

    def _log(self, *args: str, stdin: bytes = b"") -> Iterator[Commit]:
        # No path starts with a slash, so one marks where a commit starts.
        output = self._run(*_LOG, "--format=/%H %at %P%x00:%aN%x00:%s", *args, stdin=stdin)
        for record in os.fsdecode(b"\0" + output).split("\0/")[1:]:
            ids, author, subject, *paths = record.removesuffix("\0").split("\0")
            id, time, *parents = ids.split(" ")
            paths[:1] = [path.removeprefix("\n") for path in paths[:1]]
            yield Commit(
                id, [*filter(None, parents)], int(time or 0), author[1:], subject[1:], paths
            )

    def _diff_trees(
        self, bases: Collection[str | None], *flags: str
    ) -> dict[str | None, list[tuple[list[str], str, str]]]:
        """Each base against HEAD, as (raw fields, old path, new path). None is the empty tree."""
        found: dict[str | None, list[tuple[list[str], str, str]]] = {base: [] for base in bases}
        others = [base for base in found if base != self.head]
        if not others:
            return found
        empty = _EMPTY_TREE[len(self.head or others[0] or "")]
        head, *trees = self._ids([f"{commit or empty}^{{tree}}" for commit in (self.head, *others)])
        if head is None or None in trees:
            raise PlanfileError(
                "git", "this clone lacks the files of a commit", "Run `git fetch --refetch`."
            )
        request = "".join(f"{tree} {head}\n" for tree in trees).encode()
        output = self._run(
            "diff-tree", "--stdin", "-r", "-z", "--ignore-submodules=none", *flags, stdin=request
        )
        fields, index = iter(_fields(output)), -1
        for field in fields:
            index += field.count(
                "\n"
            )  # Each pair of trees is echoed on a line ahead of its records.
            raw, old = field.rpartition("\n")[2].split(), next(fields)
            found[others[index]].append((raw, old, next(fields) if raw[4].startswith("R") else old))
        return found

    def _text(self, *args: str, ok: Collection[int] = (0,)) -> str:
        return os.fsdecode(self._run(*args, ok=ok)).removesuffix("\n")

    def _run(self, *args: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> bytes:
        from subprocess import PIPE

        try:
            from git.cmd import Git as Runner
        except ImportError as error:  # GitPython's way of saying so.
            raise PlanfileError("git", "git was not found", "Install git 2.38 or later.") from error

        # GitPython can set variables but not unset them.
        unset = [word for name in _INHERITED if name in os.environ for word in ("-u", name)]
        command = [*(["env", *unset] if unset else []), "git", "-C", self.root, *args]
        running = Runner().execute(command, istream=PIPE, as_process=True, env=_READ_ONLY)
        output, errors = running.communicate(stdin)
        if running.returncode not in ok:
            said = os.fsdecode(errors).strip().removeprefix("fatal: ")
            raise PlanfileError("git", f"git could not answer: {said}")
        return bytes(output)


def merge(jobs: Sequence[tuple[bytes, bytes, bytes]]) -> list[bytes | None]:
    """Merge each (base, ours, theirs) as `git merge` would; None where it conflicts.

    The jobs become the files of three commits in a scratch repository, so that four processes serve
    any number of them and nothing is written to the user's.
    """
    if not jobs:
        return []
    from tempfile import TemporaryDirectory

    stream: list[bytes] = []
    for side, name in enumerate((b"base", b"ours", b"theirs")):
        stream.append(b"commit refs/heads/%s\ncommitter - <-> 0 +0000\ndata 0\n" % name)
        stream.append(b"from refs/heads/base\n" if side else b"")
        for number, job in enumerate(jobs):
            stream.append(
                b"M 100644 inline %d\ndata %d\n%s\n" % (number, len(job[side]), job[side])
            )
    with TemporaryDirectory(prefix="planfile-") as folder:
        scratch = Git(folder)
        scratch._run("init", "--quiet", "--template=")
        scratch._run("fast-import", "--quiet", stdin=b"".join(stream))
        command = (
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            "-z",
            "ours",
            "theirs",
        )
        settings = ("-c", f"core.attributesFile={os.devnull}", "-c", "merge.default=text")
        tree, *conflicted = _fields(scratch._run(*settings, *command, ok=(0, 1)))
        merged = scratch.blobs(
            {(tree, str(n)) for n in range(len(jobs))} - {(tree, n) for n in conflicted}
        )
    return [merged.get((tree, str(number))) for number in range(len(jobs))]


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
