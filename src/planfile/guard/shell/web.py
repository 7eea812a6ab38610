"""The forms of gh, curl and wget that only fetch."""

from .denials import Denied, can_write, not_listed, quote
from .rules import Arguments, only, subcommands
from .values import is_known

_REPO = "-R --repo"
_GH_WITH_VALUE = "-R --repo -q --jq -t --template --json"
_API_FIELDS = "-f --raw-field -F --field"
_API_WITH_VALUE = "-X --method -H --header -q --jq -t --template -p --preview --hostname --cache"
_CURL_FLAGS = """
    -s --silent -S --show-error -L --location -f --fail --fail-with-body -I --head -i --include
    -v --verbose -k --insecure -g --globoff -G --get --compressed --no-progress-meter
"""
_CURL_WITH_VALUE = """
    -X --request -H --header -A --user-agent -m --max-time --connect-timeout --retry --max-redirs
    -r --range -o --output -D --dump-header -w --write-out
"""


def is_strict_gh(args: list[str]) -> bool:
    """Whether arguments that have passed the rule `gh` are on the strict list too."""
    if args[:1] == ["api"]:
        return _api_method(_api_arguments(args[1:])) == "GET"
    subcommand = Arguments("gh", args, _GH_WITH_VALUE).operands[:2]
    return subcommand in (["pr", "view"], ["pr", "diff"], ["issue", "view"])


def _api_arguments(args: list[str]) -> Arguments:
    return Arguments("gh api", args, f"{_API_FIELDS} {_API_WITH_VALUE}")


def _api_method(parsed: Arguments) -> str:
    methods = parsed.values("-X --method")
    if methods:
        return methods[-1].upper()
    return "POST" if parsed.has(_API_FIELDS) else "GET"


def _api(name: str, args: list[str]) -> None:
    parsed = _api_arguments(args)
    parsed.allow_only("-i --include --paginate --slurp --silent --verbose --help")
    _check_headers(parsed)
    method = _api_method(parsed)
    if method not in ("GET", "HEAD") and not (method == "POST" and _is_graphql_query(parsed)):
        raise Denied(f"this `gh api` call sends {quote(method)}, not GET")


def _is_graphql_query(parsed: Arguments) -> bool:
    for field in parsed.values(_API_FIELDS):
        key, _, value = field.partition("=")
        may_be_query = key == "query" or not is_known(key)
        may_mutate = not is_known(value) or value.startswith("@") or "mutation" in value
        if may_be_query and may_mutate:
            return False
    return parsed.operands == ["graphql"]


def _view(name: str, args: list[str]) -> None:
    parsed = Arguments(name, args, f"{_GH_WITH_VALUE} -S --search")
    # To `gh run list`, -w names a workflow.
    if parsed.has("--web") or (parsed.has("-w") and name != "gh run list"):
        raise Denied(f"{quote(name + ' --web')} opens a browser")


gh = subcommands(
    {
        "api": _api,
        "status version": _view,
        "pr": subcommands({"view diff list ls status checks": _view}, with_value=_REPO),
        "issue": subcommands({"view list ls status": _view}, with_value=_REPO),
        "repo run workflow release gist ruleset project": subcommands(
            {"view list ls": _view}, with_value=_REPO
        ),
        "label cache secret variable extension alias org": subcommands({"list ls": _view}),
        "search": subcommands({"code commits issues prs repos": _view}),
        "config": subcommands({"get list": _view}),
        "auth": subcommands({"status": only("-a --active", "-h --hostname")}),
    },
    flags="--version --help",
    with_value=_REPO,
    optional=True,
)


def curl(name: str, args: list[str]) -> None:
    parsed = Arguments(name, args, _CURL_WITH_VALUE)
    parsed.allow_only(_CURL_FLAGS)
    _check_headers(parsed)
    _check_download(parsed, "-o --output -D --dump-header")
    for method in parsed.values("-X --request"):
        if method not in ("GET", "HEAD"):
            raise Denied(f"this `curl` call sends {quote(method)}, not GET")
    for template in parsed.values("-w --write-out"):
        if not is_known(template) or template.startswith("@") or "%output" in template:
            raise can_write(f"curl -w {template}")


def wget(name: str, args: list[str]) -> None:
    parsed = Arguments(name, args, "-O --output-document -T --timeout")
    parsed.allow_only("-q --quiet -S --server-response --spider")
    if not parsed.has("-O --output-document --spider"):
        raise Denied("`wget` saves a file unless it is given `-O -`")
    _check_download(parsed, "-O --output-document")


def _check_headers(parsed: Arguments) -> None:
    for header in parsed.values("-H --header"):
        if "method" in header.partition(":")[0].lower():
            raise Denied("a header overrides the request's method")


def _check_download(parsed: Arguments, output_options: str) -> None:
    for output in parsed.values(output_options):
        if output not in ("-", "/dev/null"):
            raise Denied(f"{quote(parsed.name)} would write to {quote(output)}")
    for url in parsed.operands:
        if not url.startswith(("http://", "https://")):
            raise not_listed(f"{parsed.name} {url}")
