"""Commands that only print a program's help or version."""

from planfile import hosts

from .values import is_known

_DEVELOPER_TOOLS = f"""
    python python2 python3 pip pip3 pipx uv poetry pdm hatch conda ruff mypy black flake8 pyright
    pytest tox node npm npx yarn pnpm bun deno tsc eslint prettier ruby gem bundle perl php composer
    go cargo rustc java javac kotlin mvn gradle dotnet swift gcc g++ cc clang make cmake ninja bash
    zsh docker podman kubectl helm terraform aws psql mysql sqlite3 redis-cli curl wget tar sed awk
    gawk find xargs openssl pre-commit rustup shellcheck brew {" ".join(hosts.NAMES)}
"""
_FILE_TOOLS = "cp mv rm mkdir rmdir ln touch chmod chown tee patch rsync zip unzip gzip"
# An argument, and the programs that only print their version or help when given nothing else.
_VERSION_ARGUMENTS = {
    "--help": _DEVELOPER_TOOLS + _FILE_TOOLS,
    "--version": _DEVELOPER_TOOLS + _FILE_TOOLS,
    "-h": "python python3 pip pip3 uv ruff mypy pytest node npm pnpm cargo rustc go gh brew",
    "-V": "python python2 python3 pip pip3 cargo rustc uv ruff mypy curl ssh",
    "-v": "node npm yarn pnpm bun tsc ruby perl php gcc clang docker make",
    "-version": "java javac",
    "version": "go docker podman kubectl helm terraform openssl",
}

_PIP_COMMANDS = "install uninstall download wheel config cache index list show freeze"
_CONTAINER_COMMANDS = "run exec build pull push rm rmi compose image container volume network"
# Only a program's own subcommands: an alias, a script or a plugin would be run to get its help.
_SUBCOMMANDS = {
    "git": """add am apply archive bisect branch checkout cherry-pick clean clone commit config
        fetch format-patch gc init merge mv notes pull push rebase remote reset restore revert rm
        sparse-checkout stash submodule switch tag update-index update-ref worktree""",
    "gh": "api auth browse cache gist issue label pr release repo run search secret workflow",
    "cargo": """add bench build check clean doc fetch init install metadata new publish remove run
        test tree update""",
    "go": "build clean doc env fmt generate get install list mod run test vet work",
    "npm": "audit ci exec init install link pack publish run test uninstall update version",
    "uv": "add build export init lock pip python remove run sync tool tree venv",
    "brew": "cleanup info install link list outdated services tap uninstall update upgrade",
    "ruff": "check format",
    "pip": _PIP_COMMANDS,
    "pip3": _PIP_COMMANDS,
    "docker": _CONTAINER_COMMANDS,
    "podman": _CONTAINER_COMMANDS,
}
# Subcommands that have their own, as in `git worktree add`.
_GROUPS = {
    "git": "notes remote sparse-checkout stash worktree",
    "gh": _SUBCOMMANDS["gh"],
    "go": "mod work",
    "uv": "pip python tool",
}


def is_asked(name: str, args: list[str]) -> bool:
    if len(args) == 1 and name in _VERSION_ARGUMENTS.get(args[0], "").split():
        return True
    match args:
        case ["help", *topic]:
            return name in _SUBCOMMANDS and (not topic or _is_subcommand(name, topic))
        case [*topic, "--help"]:
            return _is_subcommand(name, topic)
        case [*topic, "-h"] if name not in ("docker", "podman"):  # There it names a host.
            return _is_subcommand(name, topic)
    return False


def _is_subcommand(name: str, words: list[str]) -> bool:
    match words:
        case ["stash", "create"]:  # It takes what follows for a message.
            return False
        case [subcommand]:
            return subcommand in _SUBCOMMANDS.get(name, "").split()
        case [group, subcommand] if is_known(subcommand) and not subcommand.startswith("-"):
            return group in _GROUPS.get(name, "").split()
    return False
