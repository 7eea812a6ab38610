"""The shell lines that start the hook.

A project's lines are committed, so they name no folder, and also run for teammates without
planfile. No line sets a variable of its own, because a host may fill in any `$name` that its
environment happens to define.
"""

import re
from typing import NamedTuple

from planfile.hosts import Host, load_all
from planfile.hosts.installed import SCRIPT

_FIND_SCRIPT = f"command -v {SCRIPT} >/dev/null"
_WAY_OUT = f"{SCRIPT} failed: the user must reinstall planfile or delete .planfile/task.json"
_READ_ONLY = '"mode": "plan"'  # That file has this text exactly if some task is read-only.
# To PowerShell, which cannot parse the rest, this is `cd .\` and a comment. In sh, the `cd` fails.
_NOT_IN_POWERSHELL = r"cd .\ #PowerShell-stops-here 2>/dev/null; "
# How our lines start. The folder holds nothing that a shell would run, as `init` hands it to one.
_OUR_LINE = re.compile(
    rf"(?:{re.escape(_NOT_IN_POWERSHELL)})?(?:{{ )?"
    rf'(?:PATH="\$PATH:(?P<folder>(?:\$HOME)?(?:[^"$`\\]|\\.)*)"; )?{_FIND_SCRIPT}'
)


class Install(NamedTuple):
    """What sets one file's lines apart. The default is for a file that is shared."""

    flag: str = ""  # --user or --local.
    folder: str = ""  # Where to look after PATH, escaped for the inside of double quotes.


SHARED = Install()


def hook_line(host: Host, kind: str, install: Install, git: str, user_settings: str) -> str:
    """The line for a kind of event. `git` and `user_settings` are as a shell must spell them."""
    find = extend_path(install.folder) + _FIND_SCRIPT
    run = f"{SCRIPT} {host.name} {install.flag}".rstrip()
    if kind == "tool":
        # A crash denies the call, but only in a read-only task, which no host's setting can say.
        denial = f"{_echo_denial(host)}echo '{_WAY_OUT}' >&2; exit 2"
        failure = f"{_must_deny(host, install, git, user_settings)} || exit 0; {denial}"
        commands = f"{find} && {run}; case $? in 0) ;; 2) exit 2;; *) {failure};; esac"
    else:
        # A host may take any status above 1 for a veto: a broken script would drop every prompt.
        commands = f"{find} || exit 0; {run} || exit $(($? == 2 ? 2 : 1))"
    # As a group, all of it gets the input if a host appends that as a here-document.
    return f"{'' if install.flag else _NOT_IN_POWERSHELL}{{ {commands}; }}"


def extend_path(folder: str) -> str:
    return f'PATH="$PATH:{folder}"; ' if folder else ""


def _must_deny(host: Host, install: Install, git: str, user_settings: str) -> str:
    """Whether there is a read-only task that did not come with the repository.

    A committed folder may pose as a repository, whose file monitor git would start.
    """
    tests = [
        f'cd "$({git} rev-parse --show-toplevel 2>/dev/null)/"',
        "[ -f .planfile/task.json ]",
        "[ -z \"$(git -c core.fsmonitor= ls-files ':(icase).planfile' 2>/dev/null)\" ]",
        f"grep -qs '{_READ_ONLY}' .planfile/task.json",
    ]
    if not install.flag and not host.runs_one_install:
        # The user's own lines know where the script is, so the decision is theirs.
        own_files = " ".join([user_settings, *host.settings_files[1:]])
        tests.append(f"! grep -qs '{SCRIPT} {host.name} --' {own_files}")
    return " && ".join(tests)


def _echo_denial(host: Host) -> str:
    """Commands that deny a call in the JSON of this host, or of another that runs its hooks."""
    denial = host.deny(_WAY_OUT).stdout
    commands = f"echo '{denial}'; " if denial else ""
    for guest in load_all():
        if host.name in guest.runs_hooks_of:
            is_guest = f'[ -n "${guest.project_variable}" ]'
            commands = f"if {is_guest}; then {_echo_denial(guest)}else {commands}fi; "
    return commands


def folder_in(line: str) -> str | None:
    """Where one of planfile's lines looks after PATH, if anywhere. None for any other line."""
    found = _OUR_LINE.match(line)
    return found.groupdict("")["folder"] if found else None
