"""The explore list: the programs that read, and the arguments that would make them write."""

from . import git, packages, sed_awk, web
from .denials import Denied, can_write, not_listed, unknown_argument
from .rules import STANDARD_DEVICES, Arguments, always, only, rule_for, subcommands, without
from .values import NUMBER, SEVERAL, is_known, may_be_option

# No argument makes one of these write.
_ALWAYS_READ = """
    : true false echo pwd type dirs exit break continue sleep
    ls dir eza exa stat du df readlink realpath basename dirname which whereis lsattr getfacl
    cat tac head tail nl wc od hexdump hd strings zcat bzcat xzcat zipinfo readelf diff cmp comm
    cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum
    grep egrep fgrep zgrep tokei
    cut paste join tr rev fold fmt pr column expand unexpand numfmt seq expr bc tsort jq
    uname arch whoami id groups nproc uptime free ps pgrep lsof lscpu printenv locale getconf tty
    sw_vers lsb_release cal lsblk vm_stat mdfind mdls
"""


def check(name: str, args: list[str]) -> None:
    """Deny the command unless it only reads."""
    rule_for(name, _PROGRAMS)(name, args)


def _printf(name: str, args: list[str]) -> None:
    """`printf -v` sets a variable, and so does `%n`. In zsh, so can the argument of `%d`."""
    if args and may_be_option(args[0]):
        raise unknown_argument(name)
    if args and args[0].startswith("-") and not args[0].startswith("--"):
        raise not_listed(f"printf {args[0]}")
    template, *values = (args[1:] if args[:1] == ["--"] else args) or [""]
    _, *directives = template.replace("%%", "").split("%")
    conversions = [directive.lstrip("0123456789$-+ #.*'hlL")[:1] for directive in directives]
    if "n" in conversions:
        raise not_listed("printf %n")
    is_number = [conversion not in "sbqc" for conversion in conversions]
    if any(directive.lstrip("0123456789-+ #.").startswith(("$", "*")) for directive in directives):
        is_number = [True]
    elif any(SEVERAL in value for value in values):  # Any value may then meet any directive.
        is_number = [any(is_number)]
    for takes_number, value in zip(is_number * len(values), values, strict=False):
        if takes_number and value.strip(f"0123456789.-{NUMBER}{SEVERAL}"):
            raise Denied("`printf` may evaluate a value that is not a number, so use `%s`")


def _test(name: str, args: list[str]) -> None:
    """`test -v` evaluates a subscript, which can run a command."""
    if "-v" in args and any("[" in arg or not is_known(arg) for arg in args):
        raise can_write(f"{name} -v")


def _set(name: str, args: list[str]) -> None:
    for arg in args:
        is_safe_flag = arg.startswith(("-", "+")) and not arg[1:].strip("euxvfoE")
        if not is_safe_flag and arg not in ("pipefail", "errexit", "nounset", "xtrace", "noglob"):
            raise not_listed(f"set {arg}")


def _date(name: str, args: list[str]) -> None:
    """An operand sets the clock, unless it is a format or follows BSD's `-j`."""
    if args[:1] == ["-j"]:  # Then no value can make it write.
        args = list(filter(is_known, args))
    args = [arg for arg in args if not arg.startswith("-I")]  # Its optional value is attached.
    with_value = "-d --date -r --reference -f --file -v -z"
    parsed = Arguments(name, args, with_value)
    parsed.forbid("-s --set")
    if Arguments(name, args, with_value, posix=True).has("-j"):
        return
    if not all(operand.startswith("+") for operand in parsed.operands):
        parsed.limit_operands(0)


def _sysctl(name: str, args: list[str]) -> None:
    only("-a -n -N -e -h")(name, args)
    for arg in args:
        if "=" in arg or not is_known(arg):
            raise can_write(f"sysctl {arg}")


def _tee(name: str, args: list[str]) -> None:
    for arg in args:
        if arg not in ("-a", *STANDARD_DEVICES):
            raise can_write(f"tee {arg}")


def _xxd(name: str, args: list[str]) -> None:
    """Its options do not combine, and whatever follows the input is the output."""
    rest = list(args)
    while rest and rest[0].startswith("-") and rest[0] not in ("-", "--"):
        if rest.pop(0) in ("-c", "-cols", "-g", "-l", "-len", "-o", "-s", "-seek", "-n", "-R"):
            del rest[:1]  # The option's value.
    if len(rest) > 1 or any(arg.endswith(SEVERAL) for arg in args):
        raise can_write("xxd IN OUT")


def _tar(name: str, args: list[str]) -> None:
    if args and not args[0].strip("tvzjJaf"):  # The old style, as in `tar tzf`.
        args = ["-" + args[0], *args[1:]]
    if args and not args[0].startswith("-"):
        raise can_write(f"tar {args[0]}")
    flags = "-v --verbose -z --gzip -j --bzip2 -J --xz --zstd -a --wildcards"
    only(flags, "-f --file --exclude", needs="-t --list")(name, args)


def _unzip(name: str, args: list[str]) -> None:
    """What follows the archive is a member's name, even if it looks like an option."""
    only("-q", needs="-l -p -t -v -Z")(name, args[:1])
    only("-q -l -p -t -v -Z")(name, args)


def _python(name: str, args: list[str]) -> None:
    if args[:1] != ["-m"] or len(args) < 2:
        raise can_write(" ".join([name, *args[:1]]))
    json_tool = only("--sort-keys --compact --json-lines --no-ensure-ascii", "--indent", operands=1)
    _, module, *rest = args
    rule_for(module, {"pip": packages.PIP, "json.tool": json_tool})(f"{name} -m {module}", rest)


_RG_WITH_VALUE = """
    -e --regexp -f --file -g --glob --iglob -t --type -T -r --replace -A -B -C -m -M -d -j
"""
_DOCKER_SUBCOMMANDS = {
    "ps images inspect logs version info history top port diff": always,
    "image container volume network context": subcommands({"ls list inspect": always}),
    "compose": subcommands({"ps ls images logs top version": always}, with_value="-f --file -p"),
}
_HOSTNAME_FLAGS = """
    -s --short -f --fqdn --long -d --domain -i --ip-address -I --all-ip-addresses -a --alias
    -A --all-fqdns -y --yp --nis -h --help -V --version
"""

_PROGRAMS = {
    _ALWAYS_READ: always,
    # The shell's own
    "printf": _printf,
    "test [": _test,
    "set": _set,
    "shopt": only("-s -u -q -p"),
    "wait": only(),
    # Files and their contents
    "tree": without("-o -R"),
    "file": without("-C --compile"),
    "xxd": _xxd,
    "base64 base32": without("-o --output"),
    "bat batcat": only(
        "-p --plain -n --number -A --show-all -P --no-pager --paging --style --color",
        "-l --language -r --line-range",
    ),
    "tar": _tar,
    "unzip": _unzip,
    "gzip gunzip bzip2 xz": only("-d --decompress -q -v", needs="-c --stdout -l --list -t --test"),
    # Searches and filters
    "rg": without("--pre --hostname-bin", _RG_WITH_VALUE),
    "ag": without("--pager"),
    "sort": without("-o --output --compress-program", "-k --key -t --field-separator -S -T"),
    "shuf iconv": without("-o --output"),
    "uniq": only(
        "-c --count -d --repeated -D --all-repeated -u --unique -i --ignore-case -z --group",
        "-f --skip-fields -s --skip-chars -w --check-chars",
        operands=1,
    ),
    "yq": without("-i --inplace --in-place -s --split-exp --split-exp-file"),
    "sed gsed": sed_awk.sed,
    "awk gawk mawk nawk": sed_awk.awk,
    "tee": _tee,
    # The machine
    "date": _date,
    "hostname": only(_HOSTNAME_FLAGS, operands=0),
    "sysctl": _sysctl,
    "man": only("-k -f -w -a"),
    # Repositories, packages and the web
    "git": git.git,
    "gh": web.gh,
    "curl": web.curl,
    "wget": web.wget,
    "cloc": only("--by-file --quiet --json --exclude-dir --include-lang --exclude-lang"),
    "python python3": _python,
    "docker podman": subcommands(_DOCKER_SUBCOMMANDS),
    **packages.PROGRAMS,
}
