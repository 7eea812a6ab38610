"""Generated repositories and plans for the speed benchmark."""

import subprocess
import time
from datetime import UTC, datetime

from timing import ENV

import planfile

SPEC = """## ADDED Requirements

### Requirement: Coupons
The cart SHALL subtract a coupon from the total.

#### Scenario: One coupon
- **WHEN** a shopper applies a coupon
- **THEN** the total falls
"""


def git(folder, *args, stdin=None):
    return subprocess.run(
        ["git", *args], cwd=folder, env=ENV, input=stdin, capture_output=True, check=True
    ).stdout.decode()


def name(number):
    return f"src/d{number // 2000}/e{number // 50}/f{number}.py"


def repository(folder, files, commits, lines=20):
    """Commit all the files, then change one's last line in each commit. Return the commit ids."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    body = "".join(f"value_{n} = {n}\n" for n in range(lines))
    stream = []
    for commit in range(commits + 1):
        committer = f"bench <b@example.com> {1_700_000_000 + commit} +0000"
        stream.append(f"commit refs/heads/main\ncommitter {committer}\ndata 0\n")
        for number in [commit * 7919 % files] if commit else range(files):
            content = f"{body}# {number} at {commit}\n"
            stream.append(f"M 100644 inline {name(number)}\ndata {len(content)}\n{content}\n")
    git(folder, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")
    time.sleep(1)  # Git reads a file again while its time equals that of the index.
    git(folder, "status")
    return git(folder, "rev-list", "--reverse", "main").split()


def write_plans(folder, bases, plans, files, blocks=1, paragraphs=1):
    edits = [
        planfile.Block(search=f"value_{n} = {n}\n", replace=f"value_{n} = -{n}\n")
        for n in range(blocks)
    ]
    paragraph = f"Subtract the discount in `total`, as {name(1)} does for every caller."
    for number in range(plans):
        source, test = name(number * 7919 % files), f"tests/test_coupon_{number}.py"
        plan = planfile.Plan(
            slug=f"p{number}",
            generated=datetime.now(UTC),
            head=bases[number % len(bases)],
            goal="Let a shopper apply one coupon at checkout.",
            scope=planfile.Scope(in_=("src/", "coupon validation"), out=("src/payments/**",)),
            approach="\n\n".join([paragraph] * paragraphs),
            changes=[
                planfile.Change(path=source, summary="subtract the discount", blocks=edits),
                planfile.Change(path=test, summary="cover an expired coupon"),
            ],
            risks=[planfile.Risk(risk="Negative totals", mitigation="cap the discount")],
            validators=[planfile.Validator(name="tests", command="pytest <affected>")],
            rollback="Revert the commit.",
        )
        write(folder / f".temp/p{number}/plan.md", planfile.render(plan))
        write(folder / f"openspec/changes/p{number}/specs/cart/spec.md", SPEC)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def project(folder, plans, lines=20, **size):
    """1,000 files and 100 commits, with plans spread over those commits."""
    if not folder.exists():
        write_plans(folder, repository(folder, 1000, 100, lines)[:100], plans, 1000, **size)
    return folder
