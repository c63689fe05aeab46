import shutil

import pytest

from tests.ci.repositories import MANIFEST, Repository
from tests.support.keys import AWS


@pytest.fixture
def empty(tmp_path):
    return Repository.create(tmp_path / "origin")


@pytest.fixture(scope="session")
def _history(tmp_path_factory):
    made = Repository.create(tmp_path_factory.mktemp("history") / "origin")
    made.commit({"basemodo.toml": MANIFEST, "old.js": AWS})
    made.commit({"server.js": "listen();\n"})
    return made.path


@pytest.fixture
def origin(_history, tmp_path):
    """An App with some history. It holds an old key, so comparing too much shows as a refusal."""
    copy = Repository(shutil.copytree(_history, tmp_path / "origin"))
    # The index knows each file by its inode.
    copy.git("update-index", "--refresh")
    return copy
