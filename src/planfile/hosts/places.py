"""Where a host's files are, in a project and in the user's home."""

import os

from planfile.base.paths import PathLike, relative
from planfile.base.trust import why_refused


def project_files(root: PathLike | None, *paths: str) -> list[str]:
    """Where these files of a project are, less those that a link leads out of it."""
    if root is None:
        return []
    real = os.path.realpath(root)
    return [os.path.join(real, path) for path in paths if not why_refused(real, path)]


def leads_out(project: str, path: str) -> bool:
    """Whether a path is spelt as one of the project's, and yet leads somewhere else."""
    inside = relative(os.path.abspath(project), os.path.abspath(path))
    return inside is not None and not project_files(project, inside)


def moved_by(variable: str, folder: str, path: str) -> str:
    """A path from the user's home, where a variable may stand for one folder in it."""
    first, _, rest = path.partition("/")
    if first == folder and os.environ.get(variable):
        return os.path.join(os.environ[variable], rest)
    return os.path.join(os.path.expanduser("~"), path)
