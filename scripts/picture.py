"""Write docs/terminal.svg from what the real commands print on a terminal."""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pexpect
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

PROJECT = Path(__file__).parent.parent
WIDTH = 100
ENV = {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "TERM": "xterm",
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{role}_NAME": "demo" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "demo@example.com" for role in ("AUTHOR", "COMMITTER")},
}


def story(shop, console):
    def unseen(script):
        subprocess.run(script, shell=True, cwd=shop, env=ENV, check=True, capture_output=True)

    def shown(command, answers=None, start=""):
        output = pexpect.run(
            command, cwd=shop, env=ENV, events=answers, encoding="utf-8", dimensions=(50, WIDTH)
        )
        lines = Text.from_ansi(output.replace("\r", "").rstrip()).split(allow_blank=True)
        first = next(number for number, line in enumerate(lines) if start in line.plain)
        console.print(Text.assemble(("$ ", "dim"), (command, "bold")))
        if first:
            console.print(Text("...", "dim"))
        console.print(*lines[first:], "", sep="\n")

    unseen("git init -q -b main && git add . && git commit -qm 'Add the cart'")
    unseen("planfile plan add-coupons")
    plan = shop / ".temp/add-coupons/plan.md"
    written = (PROJECT / "examples/add-coupons.md").read_text()
    plan.write_text(written.replace(": cap the discount at the subtotal", ""))
    unseen("planfile check --fix || true")
    shown("planfile check")

    plan.write_text(plan.read_text().replace("totals", "totals: cap the discount"))
    code = shop / "cart/total.py"
    code.write_text(code.read_text().replace("The price", "The cost"))
    unseen("git commit -qam 'Reword a docstring'")
    answers = {r"\[review\]: ": "proceed\n", r"\[y/N\] ": "y\n"}
    shown("planfile act", answers, start="plan.md: stale")

    unseen("planfile apply && mkdir payments && touch payments/refund.py")
    shown("planfile verify")


def main():
    console = Console(
        record=True, width=WIDTH, file=io.StringIO(), force_terminal=True, highlight=False
    )
    with tempfile.TemporaryDirectory() as scratch:
        story(Path(shutil.copytree(PROJECT / "examples/shop", f"{scratch}/shop")), console)
    svg = console.export_svg(title="planfile", theme=MONOKAI, unique_id="terminal")
    svg = re.sub(r"\s*@font-face \{[^}]*\}", "", svg)  # So that the picture downloads no font.
    (PROJECT / "docs/terminal.svg").write_text(svg)


if __name__ == "__main__":
    main()
