"""Poetry's ranges as plain requirements. The rows are those of Poetry's own manual."""

import pytest

from guard.model.tree import File
from guard.project.project import Project
from guard.tools.poetry import POETRY


@pytest.mark.parametrize(
    ("written", "lines"),
    [
        pytest.param('"^1.2.3"', ["tea<2,>=1.2.3"], id="a caret"),
        pytest.param('"^0.2.3"', ["tea<0.3,>=0.2.3"], id="a caret below one"),
        pytest.param('"^0.0"', ["tea<0.1,>=0.0"], id="a caret of zeros"),
        pytest.param('"~1.2.3"', ["tea<1.3,>=1.2.3"], id="a tilde"),
        pytest.param('"~1"', ["tea<2,>=1"], id="a tilde of one number"),
        pytest.param('"1.2.*"', ["tea==1.2.*"], id="a wildcard"),
        pytest.param('">= 1.2, < 1.5"', ["tea<1.5,>=1.2"], id="bounds"),
        pytest.param('{version = "*", optional = true}', [], id="optional"),
        pytest.param(
            '[{version = "1", extras = ["hot"], python = "<3.9"}]',
            ['tea[hot]==1; python_version < "3.9"'],
            id="for some Pythons",
        ),
    ],
)
def test_a_range_of_poetry(written, lines):
    project = Project({"pyproject.toml": File(f"[tool.poetry.dependencies]\ntea = {written}".encode())})
    assert list(POETRY.wanted(project, list).lines) == lines
