"""The forms of package managers and toolchains that only read."""

from .denials import can_write, not_listed, unknown_argument
from .rules import Arguments, always, only, subcommands, without
from .values import SEVERAL, is_known, may_be_option

_GO_FLAGS = """
    -m -u -e -json -deps -test -find -versions -retracted -mod=readonly -mod=vendor
    -all -c -cmd -short -src -v -vendor
"""
_GO_WITH_VALUE = ("-f", "-tags", "-C")
_BREW_FLAGS = """
    --formula --formulae --cask --casks --versions --full-name --pinned --installed --json --tree
    --installed-on-request --installed-as-dependency --direct --recursive --include-build --desc
    -l -r -t -v --verbose -q --quiet
"""
# A value that is optional, as that of `-i`, is read as an operand.
_CARGO_FLAGS = """
    -p --package -i --invert --target -d --duplicates --no-dedupe --workspace --all --no-deps
    --all-features --no-default-features --locked --frozen --offline -q --quiet -v --verbose
"""
_CARGO_WITH_VALUE = """
    -e --edges --prune --depth --prefix --charset -f --format --exclude -F --features --color
    --manifest-path --format-version --filter-platform --message-format
"""


def _go_query(name: str, args: list[str]) -> None:
    """Go's options are words with one dash or two, and do not combine."""
    rest = iter(args)
    for arg in rest:
        if may_be_option(arg):
            raise unknown_argument(name)
        if not arg.startswith("-"):
            continue
        option, equals, value = arg.removeprefix("-").removeprefix("-").partition("=")
        if f"-{option}" in _GO_WITH_VALUE:
            if (value if equals else next(rest, "")).endswith(SEVERAL):
                raise unknown_argument(name)
        elif not {f"-{option}", f"-{option}={value}"} & set(_GO_FLAGS.split()):
            raise not_listed(f"{name} {arg}")


def _brew(name: str, args: list[str]) -> None:
    """Some subcommands look like options. `outdated` is left out, since it updates Homebrew."""
    if args and args[0] in ("--prefix", "--cellar", "--caskroom", "--repository", "--cache"):
        _brew_query(f"{name} {args[0]}", args[1:])
    else:
        subcommands(_BREW_SUBCOMMANDS)(name, args)


def _brew_query(name: str, args: list[str]) -> None:
    """A formula that is given by its path is Ruby, which Homebrew would run."""
    parsed = Arguments(name, args)
    parsed.allow_only(_BREW_FLAGS)
    for operand in parsed.operands:
        if not is_known(operand):
            raise unknown_argument(name)
        if "/" in operand or operand.endswith(".rb"):
            raise can_write(f"{name} {operand}")


_PIP_QUERY = without("--log --log-file --local-log --python --cache-dir")
PIP = subcommands({"list show freeze check": _PIP_QUERY}, "--version -V", optional=True)
_NPM_FLAGS = "-a --all -g --global -l --long -p --parseable --json --depth --omit --prod --dev"
_NPM_QUERY = only(_NPM_FLAGS, "-w --workspace")
_NPM_SUBCOMMANDS = {
    "ls list view info show outdated explain why root prefix": _NPM_QUERY,
    "config pkg": subcommands({"get list": _NPM_QUERY}),
}
_UV_SUBCOMMANDS = {
    "pip": subcommands({"list show freeze tree check": _PIP_QUERY}),
    "tool python": subcommands({"list dir": only("--only-installed --show-paths")}),
    "tree": only("--invert --no-dev", "-d --depth --package", needs="--frozen --locked"),
}
_GO_SUBCOMMANDS = {
    "env": without("-w -u --w --u"),
    "list doc version": _go_query,
    "mod": subcommands({"graph why verify": _go_query}),
    "help": always,
}
_BREW_SUBCOMMANDS = {
    "list ls info deps uses leaves desc search config": _brew_query,
    "tap": only(operands=0),
}
_CARGO_QUERY = only(_CARGO_FLAGS, _CARGO_WITH_VALUE)
_CONDA_QUERY = only("--json -e --export --explicit --envs", "-n --name -p --prefix")

PROGRAMS = {
    "pip pip3": PIP,
    "pipx": subcommands({"list": only("--short --json")}),
    "uv": subcommands(_UV_SUBCOMMANDS),
    "conda mamba": subcommands(
        {"list info": _CONDA_QUERY, "env": subcommands({"list": _CONDA_QUERY})}
    ),
    "npm pnpm": subcommands(_NPM_SUBCOMMANDS),
    "yarn": subcommands({"list info why": only("--json --depth --pattern")}),
    "bun": subcommands({"pm": subcommands({"ls": only("--all")})}),
    "go": subcommands(_GO_SUBCOMMANDS),
    "cargo": subcommands({"tree metadata pkgid locate-project version": _CARGO_QUERY}, "--locked"),
    "rustup": subcommands(
        {"toolchain target component": subcommands({"list": only("--installed")})}
    ),
    "gem": subcommands({"list info which contents": only("-l --local -a --all -e --exact")}),
    "brew": _brew,
    "apt apt-cache": subcommands({"list show search policy depends": only("--installed")}),
    "dpkg dpkg-query": only(needs="-l --list -L --listfiles -s --status -S --search"),
}
