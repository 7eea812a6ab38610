"""The report on a branch as GitHub would show it: rendered by its own parser, and annotated."""

import re
from html import unescape
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from support import FIVE, LONG_AGO, PLAN

APP, UTIL = "src/app.py", "src/util.py"
OWN_TAGS = {"h3", "p", "b", "strong", "code", "ul", "li", "details", "summary", "sub"}
OWN_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
HOSTILE = [
    "<img src=x onerror=y> </details> <!--",
    "[a](http://b.test) ![c](d) <http://e.test>",
    "www.a.test me@b.test https://c.test",
    "@team #12 GH-3 :smile: $x$",
    "a|b a\\|b \\",
    "`` `a` ``` *b* _c_ ~~d~~",
    "- 1. # > &amp;",
    "##[error]x",
]


def report(repo, kind, *flags):
    return repo.run("verify", "--base", "main", "--format", kind, *flags)


def html(repo, *flags):
    markdown = report(repo, "markdown", *flags).out
    return cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)


def in_sight(repo):
    return re.sub(r"(?s)<details>.*?</details>", "", html(repo))


def annotations(repo, *flags):
    pattern = r"(?m)^::(\w+) (?:file=(.*?),line=(\d+),)?title=planfile(?:%3A )?(.*?)::"
    return re.findall(pattern, report(repo, "github", *flags).out)


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names = []
        self.feed(text)

    def handle_starttag(self, name, attributes):
        self.names.append(name)

    def handle_comment(self, text):
        self.names.append("!--")


@pytest.fixture
def strayed(branch):
    """A branch with one finding of each kind."""
    branch.commit_plan(changes=f"- {APP}: edit\n- src/new.py (new)", validators="- manual: Try it")
    branch.commit({APP: "x\n", UTIL: "x\n", "README.md": "x\n", "vendor/x.py": "x\n"})
    branch.edit(PLAN, "in: [src/]", "in: [src/, docs/]")
    branch.commit()
    branch.commit_on("main", {"src/new.py": "x\n"})
    return branch


def test_what_needs_a_look_is_in_sight_and_in_order(strayed):
    page = in_sight(strayed)
    parts = [
        "differs from the plan",
        "Do the thing.",
        "Widened",
        "has changed files that the plan depends on",
    ]
    parts += ["vendor/x.py", "README.md", "but not there"]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    assert "<td><code>README.md</code></td>\n<td>+1\xa0−1</td>" in page
    assert UTIL not in page and "1 file tolerated" in html(strayed)


@pytest.mark.parametrize("text", [APP, "It breaks: test it", "Try it"])
def test_the_rest_is_folded_away(strayed, text):
    assert (text in html(strayed), text in in_sight(strayed)) == (True, False)


def test_annotations_come_most_important_first(strayed):
    assert annotations(strayed) == [
        ("error", "vendor/x.py", "1", "forbidden"),
        ("warning", PLAN, "1", "widened"),
        ("warning", "README.md", "1", "unplanned"),
        ("error", PLAN, "18", "missing"),
        ("warning", PLAN, "1", "target moved"),
    ]
    assert strayed.read(PLAN).split("\n")[17] == "- src/new.py (new)"


@pytest.mark.parametrize("kind", ["text", "json", "github", "markdown"])
def test_every_format_has_the_same_status(strayed, kind):
    assert report(strayed, kind).returncode == 1


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({APP: "x\n"}, "✅ planfile: The changed files match the plan"),
        ({}, "❌ planfile: This branch has the plan, but none of the work"),
        ({PLAN: b"\xff"}, "⚠️ planfile: The work could not be compared with the plan"),
        ({"plans/x.md": "# x\n", "vendor/x": ""}, "❌ planfile: The work differs from the plans"),
    ],
)
def test_the_verdict_comes_first(branch, files, verdict):
    branch.commit_plan()
    branch.commit(files)
    assert html(branch).startswith(f"<h3>{verdict}</h3>")


@pytest.mark.parametrize("kind", ["text", "github", "markdown"])
@pytest.mark.parametrize(("flags", "status"), [([], 0), (["--require-plan"], 1)])
def test_having_no_plan_is_said(branch, kind, flags, status):
    done = report(branch, kind, *flags)
    assert (done.returncode, "This branch has no plan" in done.out) == (status, True)


def test_checking_out_the_target_itself_is_pointed_out(branch):
    assert "Is the right branch checked out?" in html(branch, "--until", "HEAD")


def test_what_git_cannot_tell_is_left_out(branch):
    branch.write(APP, "x\n")
    branch.commit_plan()
    assert "cannot" not in html(branch) and "widened" not in html(branch)


def test_the_record_is_shown_as_the_authors_own(branch):
    record = "approved_at: 2026-05-18T14:30:00Z\namended: yes\nlast_verify: passed\n"
    branch.commit_plan(header=f"status: done\n{record}")
    shown = "approved 2026-05-18 14:30 UTC; amended and approved again; last verify passed."
    assert f"The author's own record, not proof: {shown}" in in_sight(branch)


@pytest.mark.parametrize("kind", ["github", "markdown"])
def test_a_failure_is_in_the_report_with_its_fix(branch, tmp_path, kind):
    done = report(branch.clone(tmp_path / "shallow", "--depth=1"), kind)
    assert (done.returncode, "fetch-depth: 0" in done.out) == (2, True)


def test_a_tasks_failed_validator(repo):
    repo.approve(validators="- tests (false)")
    repo.write(APP, "x\n")
    assert "Validator tests failed: `false`" in repo.run("verify", "--format", "markdown").out
    assert "::tests failed: false" in repo.run("verify", "--format", "github").out


def test_a_validator_that_failed_earlier_on_these_files_is_named(repo):
    repo.approve(validators="- tests (false)")
    repo.write(APP, "x\n")
    repo.run("verify")
    page = repo.run("verify", "--no-run", "--format", "markdown").out
    assert page.startswith("### ⚠️ planfile: A validator failed\n")
    assert "Failed when it last ran: `false`" in page and "were not run" not in page
    assert "❌" not in page
    annotated = repo.run("verify", "--no-run", "--format", "github").out
    assert "::failed when it last ran: false" in annotated


@pytest.mark.parametrize("text", HOSTILE)
def test_text_from_a_plan_stays_text(branch, text):
    branch.plan(risks=f"- x {text.replace(': ', ' ')}: y", validators=f"- manual: {text}")
    branch.edit(PLAN, "Do the thing.", f"Say {text}")
    branch.commit({APP: "x\n", "plans/x.md": f"# x {text}\n\n- Modify `{APP}`\n"})
    page = html(branch)
    assert set(Tags(page).names) <= OWN_TAGS
    assert page.count("</details>") == 1
    outside_code = unescape(re.sub(r"<code>.*?</code>", "", page))
    assert not re.search(r"@\w|#\d|GH-\d|:\w+:|##\[", outside_code)


@pytest.mark.parametrize("name", [*HOSTILE[:-1], " a ", "`"])
def test_a_path_is_shown_as_it_is(branch, name):
    name = name.replace("/", "")
    branch.commit_plan()
    branch.commit({APP: "x\n", name: "x\n"})
    cells = re.findall(r"<td>(.*)</td>", in_sight(branch))
    assert [unescape(cell) for cell in cells[:2]] == ["unplanned", f"<code>{name}</code>"]
    assert (len(cells), set(Tags(cells[1]).names)) == (4, {"code"})


@pytest.mark.parametrize("kind", ["text", "github", "markdown"])
@pytest.mark.parametrize("name", ["a\n::stop-commands::x", "a ##[stop-commands]x", "a\udcff"])
def test_a_path_is_no_workflow_command(branch, kind, name):
    branch.commit_plan()
    branch.commit({APP: "x\n", name: "x\n"})
    lines = report(branch, kind).out.encode().decode().splitlines()
    others = [line for line in lines if not line.startswith("::warning file=a")]
    assert [line for line in others if re.search(r"^\s*::|##\[", line)] == []


@pytest.fixture
def huge(branch):
    branch.commit_plan(changes="\n".join(f"- src/{n}.py: edit" for n in range(2000)))
    for number in range(1000):
        for folder in ("src", "vendor", "other"):
            branch.write(f"{folder}/{number}.py", "x\n")
    branch.write("other/large.py", "x\n" * 9)
    branch.git("add", ".")
    branch.commit()
    return branch


def test_thousands_of_files_fit_a_comment_and_are_all_counted(huge):
    markdown = report(huge, "markdown").out
    assert len(markdown.encode()) < 65_536
    assert "1,000 forbidden, 1,001 unplanned, 1,000 missing, 1,000 as planned." in markdown
    assert "| unplanned | and 991 more files | +991&nbsp;−0 |" in markdown
    assert markdown.index("other/large.py") < markdown.index("other/0.py")


def test_thousands_of_files_get_ten_annotations(huge):
    assert [each[3] for each in annotations(huge)] == ["forbidden"] * 9 + [""]


def test_many_plans_with_long_texts_fit_a_comment(branch):
    long = "@" * 2000
    for number in range(25):
        path = branch.plan(f"p{number}", risks=f"- {long}: {long}\n" * 20)
        branch.edit(path, "Do the thing.", long)
    markdown = report(branch, "markdown").out
    assert len(markdown.encode()) < 65_536
    assert markdown.count("<details>") == markdown.count("</details>") > 0


def test_checks_annotations_reach_every_plan(repo):
    repo.write(".temp/empty/plan.md", "")
    repo.plan(risks="- bare")
    lines = repo.run("check", "--format", "github").out.splitlines()
    assert f"file={PLAN}," in lines[1]


def test_stales_annotations_put_replan_first(repo):
    repo.plan("aged", generated=LONG_AGO, changes=f"- {UTIL}: edit")
    repo.plan(blocks=FIVE)
    repo.commit({APP: "rewritten\n"})
    assert (
        "title=planfile%3A replan::" in repo.run("stale", "--format", "github").out.split("\n")[0]
    )


def test_a_long_annotation_keeps_its_advice(repo):
    names = [f"{'😀' * 60}/{'x' * 200}/{'y' * 200}/{number}.py" for number in range(10)]
    repo.commit(dict.fromkeys(names, "old\n"))
    repo.plan(changes="\n".join(f"- `{name}`: edit" for name in names), blocks=FIVE)
    repo.commit(dict.fromkeys(names, "new\n"))
    message = repo.run("stale", "--format", "github").out.split("::", 2)[2].replace("%0A", "\n")
    assert len(message.encode("utf-16-le")) // 2 <= 4096
    assert (" … " in message, "\n  advice: " in message) == (True, True)


def test_a_missing_file_is_annotated_on_the_plan_that_expects_it(branch):
    branch.commit_plan("first-try", header="status: abandoned\n")
    branch.commit_plan()
    assert [(file, kind) for _, file, _, kind in annotations(branch)] == [(PLAN, "missing")]


def test_the_text_lets_a_forbidden_file_decide_beside_an_unreadable_plan(branch):
    branch.commit_plan()
    branch.commit({".temp/broken/plan.md": "junk\n", "vendor/x": "x\n"})
    assert "does not satisfy the plans" in report(branch, "text").out
