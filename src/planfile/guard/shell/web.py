"""The forms of gh, curl and wget that only fetch."""

from __future__ import annotations

from .options import Invocation, only, unlisted, verbs, writes
from .syntax import Objection, quote
from .values import is_known

_FIELDS = "-f --raw-field -F --field"


def is_strict(args: list[str]) -> bool:
    """Whether `gh` with `args` is one of the strict list's commands. They still have to pass `gh`."""
    if args[:1] == ["api"]:
        return _method(_request(args[1:])) == "GET"
    path = Invocation("gh", args, "-R --repo -q --jq -t --template --json").operands[:2]
    return path in (["pr", "view"], ["pr", "diff"], ["issue", "view"])


def _request(args: list[str]) -> Invocation:
    valued = (
        f"{_FIELDS} -X --method -H --header -q --jq -t --template -p --preview --hostname --cache"
    )
    call = Invocation("gh api", args, valued)
    call.permit("-i --include --paginate --slurp --silent --verbose --help")
    return call


def _method(call: Invocation) -> str:
    """gh sends a POST as soon as there is a field, unless it is told otherwise."""
    return ["POST" if call.has(_FIELDS) else "GET", *call.values("-X --method")][-1].upper()


def _api(name: str, args: list[str]) -> None:
    call = _request(args)
    _check_headers(call)
    method = _method(call)
    if method not in ("GET", "HEAD") and not (method == "POST" and _is_graphql_query(call)):
        raise Objection(f"this `gh api` call sends {quote(method)}, not GET")


def _is_graphql_query(call: Invocation) -> bool:
    fields = [field.partition("=") for field in call.values(_FIELDS)]
    queries = [value for key, _, value in fields if key == "query" or not is_known(key)]
    return call.operands == ["graphql"] and all(
        is_known(query) and not query.startswith("@") and "mutation" not in query
        for query in queries
    )


def _check_headers(call: Invocation) -> None:
    if any("method" in header.partition(":")[0].lower() for header in call.values("-H --header")):
        raise Objection("a header overrides the request's method")


def _view(name: str, args: list[str]) -> None:
    call = Invocation(name, args, "-R --repo -q --jq -t --template --json -S --search")
    if call.has("--web" if name == "gh run list" else "-w --web"):  # There, -w names a workflow.
        raise Objection(f"{quote(name + ' --web')} opens a browser")


gh = verbs(
    {
        "api": _api,
        "status version": _view,
        "pr": verbs({"view diff list ls status checks": _view}, valued="-R --repo"),
        "issue": verbs({"view list ls status": _view}, valued="-R --repo"),
        "repo run workflow release gist ruleset project": verbs(
            {"view list ls": _view}, valued="-R --repo"
        ),
        "label cache secret variable extension alias org": verbs({"list ls": _view}),
        "search": verbs({"code commits issues prs repos": _view}),
        "config": verbs({"get list": _view}),
        "auth": verbs({"status": only("-a --active", valued="-h --hostname")}),
    },
    flags="--version --help",
    valued="-R --repo",
    bare=True,
)


def curl(name: str, args: list[str]) -> None:
    valued = """
        -X --request -H --header -A --user-agent -m --max-time --connect-timeout --retry --max-redirs
        -r --range -o --output -D --dump-header -w --write-out
    """
    call = Invocation(name, args, valued)
    call.permit(
        "-s --silent -S --show-error -L --location -f --fail --fail-with-body -I --head -i --include -v"
        " --verbose -k --insecure -g --globoff -G --get --compressed --no-progress-meter"
    )
    _check_headers(call)
    _check_download(call, "-o --output -D --dump-header")
    for method in call.values("-X --request"):
        if method not in ("GET", "HEAD"):
            raise Objection(f"this `curl` call sends {quote(method)}, not GET")
    for report in call.values("-w --write-out"):
        if not is_known(report) or report.startswith("@") or "%output" in report:
            raise writes(f"curl -w {report}")


def wget(name: str, args: list[str]) -> None:
    call = Invocation(name, args, "-O --output-document -T --timeout")
    call.permit("-q --quiet -S --server-response --spider")
    if not call.has("-O --output-document --spider"):
        raise Objection("`wget` saves a file unless it is given `-O -`")
    _check_download(call, "-O --output-document")


def _check_download(call: Invocation, outputs: str) -> None:
    for output in call.values(outputs):
        if output not in ("-", "/dev/null"):
            raise Objection(f"{quote(call.name)} would write to {quote(output)}")
    for url in call.operands:
        if not url.startswith(("http://", "https://")):
            raise unlisted(f"{call.name} {url}")
