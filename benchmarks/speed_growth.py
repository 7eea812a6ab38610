"""Each kind of input at ten times its size, against the time for the smaller one."""

import json
import shutil
from datetime import UTC, datetime

from projects import git, name, project, repository, write
from speed_tasks import many_criteria, many_tasks, many_trees
from timing import command, compare, print_memory

import planfile

APPROVE = ("act", "p0", "--yes", "--if-stale", "proceed")


def many_plans(folder, size):
    return command(project(folder, size), "stale", "--json", status=1)


def long_plan(folder, size):
    return command(project(folder, 1, paragraphs=size), "stale", "--json", status=1)


def many_blocks(folder, size):
    return command(project(folder, 1, lines=size, blocks=size), "stale", "--json", status=1)


def with_block(folder, text):
    """A repository with this file, and a plan that changes its first line."""
    repository(folder, 1, 0)
    write(folder / "data", text)
    git(folder, "add", "data")
    git(folder, "-c", "user.name=bench", "-c", "user.email=b@example.com", "commit", "-m", "Data")
    block = planfile.Block(search=text[: text.index("\n") + 1], replace="changed\n")
    plan = planfile.Plan(
        slug="p0",
        generated=datetime.now(UTC),
        head=git(folder, "rev-parse", "HEAD").strip(),
        goal="Change the first line.",
        scope=planfile.Scope(in_=("data",), out=("src/**",)),
        approach="Replace it.",
        changes=[planfile.Change(path="data", summary="a new first line", blocks=[block])],
        risks=[planfile.Risk(risk="A typo", mitigation="read the diff")],
        validators=[planfile.Validator(name="tests", command="true")],
        rollback="Revert the commit.",
    )
    write(folder / ".temp/p0/plan.md", planfile.render(plan))


def lock_file(folder, lines):
    def text(version):
        package = '[[package]]\nname = "p{0}"\nversion = "{0}.{1}"\n\n'
        return "# lock\n" + "".join(package.format(n, version) for n in range(lines // 4))

    with_block(folder, text(1))
    write(folder / "data", text(2))
    return command(folder, "stale", "--diff", status=0)


def amended_blocks(folder, size):
    project(folder, 1, lines=size, blocks=size)
    plan = folder / ".temp/p0/plan.md"
    command(folder, *APPROVE).run()
    command(folder, "apply").run()
    plan.write_text(plan.read_text().replace(" = -", " = +"))
    command(folder, *APPROVE).run()
    return repeatable(command(folder, "apply"), ".planfile", name(0))


def large_file(folder, megabytes):
    with_block(folder, "".join(f"{n:039}\n" for n in range(megabytes * 25_000)))
    command(folder, *APPROVE).run()
    return repeatable(command(folder, "apply"), ".planfile", "data")


def short_paths(folder, count):
    repository(folder, 1000, 0)
    items = "".join(f"- `a/{n:05}.py`\n" for n in range(count))
    write(folder / "PLAN.md", f"# Plan\n\n## Files to modify\n\n{items}")
    return command(folder, "show", "PLAN.md")


def long_log(folder, lines):
    command(project(folder, 1), "plan", "p0").run()
    log = folder / ".planfile/log.jsonl"
    decision = json.loads(log.read_text())
    tasks = (f"{n // 10:012x}" for n in range(lines))
    log.write_text("".join(json.dumps(decision | {"task": task}) + "\n" for task in tasks))
    return command(folder, "log")


def repeatable(job, folder_name, file_name):
    """The job, with a folder and a file that it changes put back before each run."""
    folder, file = job.folder / folder_name, job.folder / file_name
    copy = shutil.copytree(folder, f"{job.folder}-copy")
    content = file.read_bytes()

    def put_back():
        shutil.rmtree(folder)
        shutil.copytree(copy, folder)
        file.write_bytes(content)

    return job._replace(prepare=put_back)


CASES = (
    ("The end of a turn, 500 criteria", many_criteria, 500),
    ("The end of a turn, 20 tasks in one tree", many_tasks, 20),
    ("`status`, 20 work trees with a task each", many_trees, 20),
    ("`stale`, 1,000 plans", many_plans, 1_000),
    ("`stale`, a plan of 900 KB", long_plan, 12_000),
    ("`stale`, 5,000 blocks", many_blocks, 5_000),
    ("`stale --diff`, a lock file of 10,000 lines with every package bumped", lock_file, 10_000),
    ("`apply`, 1,000 amended blocks", amended_blocks, 1_000),
    ("`apply`, one block in a file of 20 MB", large_file, 20),
    ("`show`, another tool's plan that names 19,000 paths", short_paths, 19_000),
    ("`log`, 100,000 lines", long_log, 100_000),
)


def measure(scratch, runs):
    for work, build, size in CASES:
        large, small = (build(scratch / f"{build.__name__}{n}", n) for n in (size, size // 10))
        compare(f"{work}, against a tenth of that", large, small, runs)
        if build in (large_file, long_log):
            print_memory(work, large)
