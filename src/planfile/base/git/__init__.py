"""Named questions to git. No other package runs it.

Every question only reads: none takes a lock, refreshes the index or fetches. One that git cannot
answer raises, so that it never passes for "nothing changed". A question about many commits or
files takes one process.
"""

import functools
import io
import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from planfile.base.errors import PlanfileError
from planfile.base.fingerprints import LARGE_BYTES, sizes_and_times
from planfile.base.git.process import as_lines, fields_of, run

_LOG = ("log", "-z", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--root")
_FUNCTION_PATTERNS = os.path.join(os.path.dirname(__file__), "functions.gitattributes")
_WITH_SUBMODULES = "--ignore-submodules=none"
MOST_UNTRACKED = 2000
_EMPTY_TREE_BY_ID_LENGTH = {
    40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}

# A commit to compare with. None stands for the time before the first commit.
Base = str | None
Pair = tuple[Base, Base]  # A commit, and a later one.


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    author: str
    subject: str
    paths: list[str]
    body: str = ""
    entries: Sequence[str] = ()  # For each path, git's `:MODE MODE OLD-ID NEW-ID STATUS`.

    def ids_of(self, path: str) -> tuple[str, str]:
        """The id of one of its paths before and after it. That of no file is empty."""
        return _ids_in(self.entries[self.paths.index(path)])

    def new_ids(self) -> dict[str, str]:
        """The id of each of its paths after it."""
        pairs = zip(self.paths, self.entries, strict=True)
        return {path: _ids_in(entry)[1] for path, entry in pairs}


class HeadMove(NamedTuple):
    """HEAD came to `commit` at `time`. `why` is the reflog's message."""

    time: int
    commit: str
    why: str = ""


class _Difference(NamedTuple):
    """One file of a diff. `old_id` is empty for a file that was added."""

    old_id: str
    old_path: str
    new_path: str


class Git:
    """One look at a repository: each property is asked once, and its answer is kept."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._run = functools.partial(run, root)
        self._views: dict[str, Git] = {}

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self._optional("rev-parse", "-q", "--verify", "HEAD^{commit}")

    @cached_property
    def branch(self) -> str | None:
        ref = self._optional("symbolic-ref", "-q", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    @cached_property
    def user(self) -> str | None:
        return self._optional("config", "user.name")

    @cached_property
    def files(self) -> frozenset[str]:
        """Tracked files, and untracked ones that are not ignored."""
        output = self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return frozenset(fields_of(output))

    @cached_property
    def dirty(self) -> dict[str, bool]:
        """Each staged, unstaged or untracked path, and whether HEAD has it.

        A work tree that lies within this one is no part of it.
        """
        flags = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", _WITH_SUBMODULES)
        in_head: dict[str, bool] = {}
        for entry in fields_of(self._run("status", *flags)):
            code, path = entry[:2], entry[3:].removesuffix("/")
            if entry.endswith("/") and _is_linked_worktree(os.path.join(self.root, path)):
                continue
            is_new = code == "??" or "A" in code
            # After `git rm --cached`, a path is listed both as deleted and as untracked.
            in_head[path] = in_head.get(path, False) or not is_new
        return in_head

    @cached_property
    def crowd(self) -> dict[str, str]:
        """The size and time of each untracked file, if there are too many to read."""
        untracked = [path for path, in_head in self.dirty.items() if not in_head]
        return sizes_and_times(self.root, untracked) if len(untracked) > MOST_UNTRACKED else {}

    @cached_property
    def skipped(self) -> frozenset[str]:
        """The tracked files that a sparse checkout leaves out."""
        entries = fields_of(self._run("ls-files", "-z", "-t"))
        return frozenset(entry[2:] for entry in entries if entry.startswith("S"))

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
        """Whether this clone was made with `--filter`, and so may lack older files' content."""
        settings = r"^remote\..*\.promisor$|^extensions\.partialclone$"
        return self._optional("config", "--get-regexp", settings) is not None

    @cached_property
    def reflog(self) -> list[HeadMove]:
        """Where HEAD has been in this work tree, latest first."""
        if self.head is None:
            return []
        flags = ("--walk-reflogs", "--date=unix", "--format=%gd %H %gs")
        moves = []
        for entry in fields_of(self._run(*_LOG, *flags, "HEAD", "--")):
            selector, commit, why = entry.split(" ", 2)  # The selector is `HEAD@{TIME}`.
            moves.append(HeadMove(int(selector.partition("{")[2][:-1]), commit, why))
        return moves

    @cached_property
    def first_parents(self) -> list[HeadMove]:
        """HEAD's first parents with their commit times, latest first."""
        if self.head is None:
            return []
        output = self._text("rev-list", "--first-parent", "--timestamp", self.head, "--")
        return [HeadMove(int(time), commit) for time, commit in map(str.split, output.splitlines())]

    def tracks(self, path: str) -> bool:
        """Whether the index has a path. The disk may ignore letter case, so this does too."""
        return bool(self._run("ls-files", "--", f":(icase,literal){path}"))

    def once_had(self, path: str) -> bool:
        """Whether HEAD's history has a file with the content that it has on disk."""
        if not os.path.isfile(os.path.join(self.root, path)):
            return False
        id = self._text("hash-object", "--no-filters", "--", path)
        if self.head is None or self._object_ids([id]) == [None]:
            return False
        query = (f"--find-object={id}", "--full-history", "--format=%H", "-1", self.head)
        return bool(self._run(*_LOG, *query, "--", f":(icase,literal){path}"))

    def full_ids(self, ids: Collection[str]) -> dict[str, str]:
        """The full id for each of these ids, whole or abbreviated, that names a commit here."""
        found = zip(ids, self._object_ids([f"{id}^{{commit}}" for id in ids]), strict=True)
        # A full id that starts otherwise is that of a branch with a hexadecimal name.
        return {id: full for id, full in found if full and full.startswith(id)}

    def lacks(self, base: Base) -> bool:
        """Whether a commit that was noted has been pruned since."""
        return base is not None and not self.full_ids([base])

    def resolve(self, ref: str) -> str | None:
        if "\n" in ref:
            return None
        return self._object_ids([f"{ref}^{{commit}}"])[0]

    def merge_base(self, commits: Collection[str]) -> str | None:
        """A latest ancestor of them all."""
        return self._optional("merge-base", "--octopus", *commits)

    def unpublished(self, base: Base) -> set[str]:
        """HEAD's commits since `base` that no remote is known to have."""
        return self._not_fetched(base, "--remotes")

    def written_by_user(self, base: Base) -> set[str]:
        """HEAD's commits since `base` that have this user as author, and were not just fetched."""
        if self.user is None:
            return set()
        return self._not_fetched(base, "--fixed-strings", f"--author={self.user} <")

    def _not_fetched(self, base: Base, *flags: str) -> set[str]:
        known = ["FETCH_HEAD", base] if base else ["FETCH_HEAD"]
        query = ("--ignore-missing", "HEAD", "--not", *flags, *known, "--")
        return set(self._text("rev-list", *query).split())

    def commits(self, ids: Collection[str], *, merges: bool = False) -> list[Commit]:
        """These commits, latest first. A merge is left out, or compared with its first parent."""
        flags = ("--no-walk", "--ignore-missing", *(() if merges else ["--no-merges"]))
        return self._log_with_ids(*flags, "--stdin", stdin=as_lines(ids)) if ids else []

    def commits_between(self, base: str, tip: str) -> list[Commit]:
        """Those that `tip` has and `base` has not, parents first, without the merges."""
        flags = ("--topo-order", "--reverse", "--no-merges")
        return self._log_with_ids(*flags, tip, f"^{base}", "--")

    def last_commit_until(self, time: float) -> str | None:
        """The latest of HEAD and its first parents that was committed by then."""
        return next((move.commit for move in self.first_parents if move.time <= time), None)

    def stashed_since(self, time: float) -> set[str]:
        """The paths in the stashes that were made since then."""
        paths = set()
        for line in self._text("stash", "list", "--format=%ct %H").splitlines():
            made, id = line.split()
            if int(made) >= int(time):
                flags = ("--include-untracked", "--name-only", "--no-renames", "-z")
                paths.update(fields_of(self._run("stash", "show", *flags, id)))
        return paths

    def line_counts(self, base: str, tip: str | None) -> dict[str, tuple[int | None, int | None]]:
        """The lines added and removed up to a commit or the work tree; None in a binary file."""
        flags = ("--numstat", "--no-renames", "-z")
        command = ("diff-tree", "-r", *flags, base, tip) if tip else ("diff-index", *flags, base)
        counts: dict[str, tuple[int | None, int | None]] = {}
        for entry in fields_of(self._run(*command, "--")):
            added, removed, path = entry.split("\t", 2)
            counts[path] = (None, None) if added == "-" else (int(added), int(removed))
        return counts

    def file_ids(self, path: str, commits: Sequence[str]) -> list[str | None]:
        """The id of a file in each of these commits."""
        if not _can_look_up(path):
            return [None for _ in commits]
        return self._object_ids([f"{commit}:{path}" for commit in commits])

    def submodule_commit(self, path: str, commit: Base) -> str | None:
        """The commit at which a submodule stood in this one."""
        if commit is None:
            return None
        entry = self._text("--literal-pathspecs", "ls-tree", "-z", commit, "--", path).split()
        return entry[2] if entry[1:2] == ["commit"] else None

    def history(self, tips: Collection[str], base: Base) -> dict[str, Commit]:
        """The commits since `base`, latest first. A merge is compared with its first parent."""
        revisions = [*tips, f"^{base}"] if base else tips
        commits = self._log_with_ids("--stdin", stdin=as_lines(revisions))
        return {commit.id: commit for commit in commits}

    def first_parent_history(self, tip: str, most: int) -> list[Commit]:
        """As `history`, for a commit and its first parents."""
        return self._log_with_ids("--first-parent", f"--max-count={most}", tip, "--")

    def additions(self, paths: Collection[str]) -> dict[str, Commit]:
        """The commit that added each path, under this or an earlier name."""
        found = self._additions(paths)
        # A file that came with a merge itself shows only against the merge's first parent.
        return found | self._additions(set(paths) - found.keys(), "--first-parent")

    def _additions(self, paths: Collection[str], *flags: str) -> dict[str, Commit]:
        if self.head is None or not paths:
            return {}
        globs = {f"*{os.path.splitext(path)[1]}" for path in paths}
        query = (*flags, "--name-status", "--diff-filter=AR", self.head, "--", *globs)
        try:
            commits = list(self._log("-M", *query))
        except PlanfileError:  # A partial clone lacks the blobs that similarity is measured on.
            commits = list(self._log("-M100%", *query))
        path_by_old_name = {path: path for path in paths}
        found = {}
        for commit in commits:
            fields = iter(commit.paths)  # `A NAME`, or `R100 NAME NEW-NAME`.
            for status in fields:
                name = next(fields)
                if status != "A":
                    new_name = next(fields)
                    if new_name in path_by_old_name:
                        path_by_old_name[name] = path_by_old_name.pop(new_name)
                elif name in path_by_old_name:
                    found[path_by_old_name.pop(name)] = commit
        return found

    def differences(self, bases: Collection[Base]) -> dict[Base, dict[str, str]]:
        """For each base, the paths that differ in HEAD, each with its id at the base or ""."""
        found = self._diff_trees([(base, self.head) for base in bases], "--no-renames")
        return {pair[0]: {file.old_path: file.old_id for file in found[pair]} for pair in found}

    def renames(self, pairs: Collection[Pair]) -> dict[Pair, dict[str, str]]:
        """For each pair, the new names of the files that have moved."""
        try:
            found = self._diff_trees(pairs, "-M", "-l7000", "--diff-filter=R")
        except PlanfileError:  # As in `additions`.
            found = self._diff_trees(pairs, "-M100%", "--diff-filter=R")
        return {pair: {file.old_path: file.new_path for file in found[pair]} for pair in found}

    def blobs(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
        """The content of each (commit, path) that this clone has."""
        places = [(commit, path) for commit, path in wanted if _can_look_up(path)]
        found = self._read_blobs([f"{commit}:{path}" for commit, path in places])
        return {place: found[":".join(place)] for place in places if ":".join(place) in found}

    def sizes(self, names: Collection[str]) -> dict[str, int]:
        """The bytes in each blob that this clone has. A name is an id, or `COMMIT:PATH`."""
        names = [name for name in names if _can_look_up(name.partition(":")[2])]
        lines = self._cat_file("--batch-check=%(objectsize)", names).split(b"\n")
        return {name: int(size) for name, size in zip(names, lines, strict=False) if size.isdigit()}

    def small_blobs(self, names: Collection[str], most_bytes: int) -> dict[str, bytes]:
        """The content of those that are no larger."""
        sizes = self.sizes(names)
        return self._read_blobs([name for name in sizes if sizes[name] <= most_bytes])

    def _read_blobs(self, names: Sequence[str]) -> dict[str, bytes]:
        output = io.BytesIO(self._cat_file("--batch", names))
        found = {}
        for name, line in zip(names, output, strict=False):
            header = line.split()  # `ID TYPE SIZE`, or `NAME missing`.
            if header[-1].isdigit():
                content = output.read(int(header[-1]))
                output.readline()
                if header[1] == b"blob":
                    found[name] = content
        return found

    def _cat_file(self, mode: str, names: Collection[str]) -> bytes:
        try:
            return self._run("cat-file", mode, stdin=as_lines(names)) if names else b""
        except PlanfileError:
            if self.partial:  # Older git gives up at the first blob that it may not fetch.
                return b""
            raise

    def hunk_headers(self, base: str, paths: Collection[str]) -> dict[str, list[str]]:
        """For each path, the first lines of the functions in which it differs from `base`."""
        settings = ("--literal-pathspecs", "-c", f"core.attributesFile={_FUNCTION_PATTERNS}")
        command = ("diff-index", "-p", "-U0", "--no-prefix", base, "--", *paths)
        found: dict[str, list[str]] = {}
        for patch in self._text(*settings, "-c", "core.quotePath=false", *command).split("\ndiff "):
            heading, *hunks = patch.split("\n@@ ")
            path = heading.rpartition("\n+++ ")[2].removesuffix("\t")
            found[path] = [hunk.partition("\n")[0].partition("@@")[2].strip() for hunk in hunks]
        return found

    def files_with_words(self, words: Collection[str]) -> dict[str, list[str]]:
        """For each of these words, the text files that have it. Ignored files are not read."""
        found: dict[str, list[str]] = {}
        if words:
            flags = ("--untracked", "--no-recurse-submodules", "-I", "-w", "-F", "-f", "-")
            layout = ("-z", "-o", "--no-color", "--no-line-number", "--no-column")
            large = [f":(exclude,literal){path}" for path in self.dirty if self._is_large(path)]
            output = self._run(
                "grep", *flags, *layout, "--", *large, stdin=as_lines(words), ok=(0, 1)
            )
            for line in set(os.fsdecode(output).split("\n")):
                path, _, word = line.rpartition("\0")
                found.setdefault(word, []).append(path)
        return found

    def _is_large(self, path: str) -> bool:
        file = os.path.join(self.root, path)
        return os.path.isfile(file) and os.path.getsize(file) > LARGE_BYTES

    def at(self, commit: str) -> "Git":
        """A look at the repository as if this commit were checked out, with nothing changed."""
        if commit not in self._views:
            files = fields_of(self._run("ls-tree", "-r", "-z", "--name-only", commit))
            self._views[commit] = Git(self.root)
            vars(self._views[commit]).update(head=commit, dirty={}, files=frozenset(files))
        return self._views[commit]

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of these paths that git ignores. It refuses to say for one in a submodule."""
        names = b"".join(os.fsencode(f"./{path}\0") for path in paths)
        output = self._run("check-ignore", "-z", "--stdin", stdin=names, ok=(0, 1, 128))
        return {name.removeprefix("./") for name in fields_of(output)}

    def ignored_entries(self) -> list[str]:
        """What matches an ignore rule. A folder ends in a slash, and stands for all that it has."""
        flags = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
        entries = fields_of(self._run("status", *flags, "--ignore-submodules=all"))
        return [entry[3:] for entry in entries if entry.startswith("!!")]

    def attributes(self, name: str, paths: Collection[str]) -> dict[str, str]:
        """The value of an attribute, for those paths that have it."""
        return {path: value for path, _, value in self._attributes([name], paths)}

    def converted(self, paths: Collection[str]) -> set[str]:
        """The paths whose text git changes on checkout, in more than its line ends."""
        names = ["filter", "ident", "working-tree-encoding"]
        return {path for path, _, _ in self._attributes(names, paths)}

    def checked_out(self, commit: str, path: str) -> bytes:
        """A file as a checkout of this commit would write it."""
        return self._run("cat-file", "--filters", f"{commit}:{path}")

    def _attributes(self, names: list[str], paths: Collection[str]) -> list[tuple[str, str, str]]:
        if not paths:
            return []
        request = b"".join(os.fsencode(path) + b"\0" for path in paths)
        fields = os.fsdecode(self._run("check-attr", "-z", "--stdin", *names, stdin=request))
        parts = fields.split("\0")
        found = zip(parts[0::3], parts[1::3], parts[2::3], strict=False)
        return [each for each in found if each[2] not in ("unspecified", "unset")]

    def _object_ids(self, names: Sequence[str]) -> list[str | None]:
        if not names:
            return []
        output = self._run("cat-file", "--batch-check=%(objectname)", stdin=as_lines(names))
        return [None if b" " in line else line.decode() for line in output.split(b"\n")[:-1]]

    def _log(self, *args: str, stdin: bytes = b"") -> Iterator[Commit]:
        # No path starts with a slash, so one marks where a commit starts.
        output = self._run(*_LOG, "--format=/%H %at %P%x00:%aN%x00:%s%x00:%b", *args, stdin=stdin)
        for record in os.fsdecode(b"\0" + output).split("\0/")[1:]:
            ids, author, subject, body, *paths = record.removesuffix("\0").split("\0")
            id, time, parents = ids.split(" ", 2)
            if paths:
                paths[0] = paths[0].removeprefix("\n")
            made = int(time or 0)
            yield Commit(id, parents.split(), made, author[1:], subject[1:], paths, body[1:])

    def _log_with_ids(self, *args: str, stdin: bytes = b"") -> list[Commit]:
        flags = ("--raw", "--no-abbrev", "--no-renames", "--diff-merges=first-parent")
        commits = self._log(*flags, _WITH_SUBMODULES, *args, stdin=stdin)
        return [each._replace(paths=each.paths[1::2], entries=each.paths[0::2]) for each in commits]

    def _diff_trees(self, pairs: Collection[Pair], *flags: str) -> dict[Pair, list[_Difference]]:
        found: dict[Pair, list[_Difference]] = {pair: [] for pair in pairs}
        others = [(start, end) for start, end in found if start != end]
        if not others:
            return found
        commits = [commit for pair in others for commit in pair]
        empty_tree = _EMPTY_TREE_BY_ID_LENGTH[len(next(filter(None, commits)))]
        trees = self._object_ids([f"{commit or empty_tree}^{{tree}}" for commit in commits])
        if None in trees:
            hint = "Run `git fetch --refetch`."
            raise PlanfileError("git", "this clone lacks the files of a commit", hint)
        ends = zip(trees[0::2], trees[1::2], strict=True)
        request = as_lines([f"{start} {end}" for start, end in ends])
        command = ("diff-tree", "--stdin", "-r", "-z", _WITH_SUBMODULES, *flags)
        fields = iter(fields_of(self._run(*command, stdin=request)))
        pair_number = -1
        for field in fields:
            *echoed_pairs, record = field.split("\n")  # Git echoes each pair before its records.
            pair_number += len(echoed_pairs)
            _, _, old_id, _, status = record.split()
            old_path = new_path = next(fields)
            if status.startswith("R"):
                new_path = next(fields)
            if status == "A":
                old_id = ""
            found[others[pair_number]].append(_Difference(old_id, old_path, new_path))
        return found

    def _optional(self, *args: str) -> str | None:
        """The answer to a question that git answers with status 1 if there is none."""
        return self._text(*args, ok=(0, 1)) or None

    def _text(self, *args: str, ok: Collection[int] = (0,)) -> str:
        return os.fsdecode(self._run(*args, ok=ok)).removesuffix("\n")


def _ids_in(entry: str) -> tuple[str, str]:
    _, _, old, new, status = entry.split()
    return "" if status == "A" else old, "" if status == "D" else new


def _is_linked_worktree(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, ".git"))


def _can_look_up(path: str) -> bool:
    """A newline would end the request, and git takes a path that starts with `./` from its cwd."""
    return "\n" not in path and not path.startswith(("./", "../"))
