import os
from pathlib import Path

import pytest

from .hosts import Claude, Codex, Copilot, Gemini, OpenCode


@pytest.fixture(scope="session")
def modules():
    if "PLANFILE_E2E_MODULES" not in os.environ:
        pytest.fail(
            "Set PLANFILE_E2E_MODULES to the node_modules of e2e/package.json, or run `make e2e`."
        )
    return Path(os.environ["PLANFILE_E2E_MODULES"]).resolve()


@pytest.fixture(params=[Claude, Codex, Copilot, Gemini, OpenCode], ids=lambda host: host.name)
def host(request, tmp_path, modules):
    """A host in a repository with one source file, where `planfile init` has run and is trusted."""
    host = request.param(tmp_path.resolve(), modules)
    (host.repo / "cart.py").write_text("total = 100\n")
    host.run("git", "init", "--initial-branch=main")
    host.run("planfile", "init", "--agent", host.name)
    host.run("git", "add", ".")
    host.run("git", "commit", "--message=Start")
    host.trust()
    return host
