"""`apply` against a naive oracle, on small files with few distinct lines.

A case is one file with its blocks. For a long run: `pytest tests/edits/test_oracle.py --cases N`.
"""

from itertools import combinations
from random import Random

from support import block

import planfile
from planfile.edits.matching import FileText
from planfile.edits.resolve import Resolution
from planfile.edits.state import BaseText
from planfile.formats.model import Block

LETTERS = "abcd"
FILES_PER_PLAN = 100


# A text is a string with one letter for each line, and a block is a pair of such texts.


def lines(text):
    return "".join(f"{letter}\n" for letter in text)


def places(text, search):
    return [start for start in range(len(text)) if text.startswith(search, start)]


def oracle(text, blocks):
    """Every block replaced at once, or None unless each matches once and none overlap."""
    if any(len(places(text, search)) != 1 for search, _ in blocks):
        return None
    result, end = "", 0
    for search, replace in sorted(blocks, key=lambda pair: text.index(pair[0])):
        start = text.index(search)
        if start < end:
            return None
        result += text[end:start] + replace
        end = start + len(search)
    return result + text[end:]


def some_text(random, shortest, longest):
    return "".join(random.choices(LETTERS, k=random.randint(shortest, longest)))


def some_replacement(random, search):
    other = some_text(random, 1, 2)
    choices = [search + other, other + search, other, some_text(random, 0, 4), search[1:]]
    return random.choice([text for text in choices if text != search])


def with_more_blocks(random, text, blocks, tries):
    blocks = list(blocks)
    for _ in range(tries):
        start = random.randrange(len(text) + 1)
        search = text[start : start + random.randint(1, 4)]
        more = [*blocks, (search, some_replacement(random, search))]
        if search and oracle(text, more) is not None:
            blocks = more
    random.shuffle(blocks)
    return blocks


def some_case(random):
    while True:
        text = some_text(random, 2, 12)
        blocks = with_more_blocks(random, text, [], tries=8)
        if blocks:
            return text, blocks


class Story:
    """One plan over many files. Only `apply` and `rollback` ever write them."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = Random(seed)
        cases = {f"src/{number}.txt": some_case(self.random) for number in range(FILES_PER_PLAN)}
        self.originals = {path: text for path, (text, _) in cases.items()}
        self.bases = dict(self.originals)  # The texts that the blocks are written for.
        self.expected = dict(self.originals)
        self.blocks = {path: blocks for path, (_, blocks) in cases.items()}
        for path, text in self.originals.items():
            repo.write(path, lines(text))
        self.commit()
        self.base = repo.head
        repo.plan()
        planfile.plan("task", cwd=repo)
        self.approve()

    def approve(self):
        changes = "\n".join(f"- {path}: edit" for path in self.blocks)
        blocks = [
            block(path, lines(search), lines(replace))
            for path in self.blocks
            for search, replace in self.blocks[path]
        ]
        self.repo.plan(changes=changes, blocks="".join(blocks))
        gate = planfile.act(yes=True, if_stale="proceed", cwd=self.repo)
        assert gate.ok, gate.diagnostics

    def results(self):
        return {path: oracle(self.bases[path], self.blocks[path]) for path in self.blocks}

    def apply(self):
        planfile.apply(cwd=self.repo)
        self.expected = self.results()

    def amend(self):
        for path, blocks in self.blocks.items():
            kept = []
            for search, replace in blocks:
                other = some_replacement(self.random, search or "a")
                kept += self.random.choice([[(search, replace)]] * 3 + [[(search, other)], []])
            self.blocks[path] = with_more_blocks(self.random, self.bases[path], kept, 1) or blocks
        self.approve()

    def commit(self):
        self.repo.git("add", "src")
        self.repo.commit()

    def rebase(self):
        """The plan is then for today's texts, and still has the same result."""
        results = self.results()
        assert planfile.rebase(cwd=self.repo).ok
        self.bases = dict(self.expected)
        for change in planfile.show("task", cwd=self.repo).changes:
            self.blocks[change.path] = [
                (each.search.replace("\n", ""), each.replace.replace("\n", ""))
                for each in change.blocks
            ]
            if not self.bases[change.path] and change.blocks:  # The oracle has no empty SEARCH.
                self.blocks[change.path], results[change.path] = [], ""
        assert self.results() == results
        self.approve()

    def rollback(self):
        planfile.rollback(cwd=self.repo)
        self.expected = dict(self.originals)

    def tell(self):
        steps = [self.apply] * 4 + [self.amend] * 2 + [self.commit, self.rebase, self.rollback]
        told = []
        for step in [*self.random.choices(steps, k=6), self.apply, self.apply, self.rollback]:
            told.append(step.__name__)
            step()
            for path, text in self.expected.items():
                story = told, self.bases[path], self.blocks[path]
                assert self.repo.read(path) == lines(text), story
            if step == self.rollback and self.bases != self.originals:
                return  # The plan is for texts that are gone.


def test_files_that_nobody_else_touches_always_get_the_oracles_result(repo, request, tmp_path):
    for seed in range(request.config.getoption("--cases") // FILES_PER_PLAN):
        Story(repo.clone(tmp_path / str(seed)), seed).tell()


def subsets(blocks):
    return [chosen for size in range(len(blocks) + 1) for chosen in combinations(blocks, size)]


def resolve(base, blocks, now):
    """The text that `apply` would write if it had no undo data, or None if it would refuse."""
    blocks = [Block(search=lines(search), replace=lines(replace)) for search, replace in blocks]
    base, now = (FileText(lines(text).encode()) for text in (base, now))
    resolution = Resolution(blocks, BaseText("", base), now, None)
    return None if resolution.mismatches() else "".join(resolution.result.lines)


def test_any_blocks_that_were_applied_by_hand_are_completed(request):
    random = Random(0)
    for _ in range(request.config.getoption("--cases")):
        base, blocks = some_case(random)
        now = oracle(base, random.choice(subsets(blocks)))
        assert resolve(base, blocks, now) == oracle(base, blocks), (base, blocks, now)


def with_one_edit(base, blocks):
    """For each way to add or change a line outside the blocks: its texts before and after them."""
    starts = {pair: base.index(pair[0]) for pair in blocks}
    spans = {pair: range(start, start + len(pair[0])) for pair, start in starts.items()}
    inside = {index for span in spans.values() for index in span}
    between = {index for span in spans.values() for index in span[1:]}

    def text(index, is_added, applied):
        parts = [*base, ""]
        for pair in applied:
            parts[spans[pair].start : spans[pair].stop] = [pair[1]] + [""] * (len(pair[0]) - 1)
        parts[index] = "X" + parts[index] if is_added else "X"
        return "".join(parts)

    edits = [(index, True) for index in range(len(base) + 1) if index not in between]
    edits += [(index, False) for index in range(len(base)) if index not in inside]
    return [(text(*edit, some), text(*edit, blocks)) for edit in edits for some in subsets(blocks)]


def test_a_file_with_another_edit_gets_both_or_is_refused(request):
    random = Random(1)
    cases = request.config.getoption("--cases")
    refused = 0
    for _ in range(cases):
        base, blocks = some_case(random)
        histories = with_one_edit(base, blocks)
        now, _ = random.choice(histories)
        result = resolve(base, blocks, now)
        refused += result is None
        right = {after for before, after in histories if before == now}
        assert result is None or result in right, (base, blocks, now)
    assert refused < cases * 0.2
