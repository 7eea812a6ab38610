from pathlib import Path

import pytest


class Outside:
    """A folder of the user's beside the repository, with a document in it."""

    TEXT = "# Plan for the vault\n\nThe password is hunter2. Update `src/app.py`.\n"

    def __init__(self, path):
        self.path = path
        self.file = path / "plan.md"
        path.mkdir()
        self.file.write_text(self.TEXT)

    def is_untouched(self):
        return [*self.path.iterdir()] == [self.file] and self.file.read_text() == self.TEXT


@pytest.fixture
def outside(tmp_path):
    made = Outside(tmp_path / "outside")
    yield made
    assert made.is_untouched()


@pytest.fixture
def link(repo):
    def make(path, target, committed=True):
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        (repo / path).symlink_to(Path(target))
        if committed:
            repo.git("add", "-f", path)
            repo.commit()

    return make
