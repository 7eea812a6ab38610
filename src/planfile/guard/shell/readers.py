"""The explore list: the programs that read, and the arguments that would make each of them write."""

from __future__ import annotations

from . import filters, git, web
from .options import (
    Invocation,
    anything,
    dispatch,
    only,
    uncertain,
    unlisted,
    verbs,
    without,
    writes,
)
from .values import SEVERAL, is_known, may_be_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .options import Rule

# These pass with one argument that asks for their version or their help.
_TOOLS = """
    python python2 python3 pip pip3 pipx uv poetry pdm hatch conda ruff mypy black flake8 pyright pytest tox
    node npm npx yarn pnpm bun deno tsc eslint prettier ruby gem bundle perl php composer go cargo rustc
    java javac kotlin mvn gradle dotnet swift gcc g++ cc clang make cmake ninja bash zsh docker podman kubectl
    helm terraform aws psql mysql sqlite3 redis-cli curl wget tar sed awk gawk find xargs openssl pre-commit
    rustup shellcheck claude codex gemini
"""
_VERSION_SPELLINGS = {
    "-V": "python python2 python3 pip pip3 cargo rustc uv ruff mypy curl ssh",
    "-v": "node npm yarn pnpm bun tsc ruby perl php gcc clang docker make",
    "-version": "java javac",
    "version": "go docker podman kubectl helm terraform openssl",
}


def check(name: str, args: list[str]) -> None:
    """Refuse the command unless it only reads."""
    dispatch(_READERS, _family(name), name, args)


def asks_version(name: str, args: list[str]) -> bool:
    if len(args) != 1:
        return False
    tools = _TOOLS if args[0] in ("--version", "--help") else _VERSION_SPELLINGS.get(args[0], "")
    return _family(name) in tools.split()


def _family(name: str) -> str:
    return "python3" if name.startswith("python3.") and name[8:].isdigit() else name


def _printf(name: str, args: list[str]) -> None:
    if args and may_be_option(args[0]):
        raise uncertain(name)
    if args and args[0].startswith("-") and not args[0].startswith("--"):
        raise unlisted(f"printf {args[0]}")


def _test(name: str, args: list[str]) -> None:
    if "-v" in args and any(
        "[" in arg or not is_known(arg) for arg in args
    ):  # A subscript is evaluated.
        raise writes(f"{name} -v")


def _set(name: str, args: list[str]) -> None:
    for arg in args:
        switches = arg.startswith(("-", "+")) and not arg[1:].strip("euxvfoE")
        if not switches and arg not in ("pipefail", "errexit", "nounset", "xtrace", "noglob"):
            raise unlisted(f"set {arg}")


def _date(name: str, args: list[str]) -> None:
    args = [
        arg for arg in args if not arg.startswith("-I")
    ]  # Its value is optional, and never apart.
    call = Invocation(name, args, "-d --date -r --reference -f --file -v")
    call.forbid("-s --set")
    if not all(
        operand.startswith("+") for operand in call.operands
    ):  # Any other operand sets the clock.
        call.limit(0)


def _tee(name: str, args: list[str]) -> None:
    for arg in args:
        if arg not in ("-a", "/dev/null", "/dev/stdout", "/dev/stderr"):
            raise writes(f"tee {arg}")


def _xxd(name: str, args: list[str]) -> None:
    """Its options do not bundle, and whatever follows the input is the output."""
    rest = args[::-1]
    while rest and rest[-1].startswith("-") and rest[-1] not in ("-", "--"):
        if (
            rest.pop() in ("-c", "-cols", "-g", "-l", "-len", "-o", "-s", "-seek", "-n", "-R")
            and rest
        ):
            rest.pop()
    if len(rest) > 1 or any(arg.endswith(SEVERAL) for arg in args):
        raise writes("xxd IN OUT")


def _tar(name: str, args: list[str]) -> None:
    if args and not args[0].strip("tvzjJaf"):  # The old style, as in `tar tzf`.
        args = ["-" + args[0], *args[1:]]
    if args and not args[0].startswith("-"):
        raise writes(f"tar {args[0]}")
    flags = "-v --verbose -z --gzip -j --bzip2 -J --xz --zstd -a --wildcards"
    only(flags, valued="-f --file --exclude", needs="-t --list")(name, args)


def _unzip(name: str, args: list[str]) -> None:
    """What follows the archive is a member's name, even if it looks like an option."""
    only("-q", needs="-l -p -t -v -Z")(name, args[:1])
    only("-q -l -p -t -v -Z")(name, args)


def _python(name: str, args: list[str]) -> None:
    if args[:1] != ["-m"] or len(args) < 2:
        raise writes(" ".join([name, *args[:1]]))
    modules = {
        "pip": _PIP,
        "json.tool": only(
            "--sort-keys --compact --json-lines --no-ensure-ascii", valued="--indent", operands=1
        ),
    }
    dispatch(modules, args[1], f"{name} -m {args[1]}", args[2:])


_RG_VALUED = (
    "-e --regexp -f --file -g --glob --iglob -t --type -T -r --replace -A -B -C -m -M -d -j"
)
_PIP_QUERY = without("--log --log-file --local-log --python --cache-dir")
_PIP = verbs({"list show freeze check": _PIP_QUERY}, flags="--version -V", bare=True)
_NPM_QUERY = only(
    "-a --all -g --global -l --long -p --parseable --json --depth --omit --prod --dev",
    valued="-w --workspace",
)

_READERS: dict[str, Rule] = {
    # The shell's own.
    ": true false echo pwd type dirs exit break continue sleep": anything,
    "printf": _printf,
    "test [": _test,
    "set": _set,
    "shopt": only("-s -u -q -p"),
    "wait": only(),
    # Files and folders.
    "ls dir eza exa stat du df readlink realpath basename dirname which whereis lsattr getfacl": anything,
    "tree": without("-o -R"),
    "file": without("-C --compile"),
    # Contents.
    "cat tac head tail nl wc od hexdump hd strings zcat bzcat xzcat zipinfo readelf": anything,
    "diff cmp comm cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum": anything,
    "shasum b2sum": anything,
    "xxd": _xxd,
    "base64 base32": without("-o --output"),
    "bat batcat": only(
        "-p --plain -n --number -A --show-all -P --no-pager --paging --style --color",
        valued="-l --language -r --line-range",
    ),
    "tar": _tar,
    "unzip": _unzip,
    "gzip gunzip bzip2 xz": only("-d --decompress -q -v", needs="-c --stdout -l --list -t --test"),
    # Searches.
    "grep egrep fgrep zgrep": anything,
    "rg": without("--pre --hostname-bin", valued=_RG_VALUED),
    "ag": without("--pager"),
    # Filters.
    "cut paste join tr rev fold fmt pr column expand unexpand numfmt seq expr bc tsort jq": anything,
    "sort": without("-o --output --compress-program", valued="-k --key -t --field-separator -S -T"),
    "shuf iconv": without("-o --output"),
    "uniq": only(
        "-c --count -d --repeated -D --all-repeated -u --unique -i --ignore-case -z --group",
        valued="-f --skip-fields -s --skip-chars -w --check-chars",
        operands=1,
    ),
    "yq": without("-i --inplace --in-place -s --split-exp --split-exp-file"),
    "sed gsed": filters.sed,
    "awk gawk mawk nawk": filters.awk,
    "tee": _tee,
    # The machine.
    "uname arch whoami id groups nproc uptime free ps pgrep lsof lscpu printenv locale getconf tty": anything,
    "date": _date,
    "hostname": only("-s -f -d -i -I", operands=0),
    # Repositories, packages and the web.
    "git": git.git,
    "gh": web.gh,
    "curl": web.curl,
    "wget": web.wget,
    "tokei": anything,
    "cloc": only("--by-file --quiet --json --exclude-dir --include-lang --exclude-lang"),
    "python python3": _python,
    "pip pip3": _PIP,
    "uv": verbs({"pip": verbs({"list show freeze tree check": _PIP_QUERY})}),
    "npm pnpm": verbs(
        {
            "ls list view info show outdated explain why root prefix": _NPM_QUERY,
            "config pkg": verbs({"get list": _NPM_QUERY}),
        }
    ),
    "go": verbs({"env": without("-w -u --w --u")}),
    "docker podman": verbs({"ps images inspect logs version info history top": anything}),
}
