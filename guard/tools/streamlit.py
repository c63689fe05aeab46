"""Streamlit, and Chainlit, whose command is like it."""

import re

from ..project.project import Project
from .application import LINE_START, named_file, searched_modules
from .framework import Framework, Listens, Program, Row
from .recipe import Recipe

_IMPORT = LINE_START + rb"(?:import|from) streamlit\b"


def _complete(project: Project, recipe: Recipe) -> Recipe | None:
    at_root = (path for path in searched_modules(project) if "/" not in path)
    scripts = [path for path in at_root if re.search(_IMPORT, project.data(path) or b"")]
    if not scripts:
        return None
    script = "streamlit_app.py" if "streamlit_app.py" in scripts else scripts[0]
    start = f"streamlit run {script} --server.port $PORT --server.address 0.0.0.0 --server.headless true"
    return recipe._replace(start=start, start_file=script)


STREAMLIT = Framework(
    "Streamlit",
    packages=("streamlit",),
    # https://docs.streamlit.io/develop/api-reference/cli/run
    default_entries=r"streamlit_app\.py",
    programs=(Program(("streamlit",), named_file),),
    # https://docs.streamlit.io/develop/api-reference/configuration/config.toml
    listens=(
        Listens(
            ("streamlit", "run"),
            ("--server.address",),
            ("--server.port",),
            port=8501,
            prefix="STREAMLIT_",
            config=r"\.streamlit/.*",
        ),
    ),
    row=Row(
        "streamlit",
        _complete,
        keep="`streamlit` among the packages, and a script at the root that imports it",
    ),
)

# https://docs.chainlit.io/backend/command-line
CHAINLIT = Framework("Chainlit", programs=(Program(("chainlit",), named_file),))
